import type { Context } from '../context.js';
import { directionOf } from '../fields.js';
import type { Results } from '../results.js';
import type { Slice } from '../slice.js';
import { inParallel, type Task } from '../tasks.js';
import { TUNING } from '../tuning.js';
import { isDone } from '../verdict.js';
import type { Bounds, Span } from './bounds.js';

const { sweep } = TUNING;

/** How many records a piece should hold: under the cap by a margin that is wider where an overflow costs more. */
export function pieceSize({ limits }: Context): number {
  const limit = limits.cap ?? Infinity;
  const { deviations, share } = limits.announced ? sweep.announced : sweep.silent;
  return limit === Infinity
    ? limit
    : Math.max(limit / 2, Math.min(limit * share, limit - deviations * Math.sqrt(limit)));
}

/** Sampled steps in order, and the share of all records among them that they are. */
interface Guide {
  readonly steps: readonly number[];
  readonly rate: () => number;
}

/** One walk along a range. A downward one is kept mirrored, so that every lane counts upwards. */
interface Lane {
  readonly sign: 1 | -1;
  cursor: number;
  readonly end: number;
  /** Records expected for each warped unit at the cursor, and by what factor that grows from piece to piece. */
  density?: number;
  growth?: number;
  /** The last piece that overflowed: where it ended, and what it showed. */
  overflow?: Guide & { readonly end: number; readonly size: number; readonly start: number };
  emptyPieces: number;
}

/** Reads a piece. Returns its size if it was harvested, or its results if it was cut and must be made smaller. */
export type PieceReader = (span: Span) => Task<{ found: number } | { cut: Results }>;

/** The order of a site that sorts by this field says nothing of where the other records lie. */
const isOrdered = (steps: readonly number[]): boolean => directionOf(steps) !== undefined;

/**
 * Cuts a span into pieces that each just fit under the cap. It walks outwards from the records that it knows, and
 * sizes each piece from the density of the last one and the sampled records ahead.
 */
export class Sweep {
  private readonly steps: readonly number[];
  private readonly shown: readonly number[];
  /** Sampled and all records in the pieces read so far, starting from a guess. */
  private readonly passed: { sampled: number; found: number };

  constructor(
    private readonly slice: Slice,
    private readonly bounds: Bounds,
    private readonly context: Context,
    private readonly read: PieceReader,
  ) {
    this.shown = bounds.stepsOf(slice.sample);
    this.steps = isOrdered(this.shown) ? [] : this.shown.toSorted((a, b) => a - b);
    const size = context.limits.statedTotal(slice.results);
    // With no total, start small: a piece that is too large costs a whole capped answer.
    const guess = { sampled: 2, found: Math.min(pieceSize(context), context.limits.longest) };
    this.passed = size ? { sampled: this.steps.length, found: size } : guess;
  }

  *run([low, high]: Span): Task {
    const known = this.shown.length > 0 ? this.shown : this.bounds.stepsOf(this.context.client.seen.sample);
    const pieces = this.steps.length / this.rate() / pieceSize(this.context);
    const count = Math.max(2, Math.min(sweep.lanes, Math.round(pieces / sweep.piecesALane) || 0));
    const quantiles = Array.from(
      { length: count - 1 },
      (_, i) => this.steps[Math.floor(((i + 1) * this.steps.length) / count)],
    );
    const fallback = known.at(-1) ?? this.bounds.anchor ?? this.bounds.scale.middle(...this.likelyPart([low, high]));
    const starts = [...new Set(quantiles.map((step) => Math.max(low + 1, Math.min(high, step ?? fallback))))];
    const lanes = starts.map(
      (cursor, i): Lane => ({ sign: 1, cursor, end: (starts[i + 1] ?? high + 1) - 1, emptyPieces: 0 }),
    );
    lanes.push({ sign: -1, cursor: 1 - (starts[0] ?? low), end: -low, emptyPieces: 0 });
    yield* inParallel(lanes, (lane) => this.walk(lane, known));
  }

  private rate(): number {
    return Math.min(1, this.passed.sampled / Math.max(1, this.passed.found));
  }

  private *walk(lane: Lane, known: readonly number[]): Task {
    const { sign } = lane;
    const mirrored = (steps: readonly number[]): number[] => steps.map((step) => sign * step).sort((a, b) => a - b);
    const guide = { steps: mirrored(this.steps), rate: () => this.rate() };
    const farthest = mirrored(known).at(-1) ?? -Infinity;
    if (this.steps.length === 0) lane.density = this.densityOf(mirrored(this.shown));
    while (lane.cursor <= lane.end && !isDone(this.slice, this.context) && !this.context.client.halted) {
      if (lane.cursor > farthest && this.isSpent(lane)) return;
      const { cursor } = lane;
      const end = Math.min(this.pieceEnd(lane, guide), lane.end, cursor + this.bounds.reach - 1);
      const result = yield* this.read(sign > 0 ? [cursor, end] : [-end, -cursor]);
      if ('cut' in result) {
        const shown = this.bounds.stepsOf(result.cut.sample);
        const size =
          this.context.limits.statedTotal(result.cut) ??
          2 * Math.min(pieceSize(this.context), this.context.limits.longest);
        const steps = isOrdered(shown) ? [] : mirrored(shown);
        lane.overflow = { start: cursor, end, size, steps, rate: () => steps.length / size };
        continue;
      }
      noteDensity(lane, result.found, this.width(cursor, end), pieceSize(this.context));
      lane.emptyPieces = result.found === 0 ? lane.emptyPieces + 1 : 0;
      lane.cursor = end + 1;
      this.passed.sampled += countIn(guide.steps, cursor, end);
      this.passed.found += result.found;
    }
  }

  private isSpent({ emptyPieces }: Lane): boolean {
    const { reach } = this.bounds;
    return reach < Infinity && emptyPieces >= sweep.patience.pieces && emptyPieces * reach >= sweep.patience.steps;
  }

  private pieceEnd(lane: Lane, guide: Guide): number {
    const { cursor, overflow, density, emptyPieces } = lane;
    const target = pieceSize(this.context);
    if (overflow?.start === cursor) {
      const { steps, size } = overflow;
      const end = this.likelyEnd(lane, overflow.end);
      const share = Math.min(target / size, 0.75);
      const quantile = steps[Math.floor(steps.length * share)];
      const fits = (last: number): boolean => this.width(cursor, last) <= this.width(cursor, end) * share;
      return Math.max(cursor, Math.min(end - 1, quantile === undefined ? lastWhere(cursor, end, fits) : quantile - 1));
    }
    if (target === Infinity) return lane.end;
    const within = overflow && overflow.end >= cursor ? overflow : undefined;
    if (within?.steps.length === 0 && emptyPieces > 0)
      return this.bounds.scale.middle(cursor, this.likelyEnd(lane, within.end));
    const crowded = within && countIn(within.steps, cursor, within.end) > target * within.rate();
    const { steps, rate } = crowded ? within : guide;
    const ahead = countIn(steps, cursor, lane.end);
    const fewLeft = steps.length > 0 && ahead + 1 <= target * rate();
    if (!within && (fewLeft || (ahead === 0 && emptyPieces > 0))) return lane.end;
    const near = steps.filter((step) => step >= cursor).slice(0, sweep.nearest);
    const sampledDensity =
      near.length > 0 ? near.length / rate() / this.width(cursor, near.at(-1) ?? cursor) : undefined;
    const prior = (crowded || emptyPieces > 0 ? undefined : density) ?? sampledDensity ?? density;
    if (prior === undefined) return lane.end;
    const seenShare = steps.length > 0 ? rate() : 0;
    // The sampled records are counted, and the others expected at the density nearby.
    return lastWhere(
      cursor,
      lane.end,
      (last) => countIn(steps, cursor, last) + (1 - seenShare) * prior * this.width(cursor, last) <= target,
    );
  }

  /** Spans reach centuries ahead to be safe, but records are looked for where they are likely. */
  private likelyPart([low, high]: Span): Span {
    const [least, most] = this.bounds.likelySpan(this.context.settings.today);
    return high <= least || low >= most ? [low, high] : [Math.max(low, least), Math.min(high, most)];
  }

  private likelyEnd({ sign, cursor }: Lane, end: number): number {
    return sign > 0 ? this.likelyPart([cursor, end])[1] : -this.likelyPart([-end, -cursor])[0];
  }

  private densityOf(steps: readonly number[]): number | undefined {
    const [first, last] = [steps[0], steps.at(-1)];
    return first === undefined || last === undefined ? undefined : steps.length / this.width(first, last);
  }

  private width(low: number, high: number): number {
    return this.bounds.scale.warp(high + 0.5) - this.bounds.scale.warp(low - 0.5);
  }
}

/** Holt's smoothing, on a logarithmic scale. Only a well-filled piece tells of a trend. */
function noteDensity(lane: Lane, found: number, width: number, target: number): void {
  const density = Math.max(found, 0.2) / width;
  const surprise = found === 0 || !lane.density ? 1 : density / lane.density;
  const { growth } = lane;
  lane.growth = growth && found >= target * sweep.telling ? growth ** sweep.damping * surprise ** sweep.trend : 1;
  lane.density = (density / surprise ** sweep.memory) * lane.growth;
}

/** The last whole number from `low` to `high` for which `holds` does, where it holds up to some point; else `low`. */
function lastWhere(low: number, high: number, holds: (value: number) => boolean): number {
  let [good, bad] = [low, high + 1];
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (holds(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

function countIn(sorted: readonly number[], low: number, high: number): number {
  const upTo = (limit: number): number => lastWhere(0, sorted.length, (count) => (sorted[count - 1] ?? 0) <= limit);
  return upTo(high) - upTo(low - 1);
}
