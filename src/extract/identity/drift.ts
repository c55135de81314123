/** Sightings needed before a part is judged. */
const ENOUGH = 12;
/**
 * A snippet or a score is often the same for two queries, so well under half must do. A stock count that moves now
 * and then stays below this within one harvest.
 */
const VOLATILE_SHARE = 0.3;

/** Counts how often each part differs between two sightings of a record, and adds the restless ones to `volatile`. */
export class Drift {
  private readonly counts = new Map<string, { seen: number; moved: number }>();

  constructor(private readonly volatile: string[]) {}

  note(part: string, moved: boolean): void {
    let count = this.counts.get(part);
    if (!count) this.counts.set(part, (count = { seen: 0, moved: 0 }));
    count.seen++;
    if (!moved) return;
    count.moved++;
    const isRestless = count.seen >= ENOUGH && count.moved > count.seen * VOLATILE_SHARE;
    if (isRestless && !this.volatile.includes(part)) this.volatile.push(part);
  }
}
