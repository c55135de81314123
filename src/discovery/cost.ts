import { sum } from '../collections.js';
import type { Shape } from './dimension.js';
import type { Inquiry } from './inquiry.js';

/** Splits that are looked ahead at, and the dimensions that may make them. More would cost time and change little. */
const DEPTH = 3;
const BREADTH = 5;
/** The requests that a record out of reach is taken to cost. */
const LOST_RECORD = 0.5;
/** Sizes are estimates. The odds that a slice is cut grow with this power of its estimated size. */
const SHARPNESS = 6;
/** Sizes that differ by less than this factor share one estimate. */
const GRAIN = 1.1;

/** The requests that it takes to read `size` records that one query matches. */
export const readingCost = (size: number, { cap, settings }: Inquiry): number =>
  Math.max(1, size / cap.pageSize + 0.5) + settings.queryOverhead;

/** The estimated requests for a slice of `size` records, for each of `shapes` as its first split. */
export function splitCosts(size: number, shapes: readonly Shape[], inquiry: Inquiry): number[] {
  const { cap, settings } = inquiry;
  const limit = cap.value ?? Infinity;
  const memo = new Map<string, number>();

  function ofSplit(records: number, at: number, used: readonly number[]): number {
    const shape = shapes[at];
    if (!shape) return Infinity;
    if ('costOf' in shape) return shape.costOf(records);
    const after = [...used, at].sort();
    return sum(shape.shares, (share) => ofSlice(records * share, after));
  }

  function ofSlice(records: number, used: readonly number[]): number {
    const risk = 1 / (1 + (limit / records) ** SHARPNESS);
    const whole = readingCost(Math.min(records, limit), inquiry);
    if (risk < 0.01) return whole;
    const key = `${used.join()} ${Math.round(Math.log(records) / Math.log(GRAIN))}`;
    const cost = memo.get(key) ?? (1 - risk) * whole + risk * ofCut(Math.max(records, limit * GRAIN), used);
    memo.set(key, cost);
    return cost;
  }

  function ofCut(records: number, used: readonly number[]): number {
    const left = [...shapes.keys()].filter((at) => !used.includes(at)).slice(0, used.length < DEPTH ? BREADTH : 0);
    const unsplit = readingCost(limit, inquiry) + (records - limit) * LOST_RECORD;
    const noticing = (cap.announced ? 1 : cap.pagesFor(limit) / 2) + settings.queryOverhead;
    return left.length === 0 ? unsplit : Math.min(...left.map((at) => noticing + ofSplit(records, at, used)));
  }

  return shapes.map((_, at) => ofSplit(size, at, []));
}
