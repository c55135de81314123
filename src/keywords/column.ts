/** A growing array of 32-bit integers, all 0 until set. It takes four bytes an item, outside the JavaScript heap. */
export class Column {
  private items = new Int32Array(256);

  get(index: number): number {
    return this.items[index] ?? 0;
  }

  set(index: number, value: number): void {
    if (index >= this.items.length) {
      const grown = new Int32Array(Math.ceil(index * 1.5));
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
