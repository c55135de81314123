import type { FoundRecord } from '../extract/answer.js';
import type { Query } from '../forms/model.js';
import { forEachText } from './fields.js';
import { KeySet } from './keys.js';
import { TUNING } from './tuning.js';

/** The ends of a field's texts in alphabetical order, in lower case. */
interface Ends {
  texts: number;
  first: string;
  last: string;
  isLastShared: boolean;
}

/** The records that a harvest has met. */
export class Seen {
  readonly keys = new KeySet();
  /** The first of them, which fields are learned from, and the query that returned each. */
  readonly sample: FoundRecord[] = [];
  readonly sampleQueries: Query[] = [];
  /** Null for a field with too many different texts to be a list's. */
  private readonly tallies = new Map<string, Map<string, number> | null>();
  private readonly ends = new Map<string, Ends>();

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

  /** The first and last text of a field that has one in each record, if just one record has the last. */
  endsOf(field: string): Pick<Ends, 'first' | 'last'> | undefined {
    const ends = this.ends.get(field);
    return ends?.texts === this.size && !ends.isLastShared ? ends : undefined;
  }

  private noteEnds(field: string, text: string): void {
    const ends = this.ends.get(field);
    if (!ends) return void this.ends.set(field, { texts: 1, first: text, last: text, isLastShared: false });
    ends.texts++;
    if (text < ends.first) ends.first = text;
    if (text >= ends.last) [ends.isLastShared, ends.last] = [text === ends.last, text];
  }

  private readonly count = (field: string, text: string): void => {
    this.noteEnds(field, text.toLowerCase());
    let tally = this.tallies.get(field);
    if (tally === undefined) this.tallies.set(field, (tally = new Map()));
    if (tally && tally.set(text, 1 + (tally.get(text) ?? 0)).size > TUNING.sample.textsOfField)
      this.tallies.set(field, null);
  };
}
