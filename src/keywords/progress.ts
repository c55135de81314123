import type { Coverage } from '../discovery/plan.js';
import type { Box } from './box.js';
import { Column } from '../frontier/column.js';
import type { KeywordKnowledge } from './knowledge.js';
import type { Choice } from './reading.js';
import { estimated, unseenRecords } from './size.js';

/** The pages that mining reads at least: before it trusts its estimate, and before it gives up. */
const LEAST_PAGES = { estimate: 60, givingUp: 600 };
/** After the words that paid before, mining reads at least this many pages for each of theirs. */
const AFTER_PAID = 0.7;
/** What the latter half of the pages may have brought, for each record that the goal allows to be missed. */
const LATE_FINDS = { atGoal: 1.5, givingUp: 0.5 };
/** Records that the paid words lack hold few common words, so that mining meets them at about half their share. */
const NOVELTY_BIAS = 2;
/** When repeated harvests have come to miss this many times what the goal allows, mining runs in full again. */
const DRIFT = 1.5;

/** The pages that mining has read, what they brought, and whether that is enough. */
export class Progress {
  private pages = 0;
  private paidPages = 0;
  /** Running sums, by page. */
  private readonly finds = new Column();
  private readonly rows = new Column();

  /** `missedBefore` is the share of records that the harvest which chose the paid words did not find. */
  constructor(
    private readonly box: Box,
    private readonly missedBefore: KeywordKnowledge['missed'],
  ) {}

  /** Seeds and paid words were not chosen by what they promise, so their yield says nothing about what is left. */
  notePage({ reason }: Choice, rows: number, finds: number): void {
    if (reason === 'paid') this.paidPages++;
    if (reason === 'paid' || reason === 'seed') return;
    this.finds.set(this.pages + 1, this.finds.get(this.pages) + finds);
    this.rows.set(this.pages + 1, this.rows.get(this.pages) + rows);
    this.pages++;
  }

  coverage(): Coverage {
    const { size } = this.box.sample;
    const total = this.total();
    if (total === size) return { verdict: 'complete', basis: 'total', estimate: size, low: size, high: size };
    if (total !== undefined) return { verdict: 'estimated', basis: 'total', estimate: total, low: total, high: total };
    return estimated(this.box.sample, this.unseen());
  }

  /** Whether the goal is reached, or nothing new comes. */
  isEnough(): boolean {
    const { sample, job } = this.box;
    const total = this.total();
    if (total === sample.size) return true;
    if (job.coverage >= 1 || sample.size === 0) return false;
    if (total !== undefined && sample.size >= total * job.coverage) return true;
    const allowed = sample.size * (1 / job.coverage - 1);
    const late = this.late(this.finds);
    if (this.pages >= LEAST_PAGES.givingUp && late <= allowed * LATE_FINDS.givingUp) return true;
    if (total !== undefined || this.pages < LEAST_PAGES.estimate || late > allowed * LATE_FINDS.atGoal) return false;
    return unseenRecords(sample, late) <= allowed || this.unseenSinceBefore() <= allowed * DRIFT;
  }

  /** The share of records that are missing, for the next harvest to start from. */
  missed(): number | undefined {
    const { size } = this.box.sample;
    const { estimate } = this.coverage();
    return estimate ? Number((1 - size / estimate).toFixed(4)) : undefined;
  }

  /** The size of the whole, where the site has given it and no record contradicts it. */
  private total(): number | undefined {
    const { sample, job } = this.box;
    let total = sample.size;
    for (const [scope, { total: own = -1 }] of job.scopes.entries()) {
      if (own < sample.sizeOf(scope)) return undefined;
      total += own - sample.sizeOf(scope);
    }
    return total;
  }

  private unseen(): number {
    return Math.min(unseenRecords(this.box.sample, this.late(this.finds)), this.unseenSinceBefore());
  }

  /**
   * The paid words overlap so little that their overlap says nothing. What they lack is what was missed before, and
   * the newer records that they do not match, whose share shows in the rows that mining has read since.
   */
  private unseenSinceBefore(): number {
    if (this.missedBefore === undefined || this.pages < this.paidPages * AFTER_PAID) return Infinity;
    const novelty = (this.late(this.finds) + 0.5) / (this.late(this.rows) + 1);
    return this.box.sample.size * (this.missedBefore + NOVELTY_BIAS * novelty);
  }

  private late(sums: Column): number {
    return sums.get(this.pages) - sums.get(this.pages >> 1);
  }
}
