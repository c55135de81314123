import type { Coverage } from '../discovery/plan.js';
import type { Sample } from './sample.js';

/** Fitted on simulated harvests of 300 to 10,000 records in five languages, with and without caps. */
const WEIGHTS = {
  /** Chao's estimate, as a share of the records seen, falls faster than the unseen share does. */
  overlap: 0.67,
  overlapPower: 0.72,
  /** Records that only cut or unfinished answers have shown stand for more that those answers hid. */
  behindCuts: 1.26,
  /** With more records known, words are chosen that overlap less, which Chao's estimate takes for a larger database. */
  sizePower: -0.25,
  /** What the latter half of the pages brought, and a number for the hardest records, which no overlap shows. */
  lateFinds: 0.18,
  hardRecords: 7,
  /** Both count only once few records have been seen just once. */
  tailPower: 10,
};
const FITTED_SIZES = { least: 300, usual: 2000, most: 8000 };
/** The unseen records may be this many times fewer or more than estimated. */
const SPREAD = { fewer: 1.55, more: 1.7, moreBehindCuts: 0.6 };
/** Records that share no word with the rest leave no sign: up to this share of those seen, and a few more. */
const ISOLATED = { share: 0.03, records: 10 };
/** An estimate is a guess if it is this many times the records seen, or these are so few. */
const GUESS = { times: 1.5, records: 20 };

const UNKNOWN: Coverage = { verdict: 'unknown', basis: 'none', estimate: null, low: null, high: null };

/** How many records no answer has shown. `lateFinds` are those that the latter half of the pages brought. */
export function unseenRecords(sample: Sample, lateFinds: number): number {
  const seen = Math.max(1, sample.placed);
  // A record that only another query brought has been seen once too.
  const once = sample.sighted(1) + sample.unsighted;
  const chao = (once * (once - 1)) / (2 * (sample.sighted(2) + 1));
  const size = Math.min(Math.max(seen, FITTED_SIZES.least), FITTED_SIZES.most) / FITTED_SIZES.usual;
  const bias = (1 + WEIGHTS.behindCuts * uncaughtShare(sample)) * size ** WEIGHTS.sizePower;
  const tail = (WEIGHTS.lateFinds * lateFinds + WEIGHTS.hardRecords) * (1 - once / seen) ** WEIGHTS.tailPower;
  return WEIGHTS.overlap * seen * (chao / seen) ** WEIGHTS.overlapPower * bias + tail;
}

/** The size of the database, if about `unseen` of its records are not in the sample. */
export function estimated(sample: Sample, unseen: number): Coverage {
  const { size, placed } = sample;
  if (placed < GUESS.records || unseen > placed * GUESS.times) return UNKNOWN;
  // The less has been seen, the less the signs are worth.
  const doubt = Math.max(1, (2.5 * unseen) / placed) ** 0.5;
  const isolated = (placed * ISOLATED.share + ISOLATED.records) * (placed / (placed + unseen)) ** 4;
  // A count no greater than that of the isolated records may as well be none.
  const fewest = Math.max(0, ((unseen / SPREAD.fewer) * unseen) / Math.hypot(unseen, isolated) / doubt - isolated / 10);
  const most = unseen * doubt * (SPREAD.more + SPREAD.moreBehindCuts * uncaughtShare(sample) ** 2) + isolated;
  return {
    verdict: 'estimated',
    basis: 'overlap',
    estimate: Math.round(size + unseen),
    low: Math.floor(size + fewest),
    high: Math.ceil(size + most),
  };
}

const uncaughtShare = ({ caught, placed }: Sample): number => Math.max(0, 1 - caught / Math.max(1, placed));
