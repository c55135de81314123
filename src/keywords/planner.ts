import type { Ask, Coverage, Gap, KeywordFinding, TemplateFinding } from '../discovery/plan.js';
import { type Query, queryKey } from '../forms/model.js';
import type { Answer, Fields, FoundRecord, NoAnswer, ResultPage } from '../results/answer.js';
import { cheapCover } from './cover.js';
import { LazyHeap } from './heap.js';
import type { KeywordJob } from './job.js';
import type { KeywordKnowledge } from './knowledge.js';
import { Limits } from './limits.js';
import { type Holder, Matching } from './matching.js';
import { Miner } from './miner.js';
import { openingWords } from './opening.js';
import { type Choice, Reading } from './reading.js';
import { NO_SCOPE, Sample } from './sample.js';
import { passagesOf } from './terms.js';

export const TUNE = { patience: 0.8, memory: 0.95 };

interface Findings {
  keywords: KeywordFinding[];
  templates: TemplateFinding[];
  gaps: Gap[];
  cap?: number;
  ended?: 'finished' | 'coverage';
}

/** Harvests through a keyword box, with words mined from the records that it has returned. */
export class KeywordPlanner {
  private readonly sample = new Sample();
  private readonly limits: Limits;
  private readonly matching: Matching;
  private readonly miner: Miner;
  private readonly readings = new Map<string, Reading>();
  private readonly left = new LazyHeap<Reading>((reading) => (reading.state === 'left' ? this.promise(reading) : 0));
  private readonly owed: Choice[];
  private readonly spare: Choice[];
  private readonly gaps: Gap[] = [];
  private readonly curve: number[] = [];
  private calibration = { found: 1, predicted: 1 };
  private open = 0;

  constructor(
    private readonly job: KeywordJob,
    known?: KeywordKnowledge,
  ) {
    this.limits = new Limits(job.cap ?? known?.cap);
    this.matching = new Matching(job.box, this.sample.index, known);
    this.miner = new Miner(job, this.sample, this.matching, this.limits);
    const everywhere = (word: string) => job.scopes.map((_, scope) => ({ word, scope }));
    this.owed = job.seeds.flatMap(everywhere).reverse();
    this.spare = openingWords(job).flatMap(everywhere).reverse();
  }

  /** Takes in records that another query brought. With that `query`, they count towards their scope's total. */
  absorb(records: readonly FoundRecord[], query: Query = {}): void {
    const scope = this.job.scopes.findIndex((each) => Object.entries(each.query).every(([k, v]) => query[k] === v));
    for (const record of records) this.sample.add(record, scope < 0 ? NO_SCOPE : scope, -1);
    this.miner.update();
  }

  next(): Ask | undefined {
    const owed = this.unasked(this.owed);
    if (owed) return this.start({ ...owed, owed: true });
    if (this.done()) return undefined;
    const [mined, left] = [this.miner.best(), this.left.best()];
    if (left && left.score >= this.worth(mined)) {
      left.item.state = 'open';
      this.open++;
      return { kind: 'search', query: left.item.query, fromPage: left.item.pages + 1 };
    }
    const choice = mined ?? this.unasked(this.spare);
    return choice && this.start(choice);
  }

  observe(ask: Ask, answer: Answer): boolean {
    const reading = this.readings.get(queryKey(ask.query));
    if (reading?.state !== 'open') return false;
    if (answer.kind === 'page') this.read(reading, answer);
    else this.fail(reading, answer);
    this.curve.push(this.sample.placed);
    const more = answer.kind === 'page' && this.isOpen(reading);
    if (!more) this.open--;
    return more;
  }

  coverage(): Coverage {
    const { size } = this.sample;
    if (size === this.job.total || this.job.scopes.every((_, scope) => this.miner.isFull(scope))) {
      return { verdict: 'complete', basis: 'total', estimate: size, low: size, high: size };
    }
    const [once, twice] = [this.sample.caught(1), this.sample.caught(2)];
    const unseen = (once * (once - 1)) / (2 * (twice + 1));
    if (size === 0 || unseen > size / 2)
      return { verdict: 'unknown', basis: 'none', estimate: null, low: null, high: null };
    const high = Math.ceil(size * 1.03 + 1.5 * unseen);
    return { verdict: 'estimated', basis: 'overlap', estimate: Math.round(size + unseen), low: size, high };
  }

  findings(): Findings {
    const readings = [...this.readings.values()];
    const keywords = readings
      .filter(({ newRecords }) => newRecords > 0)
      .map(({ choice, pages, newRecords }) => ({ word: choice.word, pages, newRecords }))
      .sort((a, b) => b.newRecords - a.newRecords);
    const ended = this.open > 0 ? undefined : this.done() ? 'coverage' : 'finished';
    return { keywords, templates: [], gaps: this.gaps, cap: this.limits.cap, ended };
  }

  knowledge(): KeywordKnowledge {
    const cover = cheapCover([...this.readings.values()], ({ records }) => this.limits.pagesFor(records.length));
    const paid = this.job.scopes.map(({ query }, scope) => ({
      within: query,
      words: cover.filter(({ choice }) => choice.scope === scope).map(({ choice }) => choice.word),
    }));
    return { paid, ...this.matching.knowledge(), cap: this.limits.cap };
  }

  lookup(fields: Fields): Query | undefined {
    const { index } = this.sample;
    const [scope, ...others] = this.job.scopes;
    const [word] = passagesOf(fields)
      .filter(
        ({ field }) => index.fields.includes(field) && this.matching.reach(1 << index.fields.indexOf(field)) === 1,
      )
      .flatMap(({ terms }) => terms)
      .filter((term) => this.matching.acceptance(term) === 1)
      .sort((a, b) => index.frequencyOf(a) - index.frequencyOf(b));
    return word && scope && others.length === 0 ? { ...scope.query, [this.job.box.name]: word } : undefined;
  }

  private isOpen(reading: Reading): boolean {
    return reading.state === 'open';
  }

  private done(): boolean {
    if (this.coverage().verdict === 'complete') return true;
    const window = Math.max(300, this.curve.length >> 2);
    const before = this.curve.at(-window);
    return this.job.coverage < 1 && before !== undefined && this.sample.placed - before <= this.sample.placed * 0.002;
  }

  private unasked(choices: Choice[]): Choice | undefined {
    let choice = choices.pop();
    while (choice && this.miner.wasAsked(choice)) choice = choices.pop();
    return choice;
  }

  private start(choice: Choice): Ask {
    const query = { ...this.job.scopes[choice.scope]?.query, [this.job.box.name]: choice.word };
    this.readings.set(queryKey(query), new Reading(this.readings.size, choice, query));
    this.miner.noteAsked(choice);
    this.open++;
    return { kind: 'search', query, fromPage: 1 };
  }

  private worth(mined: Choice | undefined): number {
    return ((mined?.score ?? 0) * this.calibration.found) / this.calibration.predicted;
  }

  private holders(reading: Reading): (Holder & { record: number })[] {
    const { index } = this.sample;
    const returned = new Set(reading.records);
    const holders: (Holder & { record: number })[] = [];
    index.forEachHolder(index.termFor(reading.choice.word.toLowerCase()), (record, fields) => {
      if (this.sample.scopeOf(record) === reading.choice.scope)
        holders.push({ record, fields, returned: returned.has(record) });
    });
    return holders;
  }

  private ahead(reading: Reading): number[] {
    return this.holders(reading)
      .filter(({ fields, returned }) => !returned && fields & this.matching.searched)
      .map(({ record }) => record);
  }

  private promise(reading: Reading): number {
    const total = this.limits.exactTotal(reading);
    const ahead = this.ahead(reading).length;
    if (total === undefined || total < reading.rows + ahead) return reading.recentYield + 0.5 / reading.pages;
    const unread = total - reading.rows;
    const expected = ((unread - ahead) / unread) * Math.min(unread, this.limits.pageSize);
    return Math.min(
      expected,
      (2 * expected + reading.recentYield * reading.pages) / (2 + reading.pages) + 0.5 * expected,
    );
  }

  private read(reading: Reading, page: ResultPage): void {
    const { sample, matching, limits } = this;
    const { word, scope, score, owed } = reading.choice;
    const before = sample.placed;
    const had = new Set(reading.records);
    for (const found of page.records) {
      const record = sample.add(found, scope, reading.number);
      if (had.has(record)) continue;
      reading.records.push(record);
      sample.catch(record);
    }
    reading.note(page, sample.placed - before);
    limits.notePage(reading, page);
    if (page.number === 1 && page.records.length > 0 && matching.noteTaken(word, page.records)) this.miner.review();
    if (page.number === 1 && score !== undefined) {
      const { found, predicted } = this.calibration;
      this.calibration = {
        found: found * TUNE.memory + reading.newRecords / (1 + this.job.queryOverhead),
        predicted: predicted * TUNE.memory + score,
      };
    }
    if (!page.more || page.records.length === 0) {
      const absent = this.ahead(reading).length;
      const cut = limits.noteEnd(reading, absent);
      reading.state = cut ? 'cut' : reading.rows > 0 ? 'complete' : 'empty';
      if (reading.rows === 0 && absent > 0) matching.noteIgnored(word, false);
      else matching.noteHolders(this.holders(reading).filter(({ returned }) => returned || !cut));
    } else if (page.number === 1) matching.noteHolders(this.holders(reading).filter(({ returned }) => returned));
    this.miner.update();
    if (reading.state !== 'open') return;
    const promise = this.promise(reading);
    if (promise === 0) {
      for (const record of this.ahead(reading)) {
        reading.records.push(record);
        sample.catch(record);
      }
      reading.state = 'complete';
    } else if (!owed && promise < TUNE.patience * this.worth(this.miner.best())) {
      reading.state = 'left';
      this.left.offer(reading);
    }
  }

  private fail(reading: Reading, { kind, reason }: NoAnswer): void {
    reading.state = kind;
    if (kind === 'refused') this.matching.noteIgnored(reading.choice.word, true);
    else this.gaps.push({ query: reading.query, outcome: kind, reason, hidden: null });
  }
}
