import type { Lane, WorkItem } from './work.js';

/** All of a run's lanes, in the order of their next turn, so that links and queries never starve each other. */
export class Frontier extends Set<Lane> implements Lane {
  async next(): Promise<WorkItem | undefined> {
    // A set's iterator also reaches the lanes that are added on the way.
    for (const lane of this) {
      const task = await lane.next();
      if (!task) continue;
      if (this.delete(lane)) this.add(lane);
      return task;
    }
    return undefined;
  }
}
