import type { Unseen } from '../discovery/slice.js';
import type { Fields, FoundRecord } from '../extract/answer.js';
import { queryKey } from '../forms/model.js';
import { runsOf } from '../text/words.js';
import { type WordChoice, type MiningJob, queryOf, type WordTrial } from './choice.js';
import type { KeywordKnowledge } from './knowledge.js';
import { type Holder, Matching } from './matching.js';
import { paidChoices, paidQueries } from './paid.js';
import { Ranking } from './ranking.js';
import { NO_SCOPE, Sample } from './sample.js';
import { SizeEstimate } from './size.js';
import { Syntax } from './syntax.js';
import { passagesOf } from './terms.js';

/** Chooses words for a keyword box from the records that it has returned, and learns how the box treats them. */
export class Miner {
  private readonly sample: Sample;
  private readonly matching: Matching;
  private readonly syntax: Syntax;
  private readonly ranking: Ranking;
  private readonly size: SizeEstimate;
  /** The user's seeds and the words that paid before, the next one last. They are asked first. */
  private readonly required: WordChoice[];
  /** The same for the words that are asked only while no word has been mined. */
  private readonly fallback: WordChoice[];

  constructor(
    private readonly job: MiningJob,
    known?: KeywordKnowledge,
  ) {
    this.sample = new Sample(job);
    this.matching = new Matching(job.box, this.sample.index.fields, known);
    this.syntax = new Syntax(this.sample, this.matching, known);
    this.ranking = new Ranking(job, this.sample, this.matching, this.syntax);
    const paid = paidChoices(job, known);
    this.size = new SizeEstimate(this.sample, job.coverage, paid.length > 0 ? known?.missed : undefined);
    const everywhere = (words: readonly string[], reason: WordChoice['reason']): WordChoice[] =>
      words.flatMap((word) => job.scopes.map((_, scope) => ({ words: [word], scope, reason })));
    this.required = [...everywhere(job.seeds, 'seed'), ...paid].reverse();
    this.fallback = everywhere(job.openingWords, 'opening').reverse();
    this.reindex();
  }

  /** Takes in records that another query brought. */
  absorb(records: readonly FoundRecord[], scope = NO_SCOPE): void {
    for (const record of records) this.sample.add(record, scope, -1);
  }

  /** What is asked whatever the goal. */
  nextRequired(): WordChoice | undefined {
    return this.unasked(this.required);
  }

  next(): WordChoice | undefined {
    const probe = this.syntax.probe((choice) => this.ranking.isAsked(choice));
    return probe ?? this.ranking.best() ?? this.unasked(this.fallback);
  }

  begin(choice: WordChoice): WordTrial {
    const { trials } = this.ranking;
    const trial = {
      number: trials.size,
      choice,
      query: queryOf(choice, this.job),
      records: new Set<number>(),
      pages: 0,
      newRecords: 0,
    };
    trials.set(queryKey(trial.query), trial);
    this.ranking.noteAsked(trial);
    return trial;
  }

  /** Returns how many of the page's records are new. */
  notePage(trial: WordTrial, records: readonly FoundRecord[]): number {
    const { sample, syntax, ranking } = this;
    const { choice } = trial;
    const word = soleWord(choice);
    const before = sample.placed;
    const unexplained: FoundRecord[] = [];
    for (const found of records) {
      const placed = sample.placed;
      const record = sample.add(found, choice.scope, trial.number);
      if (!trial.records.has(record)) sample.noteShown(record);
      trial.records.add(record);
      const showsWord = word === undefined || sample.index.fieldsWith(record, sample.index.termFor(word)) !== 0;
      if (!showsWord) unexplained.push(found);
      if (word === undefined || sample.placed > placed) continue;
      ranking.visible.known++;
      ranking.visible.showing += Number(showsWord);
    }
    const fresh = sample.placed - before;
    trial.newRecords += fresh;
    this.size.notePage(choice, records.length, fresh);
    if (trial.pages++ === 0 && choice.reason === 'probe') syntax.noteProbe(records);
    else if (trial.pages === 1 && word !== undefined) {
      this.matching.noteTaken(word);
      this.matching.noteHolders(this.holders(trial).filter(({ returned }) => returned));
      syntax.noteAnswer(word, unexplained);
    }
    this.reindex();
    return fresh;
  }

  /** How many known records a query should match, and has not returned. */
  knownAhead(trial: WordTrial): number {
    return this.ahead(trial).length;
  }

  /** An answer is also `whole` if it was left because the rest of it is known. */
  end(trial: WordTrial, ending: 'whole' | 'cut' | 'refused' | 'failed', unread: boolean): void {
    const { matching, ranking, sample } = this;
    const { choice, records } = trial;
    const word = soleWord(choice);
    const ahead = this.ahead(trial);
    if (trial.pages === 0) this.size.notePage(choice, 0, 0);
    if (choice.reason === 'probe') {
      if (trial.pages === 0) this.syntax.noteProbe([]);
      return;
    }
    if (ending === 'failed') return;
    // Of several alternatives the site may ignore some. Any other query it ignores as a whole.
    const lacksMost = ahead.length > records.size && (choice.or !== undefined || records.size === 0);
    const ignored = ending === 'refused' || (ending === 'whole' && !unread && lacksMost);
    if (ignored && word !== undefined) matching.noteIgnored(word, ending === 'refused');
    if (ignored && choice.or !== undefined) {
      this.syntax.noteTooManyWords();
      ranking.forget(trial);
    }
    const known = records.size - trial.newRecords;
    ranking.noteOutcome(trial, ending === 'cut' ? (known + 1) / (known + ahead.length + 1) : 1, ending === 'cut');
    if (ignored || ending === 'cut') return;
    trial.whole = true;
    for (const record of unread ? ahead : []) {
      records.add(record);
      sample.noteShown(record);
    }
    // Only a whole answer says anything by what it lacks.
    if (word !== undefined) matching.noteHolders(this.holders(trial));
    for (const record of records) sample.inWholeAnswers.add(record);
  }

  /** Whether the goal is reached, or nothing new comes. `missing` is given where the site has counted its records. */
  isEnough(missing: number | undefined): boolean {
    return this.size.isEnough(missing);
  }

  unseen(): Unseen | undefined {
    return this.size.unseen();
  }

  /** The word that is surest to find a record with these fields, and few others. */
  rarestWord(fields: Fields): string | undefined {
    const { matching } = this;
    const { index } = this.sample;
    // Sites split numbers and codes in ways of their own.
    const rank = (word: string): number => (/\d/.test(word) ? this.sample.size : 0) + index.frequencyOf(word);
    return passagesOf(fields)
      .filter(({ field }) => index.fields.includes(field) && matching.reach(1 << index.fields.indexOf(field)) === 1)
      .flatMap(({ terms }) => terms.filter((term) => matching.isSafe(term)))
      .sort((a, b) => rank(a) - rank(b))[0];
  }

  knowledge(): KeywordKnowledge {
    const unseen = this.unseen()?.estimate;
    const missed = unseen === undefined ? undefined : Number((unseen / (unseen + this.sample.size)).toFixed(4));
    const paid = paidQueries([...this.ranking.trials.values()], this.job);
    return { paid, ...this.matching.knowledge(), ...this.syntax.knowledge(), missed };
  }

  private unasked(choices: WordChoice[]): WordChoice | undefined {
    const isSpent = (choice: WordChoice): boolean =>
      this.ranking.isAsked(choice) || (choice.reason !== 'seed' && this.job.isFull(choice.scope));
    let choice = choices.pop();
    while (choice && isSpent(choice)) choice = choices.pop();
    return choice;
  }

  private ahead(trial: WordTrial): number[] {
    return this.holders(trial).flatMap(({ record, fields, returned }) =>
      !returned && fields & this.matching.searched ? record : [],
    );
  }

  private holders({ choice, records }: WordTrial): Holder[] {
    const holders: Holder[] = [];
    this.sample.forEachHolder(choice, (record, fields) => {
      if (this.sample.scopes.get(record) === choice.scope)
        holders.push({ record, fields, returned: records.has(record) });
    });
    return holders;
  }

  private reindex(): void {
    const { sample, syntax } = this;
    if (sample.index.match !== syntax.match) sample.index = sample.index.rebuilt(syntax.match, this.matching.minLength);
  }
}

/** The word of a query that asks for just one, and so shows how the site treats it. */
function soleWord({ words, narrowing, reason }: WordChoice): string | undefined {
  const runs = runsOf(words.join(' '));
  return runs.length === 1 && !narrowing && reason !== 'probe' ? runs[0] : undefined;
}
