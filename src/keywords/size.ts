import type { Unseen } from '../discovery/slice.js';
import { NumberArray } from '../frontier/number-array.js';
import type { WordChoice } from './choice.js';
import type { Sample } from './sample.js';
import { MINING } from './tuning.js';

const { size: fit, stopping } = MINING;

/** Estimates how many records no answer has shown, and says when mining has gone far enough. */
export class SizeEstimate {
  private pages = 0;
  private paidPages = 0;
  /** Running sums, by page. */
  private readonly finds = new NumberArray();
  private readonly rows = new NumberArray();

  /** `missedBefore` is the share of records that the harvest which chose the paid words did not find. */
  constructor(
    private readonly sample: Sample,
    private readonly goal: number,
    private readonly missedBefore: number | undefined,
  ) {}

  /** Seeds and paid words were not chosen by what they promise, so their yield says nothing about what is left. */
  notePage({ reason }: WordChoice, rows: number, finds: number): void {
    if (reason === 'paid') this.paidPages++;
    if (reason === 'paid' || reason === 'seed') return;
    this.finds.set(this.pages + 1, this.finds.get(this.pages) + finds);
    this.rows.set(this.pages + 1, this.rows.get(this.pages) + rows);
    this.pages++;
  }

  isEnough(missing: number | undefined): boolean {
    const allowed = this.sample.size * (1 / this.goal - 1);
    const late = this.late(this.finds);
    if (missing !== undefined && missing <= allowed) return true;
    if (this.goal >= 1 || this.sample.size === 0) return false;
    if (this.pages >= stopping.barren && late === 0) return true;
    if (this.pages >= stopping.givingUp.pages && late <= allowed * stopping.givingUp.lateFinds) return true;
    if (missing !== undefined || this.pages < stopping.atGoal.pages || late > allowed * stopping.atGoal.lateFinds)
      return false;
    return this.byOverlap() <= allowed || this.sinceBefore() <= allowed * stopping.drift;
  }

  /** Undefined while any figure would be a guess. */
  unseen(): Unseen | undefined {
    const { placed } = this.sample;
    const estimate = Math.min(this.byOverlap(), this.sinceBefore());
    if (placed < fit.guess.records || estimate > placed * fit.guess.times) return undefined;
    // The less has been seen, the less the signs are worth.
    const doubt = Math.max(1, (2.5 * estimate) / placed) ** 0.5;
    const isolated = (placed * fit.isolated.share + fit.isolated.records) * (placed / (placed + estimate)) ** 4;
    // A count no greater than that of the isolated records may as well be none.
    const low = Math.max(0, estimate ** 2 / fit.spread.fewer / Math.hypot(estimate, isolated) / doubt - isolated / 2);
    const high = estimate * doubt * (fit.spread.more + fit.spread.moreBehindCuts * this.behindCuts() ** 2) + isolated;
    return { low, estimate, high };
  }

  /** Chao's estimate from the records that were shown once and twice, corrected as fitted. */
  private byOverlap(): number {
    const { placed, shownAtLeast } = this.sample;
    const seen = Math.max(1, placed);
    // A record that only another query brought has been shown once too.
    const [once, twice] = [placed - shownAtLeast.get(2), shownAtLeast.get(2) - shownAtLeast.get(3)];
    const chao = (once * (once - 1)) / (2 * (twice + 1));
    const size = Math.min(Math.max(seen, fit.sizes.least), fit.sizes.most) / fit.sizes.usual;
    const bias = (1 + fit.behindCuts * this.behindCuts()) * size ** fit.sizePower;
    const tail = (fit.lateFinds * this.late(this.finds) + fit.hardRecords) * (1 - once / seen) ** fit.tailPower;
    return fit.overlap * seen * (chao / seen) ** fit.overlapPower * bias + tail;
  }

  /**
   * The paid words overlap so little that their overlap says nothing. What they lack is what was missed before, and
   * the newer records that they do not match, whose share shows in the rows that mining has read since.
   */
  private sinceBefore(): number {
    if (this.missedBefore === undefined || this.pages < this.paidPages * stopping.afterPaid) return Infinity;
    const novelty = (this.late(this.finds) + 0.5) / (this.late(this.rows) + 1);
    return this.sample.size * (this.missedBefore + stopping.noveltyBias * novelty);
  }

  /** The share of records that only cut answers have shown. */
  private behindCuts(): number {
    return Math.max(0, 1 - this.sample.inWholeAnswers.size / Math.max(1, this.sample.placed));
  }

  /** What the latter half of the pages brought. */
  private late(sums: NumberArray): number {
    return sums.get(this.pages) - sums.get(this.pages >> 1);
  }
}
