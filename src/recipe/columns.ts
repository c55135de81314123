// The store holds a record's fields under keys that never change. A source's columns say how they are shown.
import { z } from 'zod';
import type { Fields, Json } from '../extract/answer.js';
import { readValue } from '../text/values.js';

const type = z.enum(['text', 'number', 'money', 'date', 'datetime', 'boolean', 'table']);
/** A number's decimal mark, or the order of a date's parts. */
const notation = z.enum(['.', ',', 'dayFirst', 'monthFirst']);
const detected = z.object({
  type,
  unit: z.string().optional(),
  notation: notation.optional(),
  language: z.string().optional(),
});

export type ColumnType = z.infer<typeof type>;
export type Detected = z.infer<typeof detected>;

export interface Column {
  /** The name that the field was first given. */
  readonly key: string;
  readonly name: string;
  /** It follows `detected` until a person changes it. */
  readonly type: ColumnType;
  readonly hidden: boolean;
  /** A person chose the type, so it stays whatever the values look like. */
  readonly pinned?: boolean;
  /** A person's choice, which overrules the detected one. */
  readonly notation?: Detected['notation'];
  /** What the values showed when they were last read. */
  readonly detected?: Detected;
  /** Of a sub-table. */
  readonly columns?: readonly Column[];
}

/** Only `key` is required. */
export const columnsSchema: z.ZodType<readonly Column[]> = z.lazy(() =>
  z
    .array(
      z
        .object({
          key: z.string(),
          name: z.string().min(1).optional(),
          type: type.optional(),
          hidden: z.boolean().default(false),
          pinned: z.boolean().optional(),
          notation: notation.optional(),
          detected: detected.optional(),
          columns: columnsSchema.optional(),
        })
        .transform(({ key, name = key, type, ...rest }): Column => {
          const isChosen = type !== undefined && type !== rest.detected?.type;
          return { key, name, type: type ?? rest.detected?.type ?? 'text', ...rest, ...(isChosen && { pinned: true }) };
        }),
    )
    .superRefine((columns, context) => {
      for (const part of ['key', 'name'] as const) {
        const all = columns.map((column) => column[part]);
        const twice = all.find((one, index) => all.indexOf(one) < index);
        if (twice !== undefined) context.addIssue(`two columns have the ${part} "${twice}"`);
      }
    }),
);

export const isSubTable = (value: Json | undefined): value is readonly Fields[] =>
  Array.isArray(value) && value.every((row) => typeof row === 'object' && row !== null && !Array.isArray(row));

/** Applies a source's columns to its stored fields. A field that has no column yet comes last, as it is. */
export class ColumnView {
  readonly hidesAny: boolean;
  readonly #keys: ReadonlySet<string>;
  readonly #visible: readonly { readonly column: Column; readonly sub?: ColumnView }[];

  constructor(columns: readonly Column[]) {
    this.#keys = new Set(columns.map(({ key }) => key));
    this.#visible = columns
      .filter(({ hidden }) => !hidden)
      .map((column) => ({ column, sub: column.columns && new ColumnView(column.columns) }));
    this.hidesAny = this.#visible.length < columns.length || this.#visible.some(({ sub }) => sub?.hidesAny);
  }

  /** The text as the site shows it. */
  fields(stored: Fields): Fields {
    return this.#apply(stored, false);
  }

  /** The same names, with each value in its column's type. One that does not read as that type is null. */
  values(stored: Fields): Fields {
    return this.#apply(stored, true);
  }

  #apply(stored: Fields, typed: boolean): Fields {
    const shown: Record<string, Json> = {};
    for (const { column, sub } of this.#visible) {
      if (!Object.hasOwn(stored, column.key)) continue;
      const field = stored[column.key] ?? null;
      const value = sub && isSubTable(field) ? field.map((row) => sub.#apply(row, typed)) : field;
      put(shown, column.name, typed ? typedValue(value, column) : value);
    }
    for (const key in stored)
      if (!this.#keys.has(key) && !Object.hasOwn(shown, key)) put(shown, key, stored[key] ?? null);
    return shown;
  }
}

/** A site may name a field `__proto__`. `Object.fromEntries` would cope too, at several times the cost. */
function put(fields: Record<string, Json>, name: string, value: Json): void {
  if (name === '__proto__') Object.defineProperty(fields, name, { value, enumerable: true });
  else fields[name] = value;
}

function typedValue(value: Json, { type, notation, detected }: Column): Json {
  if (type === 'text') return typeof value === 'object' ? value : String(value);
  if (type === 'table') return isSubTable(value) ? value : null;
  if (type === 'boolean') return typeof value === 'boolean' ? value : null;
  const format = { notation: notation ?? detected?.notation, language: detected?.language ?? '' };
  const read = typeof value === 'string' ? readValue(format, value) : value;
  if (type === 'number' || type === 'money') return typeof read === 'number' ? read : null;
  if (typeof read !== 'string') return null;
  return type === 'date' ? read.slice(0, 'yyyy-mm-dd'.length) : read;
}
