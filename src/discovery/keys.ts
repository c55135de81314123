/** A record's id as a number from 1 to 2^53. A collision makes two records count as one, which never proves too much. */
export function keyOf(id: string): number {
  let [low, high] = [0x811c9dc5, 0x41c6ce57];
  for (let i = 0; i < id.length; i++) {
    low = Math.imul(low ^ id.charCodeAt(i), 0x9e3779b1);
    high = Math.imul(high ^ id.charCodeAt(i), 0x5f356495);
    low ^= low >>> 15;
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

const MOST_LOAD = 0.7;

/** A set of keys in one typed array: about 16 bytes a record, and nothing for the garbage collector to trace. */
export class KeySet {
  size = 0;
  private slots = new Float64Array(8);

  has(key: number): boolean {
    return this.slots[this.slotFor(key)] === key;
  }

  /** Returns whether the key is new. */
  add(key: number): boolean {
    const slot = this.slotFor(key);
    if (this.slots[slot] === key) return false;
    this.slots[slot] = key;
    if (++this.size > this.slots.length * MOST_LOAD) this.grow();
    return true;
  }

  keys(): number[] {
    const keys: number[] = [];
    for (const key of this.slots) if (key !== 0) keys.push(key);
    return keys;
  }

  private grow(): void {
    const keys = this.keys();
    this.slots = new Float64Array(this.slots.length * 2);
    for (const key of keys) this.slots[this.slotFor(key)] = key;
  }

  private slotFor(key: number): number {
    const mask = this.slots.length - 1;
    // The table's size is mixed in, or copying one set into another would fill it in long runs.
    let slot = Math.imul(key ^ mask, 0x9e3779b1) >>> Math.clz32(mask);
    while (this.slots[slot] !== 0 && this.slots[slot] !== key) slot = (slot + 1) & mask;
    return slot;
  }
}
