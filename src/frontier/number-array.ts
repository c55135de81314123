type Items = Uint8Array | Int32Array | Float64Array;

/** A growing array of numbers, all 0 until set. It lies outside the JavaScript heap, and so out of the collector's way. */
export class NumberArray {
  private items: Items;

  constructor(private readonly Kind: new (length: number) => Items = Int32Array) {
    this.items = new Kind(256);
  }

  get(index: number): number {
    return this.items[index] ?? 0;
  }

  set(index: number, value: number): void {
    if (index >= this.items.length) {
      const grown = new this.Kind(Math.ceil(index * 1.5));
      grown.set(this.items);
      this.items = grown;
    }
    this.items[index] = value;
  }

  /** Returns the new value. */
  add(index: number, amount: number): number {
    const value = this.get(index) + amount;
    this.set(index, value);
    return value;
  }
}
