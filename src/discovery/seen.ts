import type { FoundRecord } from '../extract/answer.js';
import type { Query } from '../forms/model.js';
import { forEachText } from './fields.js';
import { KeySet } from './keys.js';
import { TUNING } from './tuning.js';

/** The records that a harvest has met. */
export class Seen {
  readonly keys = new KeySet();
  /** The first of them, which fields are learned from, and the query that returned each. */
  readonly sample: FoundRecord[] = [];
  readonly sampleQueries: Query[] = [];
  /** Null for a field with too many different texts to be a list's. */
  private readonly tallies = new Map<string, Map<string, number> | null>();

  get size(): number {
    return this.keys.size;
  }

  /** Returns whether the record is new. */
  add(key: number, record: FoundRecord, query: Query): boolean {
    if (!this.keys.add(key)) return false;
    if (this.sample.length < TUNING.sample.ofHarvest) {
      this.sample.push(record);
      this.sampleQueries.push(query);
    }
    forEachText(record.fields, this.count);
    return true;
  }

  /** How many records show each text in a field. */
  tallyOf(field: string): ReadonlyMap<string, number> {
    return this.tallies.get(field) ?? new Map();
  }

  private readonly count = (field: string, text: string): void => {
    let tally = this.tallies.get(field);
    if (tally === undefined) this.tallies.set(field, (tally = new Map()));
    if (tally && tally.set(text, 1 + (tally.get(text) ?? 0)).size > TUNING.sample.textsOfField)
      this.tallies.set(field, null);
  };
}
