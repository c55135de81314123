import { LazyHeap } from './heap.js';

interface Costed {
  readonly records: readonly number[];
  readonly cost: number;
}

/** Few of the sets that between them hold every record: greedy weighted set cover, then pruned. */
export function cheapCover<Item extends Costed>(sets: readonly Item[]): Item[] {
  const holds = new Map<number, number>();
  const count = ({ records }: Item, change: number) => {
    for (const record of records) holds.set(record, (holds.get(record) ?? 0) + change);
  };
  const queue = new LazyHeap<Item>(({ records, cost }) => records.filter((record) => !holds.has(record)).length / cost);
  for (const set of sets) queue.offer(set);
  const chosen = new Set<Item>();
  for (let top = queue.best(); top; top = queue.best()) {
    chosen.add(top.item);
    count(top.item, 1);
  }
  // An early choice may hold nothing that the later ones, between them, lack.
  for (const set of [...chosen].sort((a, b) => b.cost - a.cost)) {
    if (set.records.some((record) => holds.get(record) === 1)) continue;
    chosen.delete(set);
    count(set, -1);
  }
  return [...chosen];
}
