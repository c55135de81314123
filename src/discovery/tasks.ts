import type { Answer, OptionsAnswer } from '../extract/answer.js';
import type { Ask, Asker } from './plan.js';

/** A piece of the plan, written as straight-line code that yields whenever it has to wait. */
export type Task<Result = void> = Generator<Request | Condition | Pool, Result, void>;

/** Waits for the answer to an ask. */
interface Request {
  readonly ask: Ask;
  /** Takes each page, and returns whether the next is wanted. */
  readonly take: (answer: Answer | OptionsAnswer) => boolean;
  /** Whether the ask is no longer to be sent. */
  readonly cancelled: () => boolean;
}

interface Condition {
  readonly until: () => boolean;
  /** Also go on once no other task can. */
  readonly orIdle?: boolean;
}

/** Starts another task whenever there is nothing else to ask. It ends once none is running and none is started. */
interface Pool {
  readonly start: (running: number) => Task | undefined;
}

interface Thread {
  readonly task: Task;
  readonly onEnd: () => void;
}

/** `since` orders waits by when they began. */
type Waiting<Wait> = Wait & { readonly thread: Thread; readonly since: number };

/** Runs tasks side by side. The same calls in the same order give the same asks. */
export class Scheduler implements Asker {
  finished = false;
  private readonly ready: Waiting<Request>[] = [];
  private readonly open = new Map<Ask, Waiting<Request>>();
  private readonly blocked: Waiting<Condition>[] = [];
  private readonly pools: Waiting<Pool & { running: number }>[] = [];
  private waits = 0;

  constructor(main: Task) {
    this.advance({ task: main, onEnd: () => (this.finished = true) });
    this.settle();
  }

  next(): Ask | undefined {
    const request = this.ready.pop();
    if (!request) return undefined;
    this.open.set(request.ask, request);
    this.settle();
    return request.ask;
  }

  observe(ask: Ask, answer: Answer | OptionsAnswer): boolean {
    const request = this.open.get(ask);
    if (!request) return false;
    if (request.take(answer)) return true;
    this.open.delete(ask);
    this.advance(request.thread);
    this.settle();
    return false;
  }

  private advance(thread: Thread): void {
    for (let step = thread.task.next(); !step.done; step = thread.task.next()) {
      const wait = { ...step.value, thread, since: ++this.waits };
      if ('ask' in wait) return void this.ready.push(wait);
      if ('start' in wait) return void this.pools.push({ ...wait, running: 0 });
      if (!wait.until()) return void this.blocked.push(wait);
    }
    thread.onEnd();
  }

  /** Runs tasks until an ask is ready, or all have to wait for answers. */
  private settle(): void {
    for (;;) {
      const cancelled = this.ready.at(-1)?.cancelled() ? this.ready.pop() : undefined;
      if (cancelled) this.advance(cancelled.thread);
      else if (this.unblock(({ until }) => until())) continue;
      else if (this.startTask()) continue;
      else if (this.ready.length > 0 || this.open.size > 0 || !this.unblock(({ orIdle = false }) => orIdle)) return;
    }
  }

  private unblock(mayGoOn: (condition: Condition) => boolean): boolean {
    const at = this.blocked.findIndex(mayGoOn);
    const [unblocked] = at < 0 ? [] : this.blocked.splice(at, 1);
    if (unblocked) this.advance(unblocked.thread);
    return unblocked !== undefined;
  }

  /**
   * The newest pool goes first, also before an older ask that is ready. Slices then finish early, which frees their
   * samples, sharpens later estimates, and spares a form with dependent lists from being set back and forth.
   */
  private startTask(): boolean {
    const next = this.ready.at(-1)?.since ?? 0;
    for (const pool of this.pools.toReversed()) {
      if (pool.since < next) break;
      const task = pool.start(pool.running);
      if (task) {
        pool.running++;
        this.advance({ task, onEnd: () => pool.running-- });
      } else if (pool.running === 0) {
        this.pools.splice(this.pools.indexOf(pool), 1);
        this.advance(pool.thread);
      } else continue;
      return true;
    }
    return false;
  }
}

/** Lets one task at a time into a stretch of code, so that two do not send the same probes. */
export class Lock {
  taken = false;

  *hold<Result>(task: Task<Result>): Task<Result> {
    yield { until: () => !this.taken };
    this.taken = true;
    const result = yield* task;
    this.taken = false;
    return result;
  }
}

/** Works through `items` in order, side by side. The next one is held back while `wanted` says no. */
export function* inParallel<Item>(
  items: readonly Item[],
  work: (item: Item) => Task,
  wanted: (running: number) => boolean = () => true,
): Task {
  const waiting = items.toReversed();
  const start = (running: number): Task | undefined => {
    const item = waiting.length > 0 && wanted(running) ? waiting.pop() : undefined;
    return item === undefined ? undefined : work(item);
  };
  yield { start };
}
