import type { FoundRecord } from '../extract/answer.js';
import { columnsOf } from './fields.js';
import { measureOf } from '../text/values.js';

/** Fewer values than this are too often in order by chance. */
const FEWEST_VALUES = 5;

/** 1 if `values` rise, -1 if they fall, and undefined if they do neither or are too few to tell. */
export function directionOf(values: readonly (number | string)[]): 1 | -1 | undefined {
  if (values.length < FEWEST_VALUES) return undefined;
  const rises = (list: typeof values): boolean => list.every((value, i) => value >= (list[i - 1] ?? value));
  return rises(values) ? 1 : rises(values.toReversed()) ? -1 : undefined;
}

/** Whether `records` are sorted by some field in a way that the `usual` ones are not. */
export function isReordered(records: readonly FoundRecord[], usual: readonly FoundRecord[], language: string): boolean {
  const before = ordersOf(usual.slice(0, records.length), language);
  return [...ordersOf(records, language)].some(([field, direction]) => direction && before.get(field) !== direction);
}

function ordersOf(records: readonly FoundRecord[], language: string): Map<string, 1 | -1 | undefined> {
  const orders = [...columnsOf(records)].map(([field, rows]) => {
    const texts = rows.flatMap(([text]) => text?.toLowerCase() ?? []);
    const measure = measureOf(texts, language);
    const direction = measure ? directionOf(texts.flatMap((text) => measure.read(text) ?? [])) : directionOf(texts);
    return [field, new Set(texts).size > FEWEST_VALUES + 1 ? direction : undefined] as const;
  });
  return new Map(orders);
}
