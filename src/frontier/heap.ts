import { NumberArray } from './number-array.js';

/** A binary heap of small integers that can move or remove any of them. */
export class Heap {
  private readonly items: number[] = [];

  /** `places` maps an item to its position. Heaps whose items never overlap can share one. */
  constructor(
    private readonly precedes: (a: number, b: number) => boolean,
    private readonly places = new NumberArray(),
  ) {}

  get size(): number {
    return this.items.length;
  }

  /** Position 0 holds the first item; the others are in no useful order. */
  at(position: number): number | undefined {
    return this.items[position];
  }

  has(item: number): boolean {
    return this.items[this.places.get(item)] === item;
  }

  /** Adds `item`, or moves it to where its present rank belongs. */
  put(item: number): void {
    this.settle(item, this.has(item) ? this.places.get(item) : this.items.length);
  }

  remove(item: number): void {
    if (!this.has(item)) return;
    const last = this.items.pop();
    if (last !== undefined && last !== item) this.settle(last, this.places.get(item));
  }

  /** Restores the order after many ranks changed, in linear time. */
  reorder(): void {
    for (let position = (this.items.length >> 1) - 1; position >= 0; position--) {
      const item = this.items[position] ?? 0;
      this.place(item, this.sink(item, position));
    }
  }

  private settle(item: number, position: number): void {
    this.place(item, this.sink(item, this.rise(item, position)));
  }

  private rise(item: number, position: number): number {
    while (position > 0) {
      const above = (position - 1) >> 1;
      const parent = this.items[above] ?? item;
      if (!this.precedes(item, parent)) break;
      this.place(parent, position);
      position = above;
    }
    return position;
  }

  private sink(item: number, position: number): number {
    for (;;) {
      const below = 2 * position + 1;
      const left = this.items[below];
      const right = this.items[below + 1];
      if (left === undefined) return position;
      const child = right !== undefined && this.precedes(right, left) ? right : left;
      if (!this.precedes(child, item)) return position;
      this.place(child, position);
      position = child === left ? below : below + 1;
    }
  }

  private place(item: number, position: number): void {
    this.items[position] = item;
    this.places.set(item, position);
  }
}
