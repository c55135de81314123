import { LazyHeap } from './heap.js';
import type { Reading } from './reading.js';

/** Few of the readings that between them hold every record: greedy weighted set cover, then pruned. */
export function cheapCover(readings: readonly Reading[], costOf: (reading: Reading) => number): Reading[] {
  const holds = new Map<number, number>();
  const count = ({ records }: Reading, change: number) => {
    for (const record of records) holds.set(record, (holds.get(record) ?? 0) + change);
  };
  const queue = new LazyHeap<Reading>(
    (reading) => reading.records.filter((record) => !holds.has(record)).length / costOf(reading),
  );
  for (const reading of readings) queue.offer(reading);
  const chosen = new Set<Reading>();
  for (let top = queue.best(); top; top = queue.best()) {
    chosen.add(top.item);
    count(top.item, 1);
  }
  // An early choice may hold nothing that the later ones, between them, lack.
  for (const reading of [...chosen].sort((a, b) => costOf(b) - costOf(a))) {
    if (reading.records.some((record) => holds.get(record) === 1)) continue;
    chosen.delete(reading);
    count(reading, -1);
  }
  return [...chosen];
}
