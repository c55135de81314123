/** A map that forgets what was not set lately: it holds between `capacity` and twice that many entries. */
export class Recent<Key, Value> {
  private newer = new Map<Key, Value>();
  private older = new Map<Key, Value>();

  constructor(private readonly capacity: number) {}

  get(key: Key): Value | undefined {
    return this.newer.get(key) ?? this.older.get(key);
  }

  set(key: Key, value: Value): void {
    if (this.newer.size >= this.capacity) [this.older, this.newer] = [this.newer, new Map<Key, Value>()];
    this.newer.set(key, value);
  }
}
