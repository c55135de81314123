interface Entry<Item> {
  readonly item: Item;
  readonly score: number;
}

/** A priority queue for greedy choice among items whose scores fall as others are chosen. */
export class LazyHeap<Item> {
  private entries: Entry<Item>[] = [];

  /** `rate` gives an item's score now. At 0 the item leaves the queue. */
  constructor(private readonly rate: (item: Item) => number) {}

  /** Adds an item, or adds it again because its score has risen. */
  offer(item: Item): void {
    this.push({ item, score: this.rate(item) });
  }

  /** The best item, which stays queued. Only items that reach the top are rated again. */
  best(): Entry<Item> | undefined {
    for (let top = this.entries[0]; top; top = this.entries[0]) {
      const score = this.rate(top.item);
      if (score >= top.score) return { item: top.item, score };
      this.dropTop();
      this.push({ item: top.item, score });
    }
    return undefined;
  }

  /** Up to `count` items, best first. They stay queued. */
  leaders(count: number): Item[] {
    const taken = new Map<Item, Entry<Item>>();
    for (let top = this.best(); top && taken.size < count; top = this.best()) {
      taken.set(top.item, top);
      this.dropTop();
    }
    for (const entry of taken.values()) this.push(entry);
    return [...taken.keys()];
  }

  clear(): void {
    this.entries = [];
  }

  private push(entry: Entry<Item>): void {
    if (!(entry.score > 0)) return;
    let at = this.entries.length;
    while (at > 0) {
      const above = (at - 1) >> 1;
      const parent = this.entries[above];
      if (!parent || parent.score >= entry.score) break;
      this.entries[at] = parent;
      at = above;
    }
    this.entries[at] = entry;
  }

  private dropTop(): void {
    const last = this.entries.pop();
    if (!last || this.entries.length === 0) return;
    let at = 0;
    for (;;) {
      const left = 2 * at + 1;
      const below = (this.entries[left + 1]?.score ?? 0) > (this.entries[left]?.score ?? 0) ? left + 1 : left;
      const child = this.entries[below];
      if (!child || child.score <= last.score) break;
      this.entries[at] = child;
      at = below;
    }
    this.entries[at] = last;
  }
}
