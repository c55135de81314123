import type { Lane, Task } from './work.js';

/** All of a run's work. Its lanes take turns, so that links and queries never starve each other. */
export class Frontier implements Lane {
  /** In the order of their next turn. */
  readonly #lanes = new Set<Lane>();

  /** A lane may join at any time. Returns the way to take it off again. */
  add(lane: Lane): () => void {
    this.#lanes.add(lane);
    return () => void this.#lanes.delete(lane);
  }

  async next(): Promise<Task | undefined> {
    // A set's iterator also reaches the lanes that are added on the way.
    for (const lane of this.#lanes) {
      const task = await lane.next();
      if (!task) continue;
      if (this.#lanes.delete(lane)) this.#lanes.add(lane);
      return task;
    }
    return undefined;
  }
}
