import type { Ask, Coverage, Gap } from '../discovery/plan.js';
import { type Query, queryKey } from '../forms/model.js';
import type { Answer, Fields, FoundRecord, NoAnswer, ResultPage } from '../extract/answer.js';
import { Box } from './box.js';
import { type Findings, keywordFindings, templateFindings } from './findings.js';
import { LazyHeap } from './heap.js';
import type { KeywordJob } from './job.js';
import type { KeywordKnowledge } from './knowledge.js';
import { lookupQuery } from './lookup.js';
import { Miner } from './miner.js';
import { openingWords } from './opening.js';
import { paidChoices, paidQueries } from './paid.js';
import { Progress } from './progress.js';
import { hiddenIn, prospectOf } from './prospect.js';
import { type Choice, Reading, textOf } from './reading.js';
import { NO_FINDER, NO_SCOPE } from './sample.js';

/** After this many failed queries in a row the site is taken to be down, and only seeds are still asked. */
const MOST_FAILURES = 10;
/** An answer is read on while its next page promises this share of what the best other query does. */
const PATIENCE = 0.8;

/** Harvests through a keyword box, with words mined from the records that it has returned. */
export class KeywordPlanner {
  private readonly box: Box;
  private readonly miner: Miner;
  private readonly progress: Progress;
  private readonly readings = new Map<string, Reading>();
  /** Answers that were left for a better query, by what going on would bring. */
  private readonly left = new LazyHeap<Reading>((reading) => (reading.state === 'left' ? this.prospect(reading) : 0));
  /** Both are stacks. The owed are asked first; the spare, while the records offer no word. */
  private readonly owed: Choice[];
  private readonly spare: Choice[];
  private readonly gaps: Gap[] = [];
  private failures = 0;

  constructor(
    private readonly job: KeywordJob,
    known?: KeywordKnowledge,
  ) {
    this.box = new Box(job, known);
    this.miner = new Miner(this.box);
    const paid = paidChoices(job, known);
    this.progress = new Progress(this.box, paid.length > 0 ? known?.missed : undefined);
    const everywhere = (words: readonly string[], reason: Choice['reason']) =>
      words.flatMap((word) => job.scopes.map((_, scope): Choice => ({ words: [word], scope, reason })));
    this.owed = [...everywhere(job.seeds, 'seed'), ...paid].reverse();
    this.spare = everywhere(openingWords(job), 'opening').reverse();
  }

  /** Takes in records that another query brought. With that `query`, they count towards their scope's total. */
  absorb(records: readonly FoundRecord[], query: Query = {}): void {
    const scope = this.job.scopes.findIndex((each) => Object.entries(each.query).every(([k, v]) => query[k] === v));
    for (const record of records) this.box.sample.add(record, scope < 0 ? NO_SCOPE : scope, NO_FINDER);
  }

  next(): Ask | undefined {
    const owed = this.unasked(this.owed);
    if (owed) return this.start(owed);
    if (this.progress.isEnough() || this.failures >= MOST_FAILURES) return undefined;
    const probe = this.box.syntax.probe();
    if (probe && this.isNew(probe)) return this.start(probe);
    if (probe) this.box.syntax.noteProbe([]);
    const [offer, left] = [this.miner.best(), this.left.best()];
    if (left && left.score >= (offer?.score ?? 0)) {
      left.item.state = 'open';
      return { kind: 'search', query: left.item.query, fromPage: left.item.pages + 1 };
    }
    // A probe may have asked the very words.
    if (offer && !this.isNew(offer.choice)) {
      this.box.asked.add(offer.choice);
      return this.next();
    }
    const choice = offer ? this.miner.widened(offer) : this.unasked(this.spare);
    return choice && this.start(choice);
  }

  observe(ask: Ask, answer: Answer): boolean {
    const reading = this.readings.get(queryKey(ask.query));
    if (reading?.state !== 'open') return false;
    return answer.kind === 'page' ? this.read(reading, answer) : this.fail(reading, answer);
  }

  coverage(): Coverage {
    return this.progress.coverage();
  }

  findings(): Findings {
    const readings = [...this.readings.values()];
    const atGoal = this.progress.isEnough() && this.coverage().verdict !== 'complete';
    return {
      keywords: keywordFindings(readings),
      templates: templateFindings(readings),
      gaps: this.gaps,
      cap: this.box.limits.cap,
      pageSize: this.box.limits.pageSize,
      ended: readings.some(({ state }) => state === 'open') ? undefined : atGoal ? 'coverage' : 'finished',
    };
  }

  knowledge(): KeywordKnowledge {
    const { matching, syntax, limits } = this.box;
    const paid = paidQueries([...this.readings.values()], this.box);
    return { paid, ...matching.knowledge(), ...syntax.knowledge(), cap: limits.cap, missed: this.progress.missed() };
  }

  lookup(fields: Fields): Query | undefined {
    return lookupQuery(fields, this.box);
  }

  private unasked(choices: Choice[]): Choice | undefined {
    let choice = choices.pop();
    while (choice && (!this.isNew(choice) || (choice.reason !== 'seed' && this.box.isFull(choice.scope))))
      choice = choices.pop();
    return choice;
  }

  private isNew(choice: Choice): boolean {
    return !this.readings.has(queryKey(this.queryFor(choice)));
  }

  private queryFor(choice: Choice): Query {
    return { ...this.job.scopes[choice.scope]?.query, ...choice.narrowing, [this.job.box.name]: textOf(choice) };
  }

  private start(choice: Choice): Ask {
    const query = this.queryFor(choice);
    this.readings.set(queryKey(query), new Reading(this.readings.size, choice, query));
    if (choice.reason !== 'probe') this.box.asked.add(choice);
    return { kind: 'search', query, fromPage: 1 };
  }

  private prospect(reading: Reading): number {
    if (reading.state === 'left') reading.ahead = this.box.ahead(reading).length;
    return prospectOf(reading, this.box, this.miner.appraiser.expected(reading.choice));
  }

  /** Returns whether the next page is wanted. */
  private read(reading: Reading, page: ResultPage): boolean {
    const { box, miner } = this;
    const { choice } = reading;
    const before = box.sample.placed;
    this.failures = 0;
    box.read(reading, page);
    this.progress.notePage(choice, page.records.length, box.sample.placed - before);
    if (page.number === 1) miner.appraiser.calibrate(reading);
    if (reading.state === 'refused') miner.forget(choice);
    if (reading.state === 'open' && choice.reason !== 'seed') this.reconsider(reading);
    const cut = reading.state === 'cut' || (reading.state === 'left' && box.limits.willBeCut(reading));
    if (cut && choice.or === undefined && choice.reason !== 'probe') miner.noteCut(reading);
    return reading.state === 'open';
  }

  /** Closes an answer whose further pages hold nothing new, or less than another query should. */
  private reconsider(reading: Reading): void {
    if (hiddenIn(reading, this.box) === 0) this.box.complete(reading, this.box.ahead(reading));
    else if (reading.choice.reason !== 'paid' && this.prospect(reading) < PATIENCE * (this.miner.best()?.score ?? 0)) {
      reading.state = 'left';
      this.left.offer(reading);
    }
  }

  private fail(reading: Reading, { kind, reason }: NoAnswer): false {
    const { choice, query } = reading;
    reading.state = kind;
    if (choice.reason === 'probe') this.box.syntax.noteProbe([]);
    else if (kind === 'refused' && reading.pages === 0) {
      this.box.noteRefused(reading);
      this.progress.notePage(choice, 0, 0);
      if (choice.or !== undefined) this.miner.forget(choice);
    } else {
      this.failures++;
      this.gaps.push({ query, outcome: kind, reason, hidden: hiddenIn(reading, this.box) ?? null });
    }
    return false;
  }
}
