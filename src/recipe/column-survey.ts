// Reads all of a source's records, in flat memory, to find its columns and their types.
import type { Fields, Json } from '../extract/answer.js';
import { addToTally, type ColumnTally, formatOf, newTally } from '../text/values.js';
import { type Column, type ColumnType, type Detected, isSubTable } from './columns.js';

/** What the records hold in one column. */
export interface ColumnStats {
  readonly key: string;
  /** The share of the records, or of a sub-table's rows, that have a value. */
  readonly filled: number;
  readonly detected?: Detected;
  /** Values that do not read as the column's type. */
  readonly unread: number;
  readonly ambiguous: boolean;
  readonly columns?: readonly ColumnStats[];
}

interface Choices {
  /** The keys that start hidden if they are new. */
  readonly hidden?: readonly string[];
  /** Drop the columns that no record fills and no person has changed. */
  readonly dropEmpty?: boolean;
}

export class ColumnSurvey {
  #rows = 0;
  readonly #fields = new Map<string, FieldSurvey>();

  constructor(
    known: readonly Column[],
    private readonly language: string,
  ) {
    for (const column of known) this.#fields.set(column.key, new FieldSurvey(language, column));
  }

  add(fields: Fields): void {
    this.#rows++;
    for (const key in fields) {
      let field = this.#fields.get(key);
      if (!field) this.#fields.set(key, (field = new FieldSurvey(this.language)));
      field.add(fields[key] ?? null);
    }
  }

  /** The known columns in their order, then the new ones. */
  result({ hidden = [], dropEmpty = false }: Choices = {}): { columns: Column[]; stats: ColumnStats[] } {
    const kept = [...this.#fields].filter(([, { known, isPresent }]) => isPresent || !dropEmpty || isEdited(known));
    const names = new Set(kept.map(([, { known }]) => known?.name));
    const results = kept.map(([key, field]) => {
      let name = key;
      for (let number = 2; !field.known && names.has(name); number++) name = `${key} ${number}`;
      names.add(field.known?.name ?? name);
      const column = field.known ?? { key, name, type: 'text', hidden: hidden.includes(key) };
      return field.result(column, this.#rows, dropEmpty);
    });
    return { columns: results.map(({ column }) => column), stats: results.map(({ stats }) => stats) };
  }
}

const isEdited = (column?: Column): boolean =>
  column !== undefined && Boolean(column.name !== column.key || column.hidden || column.pinned || column.notation);

class FieldSurvey {
  isPresent = false;
  readonly #counts = { string: 0, number: 0, boolean: 0, table: 0, other: 0 };
  readonly #tally: ColumnTally;
  /** No further value can give the column a type, so the rest need not be read. */
  #isText = false;
  #hasTimes = false;
  #sub?: ColumnSurvey;

  constructor(
    language: string,
    readonly known?: Column,
  ) {
    this.#tally = newTally(language);
  }

  add(value: Json): void {
    this.isPresent = true;
    if (value === null || value === '' || (Array.isArray(value) && value.length === 0)) return;
    if (typeof value === 'string') {
      this.#counts.string++;
      if (!this.#isText || this.known?.pinned) this.#addText(value);
    } else if (isSubTable(value)) {
      this.#counts.table++;
      this.#sub ??= new ColumnSurvey(this.known?.columns ?? [], this.#tally.language);
      for (const row of value) this.#sub.add(row);
    } else {
      this.#counts[typeof value === 'number' ? 'number' : typeof value === 'boolean' ? 'boolean' : 'other']++;
    }
  }

  #addText(text: string): void {
    addToTally(this.#tally, text);
    const { lossy, numeric, reads } = this.#tally;
    this.#isText ||= lossy || numeric > Math.max(reads['.'], reads[','], reads.dayFirst, reads.monthFirst);
    this.#hasTimes ||= /\d:\d\d/.test(text);
  }

  result(old: Column, rows: number, dropEmpty: boolean): { column: Column; stats: ColumnStats } {
    const count = Object.values(this.#counts).reduce((total, one) => total + one);
    const stats = { key: old.key, filled: count / (rows || 1), unread: 0, ambiguous: false };
    // With no value to go by, the column stays as it was.
    if (count === 0) return { column: { ...old, detected: old.detected ?? { type: 'text' } }, stats };

    const format = formatOf(this.#tally);
    const found = this.#typeOf(count, this.#isText ? 'text' : format.type);
    const type = old.pinned ? old.type : found;
    const notation = this.#notationFor(type);
    const unit = notation && !this.#tally.lossy && this.#tally.unit;
    const detected = { type: found, ...(unit && { unit }), ...(notation && { notation, language: format.language }) };
    const sub = this.#sub?.result({ dropEmpty });
    return {
      column: { ...old, type, detected, ...(sub && { columns: sub.columns }) },
      stats: {
        ...stats,
        detected,
        unread: this.#unreadAs(type, old.notation ?? notation),
        ambiguous: Boolean(format.ambiguous) && !this.#isText && !old.pinned,
        columns: sub?.stats,
      },
    };
  }

  #typeOf(count: number, ofTexts: ColumnType): ColumnType {
    const { string, number, boolean, table } = this.#counts;
    if (boolean === count) return 'boolean';
    // A site says "None" where a record's table would be.
    if (table > 0 && table + string === count && this.#tally.numeric === 0) return 'table';
    if (string + number < count) return 'text';
    if (number > 0) return string === 0 || ofTexts === 'number' ? 'number' : 'text';
    return ofTexts === 'date' && this.#hasTimes ? 'datetime' : ofTexts;
  }

  /** The notation that reads the most values as `type`, even where others do not read at all. */
  #notationFor(type: ColumnType): Detected['notation'] {
    const isDate = type === 'date' || type === 'datetime';
    if (!isDate && type !== 'number' && type !== 'money') return undefined;
    const reads = { ...this.#tally.reads, ...(isDate ? { '.': 0, ',': 0 } : { dayFirst: 0, monthFirst: 0 }) };
    return formatOf({ ...this.#tally, reads, filled: 0, numeric: 0, lossy: false }).notation;
  }

  #unreadAs(type: ColumnType, notation: Detected['notation']): number {
    if (type === 'text') return 0;
    const { number, boolean, table, other } = this.#counts;
    const native = { number, money: number, boolean, table, date: 0, datetime: 0 }[type];
    // A dash or another mark that stands for no value is not among `filled`.
    const texts = this.#tally.filled - (notation ? this.#tally.reads[notation] : 0);
    return texts + number + boolean + table + other - native;
  }
}
