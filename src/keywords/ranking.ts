import { queryKey } from '../forms/model.js';
import { NumberArray } from '../frontier/number-array.js';
import { type WordChoice, isSplit, type MiningJob, type ForecastKind, queryOf, type WordTrial } from './choice.js';
import { Forecaster } from './forecast.js';
import { LazyHeap } from './heap.js';
import type { Matching } from './matching.js';
import type { Sample } from './sample.js';
import type { Syntax } from './syntax.js';
import { MINING } from './tuning.js';

const { ranking, joining, splits } = MINING;

/** A choice, with the records that it should match and the new ones that it should bring for each request. */
interface Offer {
  readonly choice: WordChoice;
  readonly matches: number;
  readonly score: number;
}

/** Keeps every unasked word and split in order of the unseen records that it promises for each request. */
export class Ranking {
  /** The known records that answers returned, and those of them that show the word. Snippets and hidden fields lower it. */
  readonly visible = { showing: 5, known: 5 };
  /** By `queryKey`. */
  readonly trials = new Map<string, WordTrial>();
  private readonly scopesAsked = new Map<number, Set<number>>();
  private readonly forecaster: Forecaster;
  /** A number is a term, to be asked alone. */
  private readonly heap = new LazyHeap<number | WordChoice>((item) => this.rate(item)?.score ?? 0);
  private readonly cut: WordChoice[] = [];
  private readonly ratedAt = new NumberArray();
  /** New records found and forecast, the latest counting most. */
  private readonly outcomes = {
    word: { found: 1, forecast: 1 },
    wide: { found: 1, forecast: 1 },
    split: { found: 1, forecast: 1 },
  };
  /** Their ratios as of the last review, since a heap cannot follow scores that all move at every step. */
  private levels: Record<ForecastKind, number> = { word: 1, wide: 1, split: 1 };
  private reviewed = { queries: 0, records: 0, rules: '' };

  constructor(
    private readonly job: MiningJob,
    private readonly sample: Sample,
    private readonly matching: Matching,
    private readonly syntax: Syntax,
  ) {
    this.forecaster = new Forecaster(sample, matching);
  }

  isAsked(choice: WordChoice): boolean {
    return this.trials.has(queryKey(queryOf(choice, this.job)));
  }

  noteAsked({ choice }: WordTrial): void {
    for (const word of isSplit(choice) ? [] : choice.words) {
      const term = this.sample.index.termFor(word);
      this.scopesAsked.set(term, (this.scopesAsked.get(term) ?? new Set<number>()).add(choice.scope));
    }
  }

  /** Makes the words of a query that the site would not take available again. */
  forget(trial: WordTrial): void {
    this.trials.delete(queryKey(trial.query));
    this.reviewed.rules = '';
  }

  /** Holds a forecast against its answer. `shown` is the share of the known records that came before the answer ended. */
  noteOutcome({ choice, newRecords }: WordTrial, shown: number, cut: boolean): void {
    if (cut && choice.or === undefined) {
      this.cut.push(choice);
      this.queueSplits(choice);
    }
    if (!choice.forecast) return;
    const outcome = this.outcomes[choice.forecast.kind];
    const memory = ranking.memory[choice.forecast.kind];
    // The floor keeps a long run of zeros from reading as certainty.
    outcome.found = Math.max(outcome.found * memory + newRecords, 0.5);
    outcome.forecast = outcome.forecast * memory + choice.forecast.unseen * shown;
  }

  /** The best choice. Where the box takes alternatives, its word goes together with the next best. */
  best(): WordChoice | undefined {
    const { job, syntax, matching, heap } = this;
    this.update();
    const taken: (number | WordChoice)[] = [];
    const take = (scope?: number): Offer | undefined => {
      const item = heap.pop();
      if (item === undefined) return undefined;
      taken.push(item);
      return this.rate(item, scope);
    };
    const first = take();
    const { or } = syntax;
    const joins = ({ words, forecast }: WordChoice) =>
      forecast?.kind === 'word' && words.every((each) => matching.isSafe(each));
    let choice = first?.choice;
    let room =
      Math.min(joining.pages * job.limits.pageSize, joining.ofCap * (job.limits.cap ?? Infinity)) -
      (first?.matches ?? 0);
    for (let tries = 2 * syntax.mostWords; choice && or !== undefined && joins(choice) && tries > 0; tries--) {
      const offer = take(choice.scope);
      const words: string[] = [...new Set([...choice.words, ...(offer?.choice.words ?? [])])];
      if (!offer || !joins(offer.choice) || offer.matches > room || words.length === choice.words.length) continue;
      if (words.length > syntax.mostWords || words.join(or).length > (job.box.maxLength ?? joining.characters)) break;
      const unseen: number = (choice.forecast?.unseen ?? 0) + (offer.choice.forecast?.unseen ?? 0);
      choice = { words, or, scope: choice.scope, forecast: { unseen, kind: 'word' } };
      room -= offer.matches;
    }
    for (const item of taken) heap.offer(item);
    return choice;
  }

  private update(): void {
    const { sample, syntax, job, matching } = this;
    const { index } = sample;
    const queue = (term: number): void => {
      this.ratedAt.set(term, index.frequency(term));
      this.heap.offer(term);
    };
    const rules = [job.limits.cap, syntax.match, syntax.and, syntax.or, matching.searched].join();
    if (this.trials.size > this.reviewed.queries * ranking.review || rules !== this.reviewed.rules) {
      this.reviewed = { queries: this.trials.size, records: sample.size, rules };
      const levelOf = (kind: ForecastKind): number => this.outcomes[kind].found / this.outcomes[kind].forecast;
      this.levels = { word: levelOf('word'), wide: levelOf('wide'), split: levelOf('split') };
      this.forecaster.review();
      for (const stale of [this.heap, this.scopesAsked]) stale.clear();
      for (const trial of this.trials.values()) this.noteAsked(trial);
      index.words.forEach((_, term) => queue(term));
      for (const choice of this.cut) this.queueSplits(choice);
    }
    for (; this.reviewed.records < sample.size; this.reviewed.records++) {
      index.forEachTerm(this.reviewed.records, (term) => {
        if (index.frequency(term) >= this.ratedAt.get(term) * ranking.regrowth) queue(term);
      });
    }
  }

  /** A cut answer again, under each list value of its records, or with a word that is too common to ask alone. */
  private queueSplits(choice: WordChoice): void {
    const { sample, matching, job } = this;
    const { index } = sample;
    const { words, scope, narrowing } = choice;
    const partners = new Map<number, number>();
    const narrowings = new Map<string, WordChoice>();
    sample.forEachHolder(choice, (record) => {
      if (sample.scopes.get(record) !== scope) return;
      for (const [name, value] of Object.entries(sample.listValues[record] ?? {})) {
        const isFree = !narrowing?.[name] && job.scopes[scope]?.[name] !== value;
        if (isFree) narrowings.set(`${name} ${value}`, { words, scope, narrowing: { ...narrowing, [name]: value } });
      }
      if (!this.syntax.and || words.length >= splits.mostWords) return;
      const weight = sample.inWholeAnswers.has(record) ? splits.knownWeight : 1;
      index.forEachTerm(record, (term, fields) => {
        const isWide = fields & matching.searched && index.frequency(term) >= (job.limits.cap ?? 0) * splits.wideWord;
        if (isWide) partners.set(term, weight + (partners.get(term) ?? 0));
      });
    });
    const second = [...partners]
      .sort((a, b) => b[1] - a[1])
      .map(([term]) => index.words[term] ?? '')
      .filter((word) => matching.isSafe(word) && !words.includes(word));
    for (const word of second.slice(0, splits.partners))
      this.heap.offer({ words: [...words, word].sort(), scope, narrowing });
    for (const split of narrowings.values()) this.heap.offer(split);
  }

  private rate(item: number | WordChoice, only?: number): Offer | undefined {
    return typeof item === 'number' ? this.rateTerm(item, only) : this.rateSplit(item);
  }

  /** A term in the scope where it promises most. */
  private rateTerm(term: number, only?: number): Offer | undefined {
    const { sample, job } = this;
    const words = [sample.index.words[term] ?? ''];
    const asked = this.scopesAsked.get(term);
    const acceptance = asked?.size === job.scopes.length ? 0 : this.matching.acceptance(words.join());
    const forecast = acceptance > 0 ? this.forecaster.forecast({ words, scope: 0 }, asked) : undefined;
    let best: Offer | undefined;
    for (let scope = 0; forecast && scope < job.scopes.length; scope++) {
      if (asked?.has(scope) || scope !== (only ?? scope) || job.isFull(scope)) continue;
      const holders = forecast.byScope.get(scope) ?? 0;
      const general = sample.unseenShareOf(scope);
      const share = (holders + ranking.ownRecords * general) / (forecast.holders + ranking.ownRecords);
      const offer = this.offer({ words, scope }, acceptance * forecast.unseen * share, holders);
      if (offer.score > (best?.score ?? 0)) best = offer;
    }
    return best;
  }

  private rateSplit(choice: WordChoice): Offer | undefined {
    const { words, scope } = choice;
    // A split lies within the answer to each of its words.
    const isCovered = words.some(
      (word) => this.trials.get(queryKey(queryOf({ words: [word], scope }, this.job)))?.whole,
    );
    const forecast =
      isCovered || this.isAsked(choice) || this.job.isFull(scope) ? undefined : this.forecaster.forecast(choice);
    const holders = forecast?.byScope.get(scope) ?? 0;
    return forecast && this.offer(choice, (forecast.unseen * holders) / forecast.holders, holders);
  }

  private offer(choice: WordChoice, unseen: number, holders: number): Offer {
    const { job, syntax, levels, visible } = this;
    const { pageSize, cap = Infinity } = job.limits;
    const known = (holders * visible.known) / visible.showing;
    const kind = isSplit(choice) ? 'split' : known + unseen * levels.word > cap ? 'wide' : 'word';
    const fresh = unseen * levels[kind];
    const matches = known + fresh;
    // A word that goes with others into one query shares its pages. Alone, half of its last page is lost on average.
    const sharing = kind === 'word' && syntax.or !== undefined ? syntax.mostWords : 1;
    const pages = Math.max(1 / sharing, Math.min(matches / pageSize + 0.5 / sharing, Math.ceil(cap / pageSize)));
    // An answer over the cap shows its known records first.
    const shown = Math.min(1, cap / matches) ** (kind === 'split' ? ranking.capPowerOfSplit : 1);
    const score = (fresh * shown) / (pages + job.queryOverhead / sharing);
    const { words, scope, narrowing } = choice;
    return { choice: { words, scope, narrowing, forecast: { unseen, kind } }, matches, score };
  }
}
