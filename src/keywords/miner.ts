import { keyOf } from './asked.js';
import type { Box } from './box.js';
import { Column } from '../frontier/column.js';
import { LazyHeap } from './heap.js';
import { Appraiser, type Offer } from './offers.js';
import type { Choice, Reading } from './reading.js';
import { type Split, wordSplits } from './splits.js';

/** A term is rated again once its records have grown by this factor, which keeps rating linear in the sample. */
const REGROWTH = 1.1;
/** Everything is rated again once the queries have grown by this factor. */
const REVIEW = 1.25;
/** What a query of several alternatives may be expected to fill: pages, a share of the cap, and characters. */
const JOINED = { pages: 3, ofCap: 0.7, characters: 200 };

/** Keeps every unasked word and split in order of the unseen records that it promises for each request. */
export class Miner {
  readonly appraiser: Appraiser;
  private readonly words = new LazyHeap<number>((term) => this.rateTerm(term)?.score ?? 0);
  private readonly splits = new LazyHeap<Split>((split) => this.rateSplit(split)?.score ?? 0);
  private readonly cut = new Set<Reading>();
  private readonly queuedSplits = new Set<string>();
  private readonly ratedAt = new Column();
  private reviewed = { queries: 0, rules: '' };
  private records = 0;

  constructor(private readonly box: Box) {
    this.appraiser = new Appraiser(box);
  }

  best(): Offer | undefined {
    this.update();
    const [term, split] = [this.words.best(), this.splits.best()];
    return [term && this.rateTerm(term.item), split && this.rateSplit(split.item)]
      .flatMap((offer) => (offer ? this.appraiser.current(offer) : []))
      .sort((a, b) => b.score - a.score)[0];
  }

  /** An offer's word together with the next best, where the box takes alternatives. */
  widened({ choice, matches }: Offer): Choice {
    const { syntax, matching, limits, job } = this.box;
    const { or } = syntax;
    const joins = ({ words, forecast }: Choice) => forecast?.kind === 'word' && words.every((w) => matching.isSafe(w));
    if (or === undefined || !joins(choice)) return choice;
    const words = new Set(choice.words);
    let unseen = choice.forecast?.unseen ?? 0;
    let room = Math.min(JOINED.pages * limits.pageSize, JOINED.ofCap * (limits.cap ?? Infinity)) - matches;
    for (const term of this.words.leaders(2 * syntax.mostWords)) {
      const offer = this.rateTerm(term, choice.scope);
      const [word = ''] = offer?.choice.words ?? [];
      if (!offer || words.has(word) || !joins(offer.choice) || offer.matches > room) continue;
      const length = [...words, word].join(or).length;
      if (words.size >= syntax.mostWords || length > (job.box.maxLength ?? JOINED.characters)) break;
      words.add(word);
      unseen += offer.choice.forecast?.unseen ?? 0;
      room -= offer.matches;
    }
    return words.size > 1 ? { words: [...words], or, scope: choice.scope, forecast: { unseen, kind: 'word' } } : choice;
  }

  /** Makes a choice's words available again. */
  forget(choice: Choice): void {
    this.box.asked.delete(choice);
    this.review();
  }

  noteCut(reading: Reading): void {
    this.cut.add(reading);
    this.queueSplits(reading);
  }

  private update(): void {
    const { sample } = this.box;
    if (this.box.asked.size > this.reviewed.queries * REVIEW || this.reviewed.rules !== this.rules()) this.review();
    for (; this.records < sample.size; this.records++) {
      sample.index.forEachTerm(this.records, (term) => {
        if (sample.index.frequency(term) >= this.ratedAt.get(term) * REGROWTH) this.queue(term);
      });
    }
  }

  /** What every score depends on. */
  private rules(): string {
    const { limits, syntax, matching } = this.box;
    return [limits.cap, syntax.match, syntax.and, syntax.or, matching.searched].join();
  }

  /** Rates everything afresh, for what has been learned meanwhile. */
  private review(): void {
    const { sample } = this.box;
    this.reviewed = { queries: this.box.asked.size, rules: this.rules() };
    this.records = sample.size;
    this.appraiser.review();
    for (const stale of [this.words, this.splits, this.queuedSplits]) stale.clear();
    sample.index.words.forEach((_, term) => this.queue(term));
    for (const reading of this.cut) this.queueSplits(reading);
  }

  private queue(term: number): void {
    this.ratedAt.set(term, this.box.sample.index.frequency(term));
    this.words.offer(term);
  }

  private queueSplits(reading: Reading): void {
    const { sample, lists } = this.box;
    for (const split of [...lists.splits(sample, reading), ...wordSplits(reading, this.box)]) {
      const key = keyOf(split.choice);
      if (!this.queuedSplits.has(key)) this.splits.offer(split);
      this.queuedSplits.add(key);
    }
  }

  private rateTerm(term: number, only?: number): Offer | undefined {
    const askedIn = this.box.asked.scopesOf(term);
    const scopes = this.box.openScopes().filter((scope) => scope === (only ?? scope) && !askedIn?.has(scope));
    return this.appraiser.word(term, scopes);
  }

  private rateSplit(split: Split): Offer | undefined {
    const { choice } = split;
    const isOpen = !this.box.asked.covers(choice) && !this.box.isFull(choice.scope);
    return isOpen && this.box.lists.allSelect(choice) ? this.appraiser.split(split) : undefined;
  }
}
