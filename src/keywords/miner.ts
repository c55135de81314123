import { Column } from './column.js';
import { LazyHeap } from './heap.js';
import type { KeywordJob } from './job.js';
import type { Limits } from './limits.js';
import type { Matching } from './matching.js';
import type { Choice } from './reading.js';
import { NO_SCOPE, type Sample } from './sample.js';

export const WEIGHTS = {
  /** Each further catch makes a record this much less like those that no query has caught. */
  perCatch: 0.4,
  /** Records from one query share its subject, so that n of them count as n to this power. */
  sameFinder: 0.6,
  /** How much a word's records in a scope say about that scope, beside its records everywhere. */
  ownScope: 0.2,
};
/** A term is rated again once its records have grown by this factor, which keeps rating linear in the sample. */
const REGROWTH = 1.1;
/** All terms are rated again once the queries have grown by this factor, for what has been learned meanwhile. */
const REVIEW = 1.5;

/** Chooses the word and scope that promise the most unseen records for each request. */
export class Miner {
  private readonly queue = new LazyHeap<number>((term) => this.rate(term)?.score ?? 0);
  private readonly ratedAt = new Column();
  private asked = new Map<number, Set<number>>();
  private readonly history: Choice[] = [];
  private nextReview = 1;

  constructor(
    private readonly job: KeywordJob,
    private readonly sample: Sample,
    private readonly matching: Matching,
    private readonly limits: Limits,
  ) {}

  best(): Choice | undefined {
    const top = this.queue.best();
    return top && this.rate(top.item);
  }

  wasAsked({ word, scope }: Choice): boolean {
    return this.asked.get(this.sample.index.termFor(word.toLowerCase()))?.has(scope) ?? false;
  }

  noteAsked(choice: Choice): void {
    this.history.push(choice);
    this.mark(choice);
  }

  /** Takes in the records that the sample has gained. */
  update(): void {
    const { index, touched } = this.sample;
    if (this.history.length >= this.nextReview) this.review();
    for (const term of touched) if (index.frequency(term) >= this.ratedAt.get(term) * REGROWTH) this.offer(term);
    touched.clear();
  }

  /** Rates every term afresh. Terms may have merged since they were asked. */
  review(): void {
    this.nextReview = this.history.length * REVIEW + 1;
    this.asked = new Map();
    for (const choice of this.history) this.mark(choice);
    this.queue.clear();
    this.sample.index.words.forEach((_, term) => this.offer(term));
  }

  isFull(scope: number): boolean {
    return this.sample.sizeOf(scope) === this.job.scopes[scope]?.total;
  }

  private mark({ word, scope }: Choice): void {
    const term = this.sample.index.termFor(word.toLowerCase());
    this.asked.set(term, (this.asked.get(term) ?? new Set<number>()).add(scope));
  }

  private offer(term: number): void {
    this.ratedAt.set(term, this.sample.index.frequency(term));
    this.queue.offer(term);
  }

  private rate(term: number): Choice | undefined {
    const { sample, job } = this;
    const word = sample.index.words[term] ?? '';
    const asked = this.asked.get(term);
    const acceptance = this.matching.acceptance(word);
    if (acceptance === 0 || asked?.size === job.scopes.length) return undefined;
    const { unseen, holders, byScope } = this.evidenceFor(term, asked);
    let best: Choice | undefined;
    for (let scope = 0; scope < job.scopes.length; scope++) {
      if (asked?.has(scope) || this.isFull(scope)) continue;
      const own = byScope.get(scope) ?? { unseen: 0, holders: 0 };
      const gain = WEIGHTS.ownScope * own.unseen + (1 - WEIGHTS.ownScope) * unseen * this.shareOf(scope);
      const matches = (job.scopes.length === 1 ? holders : own.holders) + gain;
      const shown = Math.min(1, (this.limits.cap ?? Infinity) / matches);
      const score = (acceptance * gain * shown * shown) / (this.limits.pagesFor(matches) + job.queryOverhead);
      if (score > (best?.score ?? 0)) best = { word, scope, score };
    }
    return best;
  }

  /** Unseen records are most like those that were only just caught, so such holders of a term stand for unseen ones. */
  private evidenceFor(term: number, asked: ReadonlySet<number> | undefined) {
    const { sample } = this;
    const byScope = new Map<number, { unseen: number; holders: number }>();
    const byFinder = new Map<number, number>();
    let [sum, holders] = [0, 0];
    sample.index.forEachHolder(term, (record, fields) => {
      const reach = this.matching.reach(fields);
      if (reach === 0) return;
      const scope = sample.scopeOf(record);
      const byItself = asked?.has(scope) ? 1 : 0;
      const weight = reach * WEIGHTS.perCatch ** Math.max(0, sample.timesCaught(record) - byItself - 1);
      const finder = byItself ? -record - 2 : sample.finderOf(record);
      byFinder.set(finder, (byFinder.get(finder) ?? 0) + weight);
      sum += weight;
      holders++;
      if (scope === NO_SCOPE) return;
      const own = byScope.get(scope) ?? { unseen: 0, holders: 0 };
      own.unseen += weight;
      own.holders++;
      byScope.set(scope, own);
    });
    let unseen = 0;
    for (const weight of byFinder.values()) unseen += weight > 1 ? weight ** WEIGHTS.sameFinder : weight;
    for (const own of byScope.values()) own.unseen *= unseen / sum;
    return { unseen, holders, byScope };
  }

  /** A scope's share of the unseen records. */
  private shareOf(scope: number): number {
    return (this.sample.singlesIn(scope) + 1) / (this.sample.caught(1) + this.job.scopes.length);
  }
}
