import type { Answer, FoundRecord, NoAnswer, ResultPage } from '../extract/answer.js';
import { type Option, type Query, queryKey } from '../forms/model.js';
import { keyOf } from './keys.js';
import type { Limits } from './limits.js';
import type { SearchAsk } from './plan.js';
import { Results } from './results.js';
import { Seen } from './seen.js';
import { Lock, type Task } from './tasks.js';
import { TUNING } from './tuning.js';

const { empties } = TUNING;
const QUIET: NoAnswer = { kind: 'failed', reason: 'the site stopped returning records, even those that it had shown' };

/** Is shown each page of an answer, and returns whether that is enough. */
export type Enough = (results: Results, page?: ResultPage) => boolean;

/** How far the site's "nothing found" can be believed. */
class Reliability {
  /** First pages that had records, and those that should have had some and came empty. */
  answers = 0;
  falseEmpties = 0;
  /** A query that is known to have records. */
  control: Results | undefined;

  /**
   * A harvest that proves nothing leaves its empty answers unchecked, so any number of them may have been false. Its
   * other answers then say nothing of how often that happens.
   */
  forgetAnswers(): void {
    this.answers = 0;
  }

  /** How often an empty answer must come again before chance is no explanation. */
  get confirmationsNeeded(): number {
    const chance = Math.min(0.5, (empties.weightOfFalse * this.falseEmpties + 1) / (this.answers + 2));
    return Math.min(empties.mostRepeats, Math.max(1, Math.ceil(Math.log(empties.risk) / Math.log(chance)) - 1));
  }
}

/** Sends the planner's queries, remembers their answers, and tells an empty slice from a site that has gone quiet. */
export class Client {
  readonly results = new Map<string, Results>();
  readonly seen = new Seen();
  /** What pages showed and could not be followed, each with the first query that showed it. */
  readonly unexplained = new Map<string, Query>();
  /** Probes that were taken to be empty. */
  readonly emptyProbes = new Set<Results>();
  /** The size of the whole collection, where the site shows it. */
  grandTotal: number | undefined;
  /** Why nothing more is sent. Every further query ends with this. */
  halted: NoAnswer | undefined;
  private readonly offers = new Map<string, { lock: Lock; answer?: readonly Option[] | NoAnswer }>();
  /** The answers that began last. */
  private recent: readonly Results[] = [];
  private readonly controlLock = new Lock();
  private blocksInARow = 0;
  private emptiesInARow = 0;

  constructor(
    private readonly limits: Limits,
    readonly reliability = new Reliability(),
  ) {}

  /** Reads on until it is `enough` or the answer ends. Pages that were read before are not asked for again. */
  *read(query: Query, enough: Enough = () => false): Task<Results> {
    const results = this.resultsOf(query) ?? new Results(query);
    this.results.set(queryKey(query), results);
    yield* results.lock.hold(this.readOn(results, enough));
    return results;
  }

  /** Reads the first page. */
  peek(query: Query): Task<Results> {
    return this.read(query, () => true);
  }

  /** Reads the first page of a query from which something is to be learned, so that a false empty would mislead. */
  *probe(query: Query): Task<Results> {
    const results = yield* this.peek(query);
    // Asking again may fill it.
    const isEmpty = (): boolean => results.empty;
    if (!isEmpty() || this.emptyProbes.has(results)) return results;
    this.emptyProbes.add(results);
    yield* results.lock.hold(this.retry(results));
    if (isEmpty() && (yield* this.awaitSite())) results.confirmations++;
    if (this.reliability.falseEmpties > 0) yield* this.confirm([results]);
    if (!isEmpty()) this.emptyProbes.delete(results);
    return results;
  }

  /** Reads an answer a second time, from its first page. */
  *reread(query: Query, enough: Enough): Task<Results> {
    const results = new Results(query);
    yield* this.send(results, enough, { repeat: 'again' });
    return results;
  }

  /** Asks again for an answer that may be stale. If another comes, that one is the query's answer from now on. */
  *renew(results: Results): Task {
    results.mayBeStale = false;
    const again = yield* this.reread(results.query, () => true);
    again.mayBeStale = false;
    if (again.rows > 0 ? !again.isLike(results) : again.empty) this.results.set(queryKey(results.query), again);
  }

  /** One later page, or undefined if it cannot be asked for by itself. Its records are not counted. */
  *pageOf(query: Query, number: number): Task<readonly FoundRecord[] | undefined> {
    let records: readonly FoundRecord[] | undefined;
    yield {
      ask: { kind: 'search', query, fromPage: number, skips: true },
      take(answer) {
        if (answer.kind === 'page') records = answer.records;
        return false;
      },
      cancelled: () => this.halted !== undefined,
    };
    return records;
  }

  resultsOf(query: Query): Results | undefined {
    return this.results.get(queryKey(query));
  }

  /** What a dependent list offers where the lists above it have these values. */
  *options(input: string, query: Query, repeat?: 'again'): Task<readonly Option[] | NoAnswer> {
    const key = [queryKey(query), input, repeat].join();
    const offer = this.offers.get(key) ?? { lock: new Lock() };
    this.offers.set(key, offer);
    const cancelled = (): boolean => this.halted !== undefined;
    function* ask(): Task {
      if (offer.answer) return;
      yield {
        ask: { kind: 'options', query, input, ...(repeat && { repeat }) },
        take: (answer) => {
          if (answer.kind !== 'page') offer.answer = answer.kind === 'options' ? answer.options : answer;
          return false;
        },
        cancelled,
      };
    }
    yield* offer.lock.hold(ask());
    return offer.answer ?? this.halted ?? [];
  }

  /** Asks once more for an answer that came empty. */
  *retry(results: Results, pause?: number): Task {
    if (!results.empty) return;
    [results.ended, results.pages] = [false, 0];
    yield* this.send(results, () => true, { repeat: 'again', pause });
    if (results.rows > 0) this.reliability.falseEmpties++;
  }

  isUnconfirmed(results: Results, most = Infinity): boolean {
    return results.empty && results.confirmations < Math.min(most, this.reliability.confirmationsNeeded);
  }

  /** Repeats empty answers until they have records or are believed. A repeat counts only between two controls. */
  *confirm(answers: readonly Results[], most = Infinity): Task {
    for (let round = 0; ; round++) {
      const doubted = answers.filter((results) => this.isUnconfirmed(results, most));
      if (doubted.length === 0) return;
      if (round > empties.mostRepeats) {
        doubted.forEach((results) => results.fail(QUIET));
        return;
      }
      if (this.emptiesInARow > 0) yield* this.awaitSite();
      const repeats = new Map<Results, number>();
      for (const results of doubted) {
        // Rounds differ in length, so that they cannot fall in step with a site that fails at regular intervals.
        const times = Math.min(2 + round, most, this.reliability.confirmationsNeeded - results.confirmations);
        for (let i = 0; i < times; i++) yield* results.lock.hold(this.retry(results));
        repeats.set(results, times);
      }
      if (!doubted.some(({ empty }) => empty) || !(yield* this.awaitSite())) continue;
      for (const [results, times] of repeats) results.confirmations += times;
    }
  }

  private *readOn(results: Results, enough: Enough): Task {
    if (results.ended || (results.pages > 0 && enough(results))) return;
    yield { until: () => !this.controlLock.taken };
    yield* this.send(results, enough);
    if (!results.empty) return;
    if (this.emptiesInARow >= empties.inARow) yield* this.awaitSite();
    if (this.reliability.falseEmpties > 0) yield* this.retry(results);
    if (results.rows > 0) yield* this.readOn(results, enough);
  }

  /** Sends the control query, with growing pauses, until it has records. Returns whether that was soon. */
  private awaitSite(): Task<boolean> {
    return this.controlLock.hold(this.sendControls());
  }

  private *sendControls(): Task<boolean> {
    const { reliability } = this;
    for (let pause = 0; reliability.control && !this.halted; pause++) {
      const answer = new Results(reliability.control.query);
      yield* this.send(answer, () => true, { repeat: 'control', pause });
      if (answer.rows > 0) return pause <= 1;
      if (pause === 0 && answer.empty) reliability.falseEmpties++;
      if (pause === empties.mostPauses) this.halted ??= answer.failure ?? QUIET;
    }
    return !this.halted;
  }

  private *send(results: Results, enough: Enough, how?: Pick<SearchAsk, 'repeat' | 'pause'>): Task {
    const cancelled = (): boolean => {
      if (this.halted) results.fail(this.halted);
      return this.halted !== undefined;
    };
    yield {
      ask: { kind: 'search', query: results.query, fromPage: results.pages + 1, ...how },
      take: (answer) => answer.kind !== 'options' && this.take(results, answer, enough),
      cancelled,
    };
  }

  private take(results: Results, answer: Answer, enough: Enough): boolean {
    this.blocksInARow = answer.kind === 'blocked' ? this.blocksInARow + 1 : 0;
    if (answer.kind !== 'page') {
      if (this.blocksInARow >= TUNING.failures.blocks) this.halted ??= answer;
      results.fail(answer);
      return false;
    }
    const keys = answer.records.map(({ id }) => keyOf(id));
    for (const [i, record] of answer.records.entries())
      if (this.seen.add(keys[i] ?? 0, record, results.query)) results.newRecords++;
    for (const sign of answer.unexplained ?? [])
      if (!this.unexplained.has(sign)) this.unexplained.set(sign, results.query);
    this.grandTotal = answer.grandTotal ?? this.grandTotal;
    results.note(answer, keys);
    this.limits.note(results, answer);
    this.emptiesInARow = results.empty ? this.emptiesInARow + 1 : 0;
    if (answer.number === 1 && keys.length > 0) {
      const { reliability, recent } = this;
      results.mayBeStale ??= recent.some(
        (other) => other.isLike(results) && queryKey(other.query) !== queryKey(results.query),
      );
      this.recent = [results, ...recent].slice(0, TUNING.recentAnswers);
      reliability.answers++;
      if (keys.length > (reliability.control?.firstPage.length ?? 0)) reliability.control = results;
    }
    return !enough(results, answer) && !results.ended;
  }
}
