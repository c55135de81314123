import type { Input, Query } from '../forms/model.js';
import type { Fields, FoundRecord } from '../extract/answer.js';
import { Column } from '../frontier/column.js';
import { TermIndex } from './term-index.js';
import { passagesOf, textsIn } from './terms.js';

/** The scope of a record that another query brought, until an answer shows where it lies. */
export const NO_SCOPE = -1;
/** The finder of such a record. */
export const NO_FINDER = -1;

/** The records seen so far: their terms, their scopes, and how many answers have held each. */
export class Sample {
  index = new TermIndex();
  /** Records whose scope is known. */
  placed = 0;
  /** Records that a whole answer has shown. */
  caught = 0;
  private everSighted = 0;
  private readonly numbers = new Map<string, number>();
  private readonly scopes = new Column();
  private readonly scopeSizes = new Column();
  private readonly finders = new Column();
  private readonly sightings = new Column();
  private readonly catches = new Column();
  private readonly recordsBySightings = new Column();
  /** For each list, the option whose label each record shows, counted from 1. */
  private readonly shown: Map<string, { labels: Map<string, number>; values: string[]; options: Column }>;

  constructor(lists: readonly Input[]) {
    const entry = ({ options }: Input) => ({
      labels: new Map(options.map(({ label }, i) => [label.toLowerCase(), i + 1])),
      values: options.map(({ value }) => value),
      options: new Column(),
    });
    this.shown = new Map(lists.map((list) => [list.name, entry(list)]));
  }

  get size(): number {
    return this.numbers.size;
  }

  /** Records of a scope that no answer to a word has shown. */
  get unsighted(): number {
    return this.placed - this.everSighted;
  }

  /** Returns the record's number. `finder` numbers the query that brought it. */
  add({ id, fields }: FoundRecord, scope: number, finder: number): number {
    let record = this.numbers.get(id);
    if (record === undefined) {
      record = this.numbers.size;
      this.numbers.set(id, record);
      this.scopes.set(record, NO_SCOPE);
      this.finders.set(record, finder);
      this.index.add(passagesOf(fields));
      this.noteListValues(record, fields);
    }
    if (scope !== NO_SCOPE && this.scopeOf(record) === NO_SCOPE) {
      this.scopes.set(record, scope);
      this.scopeSizes.add(scope, 1);
      this.placed++;
    }
    return record;
  }

  /** One more answer has shown this record. */
  sight(record: number): void {
    const times = this.sightings.add(record, 1);
    this.recordsBySightings.add(times, 1);
    if (times === 1) this.everSighted++;
    else this.recordsBySightings.add(times - 1, -1);
  }

  /** An answer that showed this record has proved whole, so that it would have shown any record like it. */
  catch(record: number): void {
    if (this.catches.add(record, 1) === 1) this.caught++;
  }

  timesSighted(record: number): number {
    return this.sightings.get(record);
  }

  timesCaught(record: number): number {
    return this.catches.get(record);
  }

  /** How many records have been sighted exactly `times` times, for `times` from 1. */
  sighted(times: number): number {
    return this.recordsBySightings.get(times);
  }

  scopeOf(record: number): number {
    return this.scopes.get(record);
  }

  finderOf(record: number): number {
    return this.finders.get(record);
  }

  sizeOf(scope: number): number {
    return this.scopeSizes.get(scope);
  }

  /** A record's value of a list, if the record shows it. */
  listValue(record: number, list: string): string | undefined {
    const shown = this.shown.get(list);
    return shown?.values[shown.options.get(record) - 1];
  }

  /** Whether a record shows each of these list values. */
  shows(record: number, values: Query): boolean {
    for (const list in values) if (this.listValue(record, list) !== values[list]) return false;
    return true;
  }

  private noteListValues(record: number, fields: Fields): void {
    for (const { labels, options } of this.shown.values()) {
      const found = textsIn(fields).flatMap((text) => labels.get(text.toLowerCase()) ?? []);
      // A title that happens to be a label tends to come before the field that is one.
      options.set(record, found.at(-1) ?? 0);
    }
  }
}
