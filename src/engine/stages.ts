import { RunStopped } from '../errors.js';
import type { Lane, WorkItem } from '../frontier/work.js';

/** A job written as straight-line code. It yields a lane, and goes on once all of that lane's work is done. */
export type Job<Result = void> = AsyncGenerator<Lane, Result, void>;

/** Runs a job on the frontier. The code between two of its lanes is a task too. A task's error is thrown in the job. */
export class JobLane implements Lane {
  #stage?: Lane;
  #failure?: { readonly error: unknown };
  #running = 0;
  #done = false;

  constructor(private readonly job: Job) {}

  async next(): Promise<WorkItem | undefined> {
    if (this.#done) return undefined;
    // Read before asking: a task that ends meanwhile may leave more work in the stage.
    const idle = this.#running === 0;
    const task = this.#failure ? undefined : await this.#stage?.next();
    if (task) return this.#counted(() => task.run().catch((error: unknown) => void (this.#failure ??= { error })));
    return idle ? this.#counted(() => this.#advance()) : undefined;
  }

  #counted(run: WorkItem['run']): WorkItem {
    this.#running++;
    return { run: () => run().finally(() => this.#running--) };
  }

  /** For a run that ends early: throws `reason` where the job waits, so that it can save and close what it holds. */
  async abandon(reason: unknown): Promise<void> {
    this.#done = true;
    await this.job.throw(this.#failure?.error ?? reason).catch((error: unknown) => {
      if (error !== reason && !(error instanceof RunStopped)) throw error;
    });
  }

  async #advance(): Promise<void> {
    const failure = this.#failure;
    this.#stage = this.#failure = undefined;
    const step = await (failure ? this.job.throw(failure.error) : this.job.next());
    if (step.done) this.#done = true;
    else this.#stage = step.value;
  }
}

/** A lane of `tasks`, of which at most `width` run at once. */
export function laneOf(tasks: AsyncIterator<WorkItem, void>, width: number): Lane {
  let running = 0;
  return {
    async next() {
      const step = running < width ? await tasks.next() : undefined;
      if (!step || step.done) return undefined;
      running++;
      return { run: () => step.value.run().finally(() => running--) };
    },
  };
}
