import { setImmediate } from 'node:timers/promises';

/** What a search, an export or a publish tells its caller as it goes. */
export type TaskEvent =
  /** Something that a person should know. It may hold text from a site. */
  | { readonly type: 'notice'; readonly message: string }
  /** How many records, pages or rows it has indexed, written or sent so far. */
  | { readonly type: 'progress'; readonly done: number };

export interface TaskControls {
  /** Makes the call reject with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (event: TaskEvent) => void;
}

export interface TaskContext {
  readonly signal?: AbortSignal;
  readonly notice: (message: string) => void;
  /** Counts a batch as done, and rejects if the task was cancelled. */
  readonly advance: (count: number) => Promise<void>;
}

export function taskOf({ signal, onProgress }: TaskControls = {}): TaskContext {
  let done = 0;
  return {
    signal,
    notice: (message) => onProgress?.({ type: 'notice', message }),
    async advance(count) {
      done += count;
      onProgress?.({ type: 'progress', done });
      // SQLite answers without a turn of the event loop, and a Ctrl-C needs one.
      await setImmediate();
      signal?.throwIfAborted();
    },
  };
}
