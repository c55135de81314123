import FlatQueue from 'flatqueue';

/** A priority queue for greedy choice among items whose scores fall as others are chosen. */
export class LazyHeap<Item> {
  private readonly queue = new FlatQueue<Item>();

  /** `rate` gives an item's score now. At 0 the item leaves the queue. */
  constructor(private readonly rate: (item: Item) => number) {}

  /** Adds an item, or adds it again because its score has risen. */
  offer(item: Item, score = this.rate(item)): void {
    if (score > 0) this.queue.push(item, -score);
  }

  /** Takes out the best item. Only items that reach the top are rated again. */
  pop(): Item | undefined {
    for (let item = this.queue.pop(); item !== undefined; item = this.queue.pop()) {
      const score = this.rate(item);
      if (score > 0 && score >= -(this.queue.peekValue() ?? 0)) return item;
      this.offer(item, score);
    }
    return undefined;
  }

  clear(): void {
    this.queue.clear();
  }
}
