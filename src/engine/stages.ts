import type { Lane, Task } from '../frontier/work.js';

/** A job written as straight-line code. It yields a lane, and goes on once all of that lane's work is done. */
export type Job<Result = void> = AsyncGenerator<Lane, Result, void>;

/** Runs a job on the frontier. The code between two of its lanes is a task too. */
export class JobLane implements Lane {
  #stage?: Lane;
  #running = 0;
  #done = false;

  constructor(
    private readonly url: string,
    private readonly job: Job,
  ) {}

  get done(): boolean {
    return this.#done;
  }

  async next(): Promise<Task | undefined> {
    if (this.#done) return undefined;
    // Read before asking: a task that ends meanwhile may leave more work in the stage.
    const idle = this.#running === 0;
    const task = (await this.#stage?.next()) ?? (idle ? { url: this.url, run: () => this.#advance() } : undefined);
    if (!task) return undefined;
    this.#running++;
    return { url: task.url, run: () => task.run().finally(() => this.#running--) };
  }

  /** For a run that ends early: throws `reason` where the job waits, so that it can save and close what it holds. */
  async abandon(reason: unknown): Promise<void> {
    this.#done = true;
    await this.job.throw(reason).catch((error: unknown) => {
      if (error !== reason) throw error;
    });
  }

  async #advance(): Promise<void> {
    this.#stage = undefined;
    const step = await this.job.next();
    if (step.done) this.#done = true;
    else this.#stage = step.value;
  }
}

/** A lane of `tasks`, of which at most `width` run at once. */
export function laneOf(tasks: AsyncIterator<Task, void>, width: number): Lane {
  let running = 0;
  return {
    async next() {
      const step = running < width ? await tasks.next() : undefined;
      if (!step || step.done) return undefined;
      running++;
      return { url: step.value.url, run: () => step.value.run().finally(() => running--) };
    },
  };
}
