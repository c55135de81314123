import { sum } from '../../collections.js';
import type { Fields, FoundRecord } from '../../extract/answer.js';
import type { Query } from '../../forms/model.js';
import type { WordChoice } from '../../keywords/choice.js';
import type { KeywordKnowledge } from '../../keywords/knowledge.js';
import { Miner } from '../../keywords/miner.js';
import { openingWords } from '../../keywords/opening.js';
import { looksLikePrefix, openOption } from '../looks.js';
import type { Results } from '../results.js';
import { type Assessment, type Slice, UNBOUNDED, unanswered, unchecked, unproven } from '../slice.js';
import type { Task } from '../tasks.js';
import { TUNING } from '../tuning.js';
import { endingOf, isDone, lacking } from '../verdict.js';
import { allHold, Box, commonWords, lower, start, WILDCARDS } from './box.js';
import type { Harvester, Part } from './dimension.js';
import { List } from './list.js';

const { trialWords, idlePages, barrenPages } = TUNING.keyword;

const pagesWithRecords = (answers: readonly Results[]): number =>
  sum(answers, ({ pages, rows }) => (rows > 0 ? pages : 0));

/** A box that finds words. It takes the slices that nothing else can open, and mines words for all of them at once. */
export class Keyword extends Box {
  /** The answers to its words. */
  readonly answers: Results[] = [];
  /** Whether it stopped at its goal, with words still unasked. */
  stoppedAtGoal = false;
  private readonly waiting: Slice[] = [];
  private readonly gaps = [
    unchecked(`words in ${this.context.labelOf(this.name)} cannot be shown to reach every record`),
  ];
  private readonly cutWords: Slice[] = [];
  private scopes: Slice[] = [];
  private miner: Miner | undefined;
  private failuresInARow = 0;

  override guesses(): Query[] {
    const words = this.openingWords();
    const stubs = (length: number, count: number): string[] =>
      [
        ...new Set([...words, 'an'].map((word) => start(lower(word), Math.max(length, this.input.minLength ?? 1)))),
      ].slice(0, count);
    const starts = [...stubs(1, 1), ...stubs(2, 2)];
    const early = looksLikePrefix(this.input) ? [...stubs(1, 3), ...starts] : [...words.slice(0, 3), ...starts];
    const texts = new Set([...early, ...WILDCARDS, ...stubs(2, 8), ...stubs(3, 3), ...words]);
    return [...texts].map((text) => ({ [this.name]: text }));
  }

  override *widest(slice: Slice): Task<Query | undefined> {
    const { context, name } = this;
    const remembered = context.roles.get(name);
    yield* this.test(slice);
    for (const wildcard of remembered ? WILDCARDS.filter((each) => each === remembered.value) : WILDCARDS) {
      const answer = yield* context.client.peek({ ...slice.query, [name]: wildcard });
      const { rows, total = Infinity, ended, sample } = answer;
      const lacks = total < (slice.results?.total ?? 0) || (ended && rows < slice.sample.length);
      if (rows === 0 || lacks || allHold(sample, wildcard)) continue;
      context.learn(name, { value: wildcard });
      return { [name]: wildcard };
    }
    return undefined;
  }

  override *parts(slice: Slice): Task<Part[]> {
    yield* this.test(slice);
    const words = this.context.roleOf(this.name) === 'keywords' ? commonWords(slice.sample) : [];
    return words.slice(0, trialWords).map(([word, share]) => ({ values: { [this.name]: word }, share }));
  }

  /** A blank box may show only a selection. */
  override likelyGaps({ bound }: Slice): Query[] {
    const idle = bound.includes(this.name) || this.context.roleOf(this.name) === 'nothing' || this.miner;
    const [word] = (idle ? undefined : commonWords(this.context.client.seen.sample)[0]) ?? [];
    return word === undefined ? [] : [{ [this.name]: word }];
  }

  override pinpoint(fields: Fields): Query | undefined {
    const word = this.miner?.rarestWord(fields);
    return word === undefined ? undefined : { [this.name]: word };
  }

  override *lastResort(slice: Slice, sample: Slice): Task<boolean> {
    if (slice.bound.includes(this.name)) return false;
    yield* this.test(sample);
    if (this.context.roleOf(this.name) !== 'keywords') return false;
    slice.splits.push({ by: this.name, parts: [], exhaustive: false, assess: () => this.assess(slice) });
    this.waiting.push(slice);
    return true;
  }

  override *finish(harvester: Harvester): Task {
    const { context } = this;
    // What seemed to be a cap may since have proved to be none.
    this.scopes = this.waiting.filter((slice) => endingOf(slice, context) !== 'whole' && !isDone(slice, context));
    if (this.scopes.length === 0 || this.miner) return;
    const miner = (this.miner = this.newMiner(harvester));
    const { sample, sampleQueries } = context.client.seen;
    for (const [scope, slice] of this.scopes.entries()) miner.absorb(slice.sample, scope);
    for (const [i, record] of sample.entries()) {
      const within = (slice: Slice) =>
        Object.entries(this.scopeOf(slice)).every(([k, v]) => sampleQueries[i]?.[k] === v);
      const scope = this.scopes.findIndex(within);
      miner.absorb([record], scope < 0 ? undefined : scope);
    }
    yield {
      start: () => {
        const choice = miner.nextRequired() ?? (this.isEnough(miner) ? undefined : miner.next());
        return choice && this.mine(miner, choice);
      },
    };
    this.stoppedAtGoal = miner.isEnough(this.missing());
    // Where the words have run out, other inputs may still open those that were cut.
    for (const word of this.stoppedAtGoal ? [] : this.cutWords) {
      const before = context.client.seen.size;
      yield* harvester.cover(word);
      if (context.client.seen.size === before) break;
    }
  }

  knowledge(): KeywordKnowledge | undefined {
    return this.miner?.knowledge();
  }

  private newMiner({ dimensions }: Harvester): Miner {
    const { context, scopes } = this;
    const lists = dimensions
      .filter((each) => each instanceof List)
      .filter((list) => list.maySelect && openOption(list.input));
    const job = {
      ...context.settings,
      box: this.input,
      scopes: scopes.map((slice) => this.scopeOf(slice)),
      limits: context.limits,
      seeds: this.seeds,
      openingWords: this.openingWords(),
      isFull: (scope: number) => isDone(scopes[scope], context),
      listValuesOf: (fields: Fields) => lists.reduce<Query>((all, list) => ({ ...all, ...list.valueIn(fields) }), {}),
    };
    return new Miner(job, context.known.keywords);
  }

  private *mine(miner: Miner, choice: WordChoice): Task {
    const { client, limits } = this.context;
    const trial = miner.begin(choice);
    const earlier = client.resultsOf(trial.query);
    const part = this.scopes[choice.scope]?.narrow(this.name, trial.query);
    let idle = 0;
    const take = (records: readonly FoundRecord[]): void => {
      idle = miner.notePage(trial, records) > 0 ? 0 : idle + 1;
    };
    if (earlier?.rows) take(earlier.sample);
    const results = yield* client.read(trial.query, (read, page) => {
      if (page?.records.length) take(page.records);
      if (choice.reason) return choice.reason === 'probe';
      // Its total may show that the pages to come hold only known records.
      return idle >= idlePages || (!read.ended && limits.trustedTotal(read) === read.rows + miner.knownAhead(trial));
    });
    if (results.empty && miner.knownAhead(trial) > 0) yield* client.retry(results);
    if (results.rows > 0 && trial.pages === 0) take(results.sample);
    if (!earlier) {
      this.answers.push(results);
      // The miner has its records by now, and thousands of samples would fill the memory.
      results.sample = [];
    }

    // A short answer may be the longest so far by chance, but hardly a round one twice, or one that lacks records.
    const suspect = limits.endingOf(results) === 'doubtful' && limits.looksLikeCap(results.rows);
    if (suspect && (limits.suspected || miner.knownAhead(trial) > 2)) limits.cap = results.rows;
    const cut = results.ended ? limits.endingOf(results) === 'cut' : limits.showsCut(results) || idle >= idlePages;
    const { failure, lost } = results;
    miner.end(trial, failure ? (lost ? 'failed' : 'refused') : cut ? 'cut' : 'whole', !results.ended);
    this.failuresInARow = lost ? this.failuresInARow + 1 : 0;
    if (failure && lost && choice.reason !== 'probe') this.gaps.push(unanswered(trial.query, failure));
    if (cut && part && !failure) this.cutWords.push(part);
    part?.parent?.addFromPart(results.keys.keys());
  }

  private isEnough(miner: Miner): boolean {
    const { answers, context } = this;
    const missing = this.missing();
    // Where answers overlap or are padded, a slice looks cut though other slices have returned all of its records.
    const barren =
      missing === undefined &&
      this.scopes.every(({ results }) => results) &&
      !answers.some(({ newRecords }) => newRecords > 0) &&
      pagesWithRecords(answers) >= barrenPages;
    const down = context.client.halted !== undefined || this.failuresInARow >= TUNING.failures.inARow;
    return barren || down || this.restsAtTotal() || miner.isEnough(missing);
  }

  /** A round total proves nothing, but the words are spent once the records reach it and then stay there. */
  private restsAtTotal(): boolean {
    const { limits } = this.context;
    const isAtTotal = ({ results, found }: Slice): boolean =>
      limits.statedTotal(results) === found && found > (limits.cap ?? Infinity);
    if (!this.scopes.every(isAtTotal)) return false;
    const sinceNews = this.answers.slice(this.answers.findLastIndex(({ newRecords }) => newRecords > 0) + 1);
    return pagesWithRecords(sinceNews) >= barrenPages;
  }

  /** The records that the scopes lack, if the site has counted them all. */
  private missing(): number | undefined {
    const each = this.scopes.map((slice) => lacking(slice, this.context));
    return each.every((count) => count >= 0 && count < Infinity) ? sum(each, (count) => count) : undefined;
  }

  /** The estimate is for all scopes together. Each bears a part of it by its size. */
  private assess(slice: Slice): Assessment {
    const { low, estimate, high } = this.miner?.unseen() ?? UNBOUNDED;
    const part = (slice.found + 1) / sum(this.scopes, ({ found }) => found + 1);
    const unseen = { low: low * part, estimate: estimate * part, high: high * part };
    return { ...unproven(unseen, this.gaps), mined: true };
  }

  /** A wildcard in the box makes way for the words. */
  private scopeOf({ query }: Slice): Query {
    const { [this.name]: _, ...rest } = query;
    return rest;
  }

  private openingWords(): string[] {
    const { form, settings } = this.context;
    return openingWords(this.input, this.seeds, form.text, settings.fallbackWords);
  }
}
