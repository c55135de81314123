import { runsOf } from '../text/words.js';
import type { FoundRecord, ResultPage } from '../extract/answer.js';
import { Asked } from './asked.js';
import { forEachHolder, holds } from './holders.js';
import type { KeywordJob } from './job.js';
import type { KeywordKnowledge } from './knowledge.js';
import { Limits } from './limits.js';
import { Lists } from './lists.js';
import { type Holder, Matching } from './matching.js';
import { Rate } from './rate.js';
import type { Reading } from './reading.js';
import { Sample } from './sample.js';
import { Syntax } from './syntax.js';

/** All that a box's answers have shown: the records, and how the site matches and limits them. */
export class Box {
  readonly sample: Sample;
  readonly limits: Limits;
  readonly matching: Matching;
  readonly syntax: Syntax;
  readonly lists: Lists;
  readonly asked: Asked;
  /** Of the known records that answers return, the share that shows the words. Snippets and hidden fields lower it. */
  readonly visibility = new Rate(0.99, 5);

  constructor(
    readonly job: KeywordJob,
    known?: KeywordKnowledge,
  ) {
    this.sample = new Sample(job.lists);
    this.asked = new Asked(this.sample);
    this.limits = new Limits(job.cap ?? known?.cap);
    this.matching = new Matching(job.box, this.sample.index.fields, known);
    this.syntax = new Syntax(this.sample, this.matching, known);
    this.lists = new Lists(job.lists);
    this.reindex();
  }

  /** Takes in a page and, if it is the last, settles how the reading ended. */
  read(reading: Reading, page: ResultPage): void {
    this.take(reading, page);
    this.limits.notePage(reading, page);
    const isLast = !page.more || page.records.length === 0;
    if (reading.choice.reason === 'probe') {
      this.syntax.noteProbe(page.records);
      reading.state = 'left';
    } else if (isLast) this.end(reading);
    else if (page.number === 1) this.learn(reading, false);
    const word = soleWord(reading);
    if (word !== undefined && page.number === 1 && page.records.length > 0) {
      this.matching.noteTaken(word);
      this.syntax.noteAnswer(word, this.unexplained(reading, page));
    }
    this.reindex();
    if (page.number > 1) return;
    reading.ahead = this.ahead(reading).length;
    this.lists.noteFirstPage(reading);
  }

  /** The site would not answer a reading. */
  noteRefused(reading: Reading): void {
    const word = soleWord(reading);
    if (word !== undefined) this.matching.noteIgnored(word, true);
    else if (reading.choice.or !== undefined) this.syntax.noteTooManyWords();
  }

  /** The known records that a reading should return and has not. */
  ahead(reading: Reading): number[] {
    return this.holders(reading)
      .filter(({ fields, returned }) => !returned && fields & this.matching.searched)
      .map(({ record }) => record);
  }

  /** Closes a reading that showed, or is known to match, no more than these records. */
  complete(reading: Reading, unread: readonly number[] = []): void {
    for (const record of unread) {
      reading.records.add(record);
      this.sample.sight(record);
    }
    for (const record of reading.records) this.sample.catch(record);
    this.asked.noteWhole(reading.choice);
    reading.state = reading.rows > 0 ? 'complete' : 'empty';
  }

  openScopes(): number[] {
    return this.job.scopes.map((_, scope) => scope).filter((scope) => !this.isFull(scope));
  }

  isFull(scope: number): boolean {
    return this.sample.sizeOf(scope) === this.job.scopes[scope]?.total;
  }

  private take(reading: Reading, page: ResultPage): void {
    const { sample } = this;
    const before = sample.placed;
    let [known, showing] = [0, 0];
    for (const found of page.records) {
      const placed = sample.placed;
      const record = sample.add(found, reading.choice.scope, reading.number);
      if (reading.records.has(record)) continue;
      reading.records.add(record);
      sample.sight(record);
      if (sample.placed > placed) continue;
      known++;
      if (holds(sample, record, reading.choice)) showing++;
    }
    if (known > 0 && soleWord(reading) !== undefined) this.visibility.add(showing, known);
    reading.ahead = Math.max(0, reading.ahead - showing);
    reading.note(page, sample.placed - before);
  }

  private end(reading: Reading): void {
    const absent = this.ahead(reading).length;
    const cut = this.limits.noteEnd(reading, absent);
    const word = soleWord(reading);
    if (word !== undefined && reading.rows === 0 && absent > 0) this.matching.noteIgnored(word, false);
    else this.learn(reading, !cut);
    if (cut) reading.state = 'cut';
    else if (reading.choice.or !== undefined && absent > reading.rows) {
      this.syntax.noteTooManyWords();
      reading.state = 'refused';
    } else this.complete(reading);
  }

  /** Only a whole answer says anything by what it lacks. */
  private learn(reading: Reading, isWhole: boolean): void {
    if (soleWord(reading) === undefined) return;
    this.matching.noteHolders(this.holders(reading).filter(({ returned }) => returned || isWhole));
  }

  private holders({ choice, records }: Reading): Holder[] {
    const holders: Holder[] = [];
    forEachHolder(this.sample, choice, (record, fields) => {
      if (this.sample.scopeOf(record) === choice.scope) holders.push({ record, fields, returned: records.has(record) });
    });
    return holders;
  }

  /** The records of a first page that do not show the word. */
  private unexplained({ records, choice }: Reading, page: ResultPage): FoundRecord[] {
    const numbers = [...records];
    return page.records.filter((_, row) => !holds(this.sample, numbers[row] ?? 0, choice));
  }

  private reindex(): void {
    const { sample, syntax } = this;
    if (sample.index.match === syntax.match) return;
    sample.index = sample.index.rebuilt(syntax.match, this.matching.minLength);
    this.asked.renumber();
  }
}

/** The word of a reading that asks for just one, and so shows how the site treats it. */
function soleWord({ choice: { words, narrowing, reason } }: Reading): string | undefined {
  const runs = runsOf(words.join(' '));
  return runs.length === 1 && !narrowing && reason !== 'probe' ? runs[0] : undefined;
}
