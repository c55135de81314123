import type { Query } from '../forms/model.js';
import type { Fields } from '../extract/answer.js';
import type { Inquiry } from './inquiry.js';
import type { Slice, Split } from './slice.js';
import { inLanes, type Task } from './tasks.js';

/** A narrower query that a dimension offers within a slice. */
export interface Part {
  readonly values: Query;
  /** Its estimated share of the slice. */
  readonly share: number;
  /** How many records of the slice's sample it should match, where their fields tell. */
  readonly sampled?: number;
  /** It can be asked only through its own parts. */
  readonly unaskable?: boolean;
}

/** How a dimension would divide a slice: into parts of given shares, or into as many as needed at a price. */
export type Shape = { readonly shares: readonly number[] } | { readonly costOf: (size: number) => number };

/** What a dimension needs from the drill to harvest the parts that it makes. */
export interface Digger {
  /** Reads a slice's own answer as far as is of use, and returns whether it was cut. */
  isCut(slice: Slice): Task<boolean>;
  /** Gets every record of a slice that can be had, splitting it further where it is cut. */
  cover(slice: Slice): Task;
}

/** An input, or a pair of them, by which a slice can be narrowed. Each kind of input implements this. */
export interface Dimension {
  /** Its input's name; for a pair, the first one's. */
  readonly name: string;
  /** Values to try while no record has been seen, the likeliest to find some first. */
  readonly guesses: readonly Query[];
  readonly looksRequired: boolean;
  /** Undefined if it cannot divide this slice, as far as is known. */
  shape(slice: Slice): Shape | undefined;
  /** Finds out what the input does, unless that is known. The slice has records to compare with. */
  test(slice: Slice): Task;
  /** Some narrower queries, the largest first: to look for records that the slice's answer lacks, or to gauge it. */
  parts(slice: Slice): Task<readonly Part[]>;
  /** For an input that the form requires: values that leave nothing out, if there are any. `slice` sets it. */
  widest?(slice: Slice): Task<Query | undefined>;
  /** Makes the split's parts, and has each covered. */
  split(slice: Slice, split: Split, digger: Digger): Task;
  /** The narrowest values that match a record with these fields. */
  pinpoint(fields: Fields): Query | undefined;
}

/** How many records a slice still lacks, if its total is sure. */
export const lacking = (slice: Slice, { cap }: Inquiry): number =>
  (cap.exactTotal(slice.reading) ?? Infinity) - slice.found;

/** Covers `parts` in order, and no more of them once the slice's total is reached. */
export function* coverParts(
  inquiry: Inquiry,
  slice: Slice,
  split: Split,
  parts: readonly Part[],
  digger: Digger,
): Task {
  const { cap } = inquiry;
  // Without a total, each part that fits tells more about the size of the whole.
  const measured = { share: 0, found: 0 };
  function* cover({ values, share, unaskable = false }: Part): Task {
    const whole =
      cap.statedTotal(slice.reading) ??
      Math.max(blend(slice.expected, measured), slice.reading ? (cap.value ?? 0) * LEAST_CAPFULS : 0);
    const part = slice.narrow(split.by, values, whole * share || undefined);
    split.parts.push(part);
    part.unaskable = unaskable;
    yield* digger.cover(part);
    measured.share += share;
    measured.found += part.found;
  }
  const isWanted = (lane: number): boolean => {
    const missing = lacking(slice, inquiry);
    return lane === 0 ? missing !== 0 : missing < 0 || missing > lane * cap.pageSize * 2;
  };
  yield* inLanes(parts, cover, isWanted);
}

/** The share of a slice that its prior estimate counts for. */
const PRIOR_SHARE = 0.05;
/** What a cut slice is taken to hold at least. */
const LEAST_CAPFULS = 1.6;

function blend(prior: number | undefined, { share, found }: { share: number; found: number }): number {
  if (prior === undefined) return share > PRIOR_SHARE ? found / share : 0;
  return (prior * PRIOR_SHARE + found) / (PRIOR_SHARE + share);
}
