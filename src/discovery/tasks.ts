import { queryKey } from '../forms/model.js';
import type { Answer, OptionsAnswer } from '../extract/answer.js';
import type { Ask } from './plan.js';

/** A piece of the plan, written as straight-line code that yields whenever it has to wait. */
export type Task<Result = void> = Generator<Wait, Result, void>;

interface Asking {
  readonly ask: Ask;
  /** Takes each page, and returns whether the next is wanted. */
  readonly take: (answer: Answer | OptionsAnswer) => boolean;
  /** Whether the ask is to be dropped unsent. */
  readonly dropped: () => boolean;
}

interface Watching {
  readonly until: () => boolean;
  /** Also go on once no other task can. */
  readonly orIdle?: boolean;
}

export type Wait = Asking | Watching | { readonly all: readonly Task[] };

interface Thread {
  readonly task: Task;
  readonly onEnd: () => void;
}

const keyOf = (ask: Ask): string => queryKey(ask.query) + (ask.kind === 'options' ? ask.input : '');

/**
 * Runs tasks side by side. They advance only when an answer comes, so handing out an ask decides nothing, and the
 * same answers in the same order give the same asks.
 */
export class Scheduler {
  finished = false;
  /** A stack: going deep first finishes slices early, which frees their samples and sharpens later estimates. */
  private readonly ready: (Asking & { thread: Thread })[] = [];
  private readonly open = new Map<string, Asking & { thread: Thread }>();
  private readonly watching: (Watching & { thread: Thread })[] = [];

  constructor(main: Task) {
    this.advance({ task: main, onEnd: () => (this.finished = true) });
    this.wake();
  }

  next(): Ask | undefined {
    const asking = this.ready.pop();
    if (asking) this.open.set(keyOf(asking.ask), asking);
    return asking?.ask;
  }

  observe(ask: Ask, answer: Answer | OptionsAnswer): boolean {
    const key = keyOf(ask);
    const asking = this.open.get(key);
    if (!asking) return false;
    if (asking.take(answer)) return true;
    this.open.delete(key);
    this.advance(asking.thread);
    this.wake();
    return false;
  }

  private advance(thread: Thread): void {
    for (let step = thread.task.next(); !step.done; step = thread.task.next()) {
      const wait = step.value;
      if ('ask' in wait) return void this.ready.push({ ...wait, thread });
      if ('all' in wait) {
        if (!this.fork(wait.all, thread)) return;
      } else if (!wait.until()) return void this.watching.push({ ...wait, thread });
    }
    thread.onEnd();
  }

  /** Returns whether all the tasks ended at once. */
  private fork(tasks: readonly Task[], parent: Thread): boolean {
    let running = tasks.length + 1;
    const onEnd = (): void => {
      if (--running === 0) this.advance(parent);
    };
    const below = this.ready.length;
    for (const task of tasks) this.advance({ task, onEnd });
    this.ready.push(...this.ready.splice(below).reverse());
    return --running === 0;
  }

  private wake(): void {
    for (;;) {
      const dropped = this.ready.at(-1)?.dropped() ? this.ready.pop() : undefined;
      if (dropped) {
        this.advance(dropped.thread);
        continue;
      }
      let at = this.watching.findIndex(({ until }) => until());
      if (at < 0 && this.ready.length + this.open.size === 0) at = this.watching.findIndex(({ orIdle }) => orIdle);
      const [woken] = at < 0 ? [] : this.watching.splice(at, 1);
      if (!woken) return;
      this.advance(woken.thread);
    }
  }
}

/** Lets one task at a time into a stretch of code, so that two do not pay for the same lesson. */
export class Turns {
  private taken = false;

  *take<Result>(task: Task<Result>): Task<Result> {
    yield { until: () => !this.taken };
    this.taken = true;
    const result = yield* task;
    this.taken = false;
    return result;
  }
}

/** How many parts of one whole are worked on at once. */
export const LANES = 16;

/** Works through `items` in order, several at once. A lane closes when `wanted` says that it is one too many. */
export function* inLanes<Item>(
  items: readonly Item[],
  work: (item: Item) => Task,
  wanted: (lane: number) => boolean = () => true,
): Task {
  let taken = 0;
  function* lane(number: number): Task {
    for (let item = items[taken]; item !== undefined && wanted(number); item = items[taken]) {
      taken++;
      yield* work(item);
    }
  }
  yield { all: Array.from({ length: Math.min(LANES, items.length) }, (_, number) => lane(number)) };
}
