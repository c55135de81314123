import type { Input } from '../forms/model.js';
import { isUnspaced } from '../text/words.js';
import type { KeywordKnowledge } from './knowledge.js';
import { isCommonWord } from './terms.js';
import { MINING } from './tuning.js';

const { fullVote, untestedField, untestedNumber, safeLength, tooShort } = MINING.matching;

interface Votes {
  yes: number;
  all: number;
}

/** A known record that holds a query's word, in these fields. */
export interface Holder {
  readonly record: number;
  readonly fields: number;
  readonly returned: boolean;
}

/** Which words the box takes and which fields it searches, as far as answers have shown. */
export class Matching {
  /** The fields shown to be searched, as the index's bits. */
  searched = 0;
  /** The fields not shown to be unsearched. */
  private possible = -1;
  private readonly fieldVotes = new Map<string, Votes>();
  private readonly stopWords: Set<string>;
  private readonly commonWords: Votes = { yes: 1, all: 1 };
  /** By length, the evidence that words so short are not searched for. */
  private readonly strikes = new Array<number>(safeLength).fill(0);
  private readonly givenLength: number;
  /** Scripts without spaces have shorter words, and sites count them differently. */
  private minUnspacedLength: number;
  private shortestTaken = safeLength;

  /** `fields` is the index's list of field names, which grows. */
  constructor(
    private readonly box: Input,
    private readonly fields: readonly string[],
    known?: KeywordKnowledge,
  ) {
    this.stopWords = new Set(known?.stopWords);
    this.givenLength = known?.minLength ?? box.minLength ?? 1;
    this.minUnspacedLength = box.minLength ?? 1;
    for (const field of known?.unsearchedFields ?? []) this.fieldVotes.set(field, { yes: 0, all: fullVote });
  }

  get minLength(): number {
    const struck = this.strikes.findLastIndex((strikes, length) => length < this.shortestTaken && strikes >= tooShort);
    return Math.max(this.givenLength, struck + 1);
  }

  /** The chance that the site searches for this word at all. */
  acceptance(word: string): number {
    const { length } = word;
    if (length > (this.box.maxLength ?? Infinity) || this.stopWords.has(word)) return 0;
    if (length < safeLength && isUnspaced(word)) return length < this.minUnspacedLength ? 0 : 1;
    const strikes = length < this.shortestTaken ? (this.strikes[length] ?? 0) : 0;
    if (length < this.givenLength || strikes >= 2 * tooShort) return 0;
    return 0.5 ** strikes * (isCommonWord(word) ? this.commonWords.yes / this.commonWords.all : 1);
  }

  /** Whether a word is safe to combine with others, where its being ignored would go unnoticed. */
  isSafe(word: string): boolean {
    return (
      (word.length >= this.shortestTaken || isUnspaced(word)) && !isCommonWord(word) && this.acceptance(word) === 1
    );
  }

  /** The chance that a record is found by a word that it holds in these fields. Prices and dates are seldom searched. */
  reach(fields: number, isNumber = false): number {
    if (fields & this.searched) return 1;
    return fields & this.possible ? (isNumber ? untestedNumber : untestedField) : 0;
  }

  /** The site refused a word, or found nothing for it though searched fields hold it. */
  noteIgnored(word: string, refused: boolean): void {
    this.stopWords.add(word);
    if (isCommonWord(word)) this.commonWords.all++;
    if (isUnspaced(word)) this.minUnspacedLength = Math.max(this.minUnspacedLength, word.length === 1 ? 2 : 1);
    else if (word.length < this.shortestTaken) {
      // The commonest short words are stop words too, so it takes several to show a minimum length.
      const strikes = refused ? tooShort : 1;
      for (let length = 1; length <= word.length; length++)
        this.strikes[length] = (this.strikes[length] ?? 0) + strikes;
    }
  }

  noteTaken(word: string): void {
    if (!isUnspaced(word)) this.shortestTaken = Math.min(this.shortestTaken, word.length);
    if (isCommonWord(word)) {
      this.commonWords.yes++;
      this.commonWords.all++;
    }
  }

  /** A returned record speaks for the one field that holds the word; an absent one, against all that do. */
  noteHolders(holders: readonly Holder[]): void {
    this.searched = 0;
    this.possible = -1;
    this.fields.forEach((field, place) => {
      const bit = 1 << place;
      let [found, absent] = [0, 0];
      for (const { fields, returned } of holders) {
        if (returned && fields === bit) found++;
        else if (!returned && fields & bit) absent++;
      }
      const votes = this.fieldVotes.get(field) ?? { yes: 0, all: 0 };
      const weight = Math.min(found + absent, fullVote);
      votes.yes += weight && (weight * found) / (found + absent);
      votes.all += weight;
      this.fieldVotes.set(field, votes);
      if (votes.yes > votes.all * 0.6) this.searched |= bit;
      else if (isUnsearched(votes)) this.possible &= ~bit;
    });
  }

  knowledge(): Pick<KeywordKnowledge, 'stopWords' | 'minLength' | 'unsearchedFields'> {
    return {
      stopWords: [...this.stopWords].filter(({ length }) => length >= this.minLength),
      minLength: this.minLength,
      unsearchedFields: [...this.fieldVotes].filter(([, votes]) => isUnsearched(votes)).map(([field]) => field),
    };
  }
}

const isUnsearched = ({ yes, all }: Votes): boolean => all >= fullVote && yes < all * 0.25;
