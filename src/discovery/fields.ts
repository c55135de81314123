import { best, share } from '../collections.js';
import type { Fields, FoundRecord, Json } from '../extract/answer.js';
import { isList } from '../extract/values.js';
import { measureOf } from '../text/values.js';
import { TUNING } from './tuning.js';

/** Visits each text of a record. A nested field's name is its path, joined by dots. */
export function forEachText(fields: Fields, visit: (field: string, text: string) => void): void {
  for (const name in fields) walk(name, fields[name] ?? null, visit);
}

function walk(name: string, value: Json, visit: (field: string, text: string) => void): void {
  if (typeof value !== 'object') {
    if (value !== '') visit(name, String(value));
  } else if (isList(value)) for (const item of value) walk(name, item, visit);
  else for (const [key, item] of Object.entries(value ?? {})) walk(`${name}.${key}`, item, visit);
}

export function textsOf(fields: Fields, field: string): string[] {
  const value = fields[field];
  if (typeof value === 'string') return value === '' ? [] : [value];
  const texts: string[] = [];
  forEachText(fields, (name, text) => name === field && texts.push(text));
  return texts;
}

/** Every field of the first `records`, with each record's texts in it. */
export function columnsOf(records: readonly FoundRecord[]): Map<string, string[][]> {
  const judged = records.slice(0, TUNING.sample.ofField);
  const columns = new Map<string, string[][]>();
  for (const [row, { fields }] of judged.entries()) {
    forEachText(fields, (name, text) => {
      const column = columns.get(name) ?? judged.map((): string[] => []);
      columns.set(name, column);
      column[row]?.push(text);
    });
  }
  return columns;
}

/** The field in which the most records, and at least the share `least`, have a text that passes `test`. */
export function fieldWhere(
  records: readonly FoundRecord[],
  test: (text: string) => boolean,
  least = 1,
): string | undefined {
  const shares = [...columnsOf(records)].map(([name, rows]) => ({ name, hits: share(rows, (row) => row.some(test)) }));
  const winner = best(shares, ({ hits }) => hits);
  return winner && winner.hits >= least ? winner.name : undefined;
}

/** 1 if `values` rise, -1 if they fall, and undefined if they do neither or are too few to tell. */
export function directionOf(values: readonly (number | string)[]): 1 | -1 | undefined {
  if (values.length < TUNING.sample.ofOrder) return undefined;
  const rises = (list: typeof values): boolean => list.every((value, i) => value >= (list[i - 1] ?? value));
  return rises(values) ? 1 : rises(values.toReversed()) ? -1 : undefined;
}

export interface Sorting {
  readonly field: string;
  readonly direction: 1 | -1;
  readonly dated: boolean;
}

/** The fields by which `records` are in order. */
export function sortingsOf(records: readonly FoundRecord[], language: string, only?: string): Sorting[] {
  return [...columnsOf(records)].flatMap(([field, rows]) => {
    const texts = field === (only ?? field) ? rows.flatMap(([text]) => text?.toLowerCase() ?? []) : [];
    if (new Set(texts).size < 3) return [];
    const measure = measureOf(texts, language);
    const direction = directionOf(measure ? texts.flatMap((text) => measure.read(text) ?? []) : texts);
    return direction ? { field, direction, dated: measure?.kind === 'date' } : [];
  });
}
