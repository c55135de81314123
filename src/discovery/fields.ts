import type { Fields, Json } from '../extract/answer.js';
import { best, share } from '../collections.js';
import { isList, isObject } from '../extract/values.js';

/** A record's texts by field. A nested field's name is its path, joined by dots. */
export function textsByField(fields: Fields): Map<string, string[]> {
  const texts = new Map<string, string[]>();
  const visit = (name: string, value: Json): void => {
    if (isList(value)) for (const item of value) visit(name, item);
    else if (isObject(value)) for (const [key, item] of Object.entries(value)) visit(`${name}.${key}`, item);
    else if (value !== null && value !== '') texts.set(name, [...(texts.get(name) ?? []), String(value)]);
  };
  for (const [name, value] of Object.entries(fields)) visit(name, value);
  return texts;
}

export function textsOf(fields: Fields, field: string): string[] {
  const value = fields[field];
  return typeof value === 'string' ? [value] : (textsByField(fields).get(field) ?? []);
}

/** Enough records to judge a field by. */
const JUDGED = 200;

/** Every field of `records`, with each record's texts in it. */
export function columnsOf(records: readonly { fields: Fields }[]): Map<string, string[][]> {
  const rows = records.slice(0, JUDGED).map(({ fields }) => textsByField(fields));
  const names = new Set(rows.flatMap((row) => [...row.keys()]));
  return new Map([...names].map((name) => [name, rows.map((row) => row.get(name) ?? [])]));
}

/** The field in which the most records, and at least the share `least`, have a text that passes `test`. */
export function fieldWhere(
  records: readonly { fields: Fields }[],
  test: (text: string) => boolean,
  least: number,
): string | undefined {
  const shares = [...columnsOf(records)].map(([name, rows]) => ({ name, hits: share(rows, (row) => row.some(test)) }));
  const winner = best(shares, ({ hits }) => hits);
  return winner && winner.hits >= least ? winner.name : undefined;
}
