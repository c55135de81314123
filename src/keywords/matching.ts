import type { Input } from '../forms/model.js';
import { isUnspaced } from '../page/words.js';
import type { Fields } from '../results/answer.js';
import type { KeywordKnowledge } from './knowledge.js';
import type { TermIndex } from './term-index.js';
import { isCommonWord, passagesOf, stemOf } from './terms.js';

/** The most records that one answer's verdict on a field counts for, and the number that settles the matter. */
const FULL_VOTE = 3;
/** The chance that a field is searched, while nothing shows. */
const UNTESTED_FIELD = 0.3;
/** Answers that must show other forms of their word before the site is taken to stem. */
const STEMMING_PROOFS = 2;
/** No site's minimum length is above this. */
const SAFE_LENGTH = 5;

interface Votes {
  yes: number;
  all: number;
}

/** A known record that holds a query's word, in these fields. */
export interface Holder {
  readonly fields: number;
  readonly returned: boolean;
}

/** How the box matches, as far as answers have shown: which words it takes, which fields it searches, and stemming. */
export class Matching {
  /** The fields shown to be searched. */
  searched = 0;
  /** The fields not shown to be unsearched. */
  private possible = -1;
  private readonly fieldVotes = new Map<string, Votes>();
  private readonly stopWords: Set<string>;
  private readonly commonWords: Votes = { yes: 1, all: 1 };
  private minLength: number;
  /** Scripts without spaces have shorter words, and sites count them differently. */
  private minUnspacedLength: number;
  private shortestTaken = SAFE_LENGTH;
  private readonly stemmedWords = new Set<string>();

  constructor(
    private readonly box: Input,
    private readonly index: TermIndex,
    private readonly known?: KeywordKnowledge,
  ) {
    this.stopWords = new Set(known?.stopWords);
    this.minLength = known?.minLength ?? box.minLength ?? 1;
    this.minUnspacedLength = box.minLength ?? 1;
    for (const field of known?.unsearchedFields ?? []) this.fieldVotes.set(field, { yes: 0, all: FULL_VOTE });
    if (known?.stemming) index.conflateStems();
  }

  get stemming(): boolean {
    return this.known?.stemming === true || this.stemmedWords.size >= STEMMING_PROOFS;
  }

  /** The chance that the site searches for this word at all. */
  acceptance(word: string): number {
    const least = isUnspaced(word) ? this.minUnspacedLength : this.minLength;
    if (word.length < least || word.length > (this.box.maxLength ?? Infinity) || this.stopWords.has(word)) return 0;
    return isCommonWord(word) ? this.commonWords.yes / this.commonWords.all : 1;
  }

  /** The chance that a record is found by a word that it holds in these fields. */
  reach(fields: number): number {
    if (fields & this.searched) return 1;
    return fields & this.possible ? UNTESTED_FIELD : 0;
  }

  /** The site refused a word, or found nothing for it though searched fields hold it. */
  noteIgnored(word: string, refused: boolean): void {
    const alike = [...this.stopWords].some(({ length }) => length === word.length);
    if (isUnspaced(word) && word.length === 1) this.minUnspacedLength = 2;
    else if (word.length < this.shortestTaken && (refused || word.length < 3 || (alike && !isCommonWord(word)))) {
      this.minLength = Math.max(this.minLength, word.length + 1);
    } else {
      this.stopWords.add(word);
      if (isCommonWord(word)) this.commonWords.all++;
    }
  }

  /** Learns from the first page of a word's answer. Returns whether it has just shown that the site stems. */
  noteTaken(word: string, records: readonly { fields: Fields }[]): boolean {
    this.shortestTaken = Math.min(this.shortestTaken, word.length);
    if (isCommonWord(word)) {
      this.commonWords.yes++;
      this.commonWords.all++;
    }
    if (this.stemming || !records.slice(0, 10).some(({ fields }) => holdsOnlyAnotherForm(fields, word))) return false;
    if (this.stemmedWords.add(word).size < STEMMING_PROOFS) return false;
    this.index.conflateStems();
    return true;
  }

  /** A returned record speaks for the one field that holds the word; an absent one, against all that do. */
  noteHolders(holders: readonly Holder[]): void {
    this.searched = 0;
    this.possible = -1;
    this.index.fields.forEach((field, place) => {
      const bit = 1 << place;
      let [found, absent] = [0, 0];
      for (const { fields, returned } of holders) {
        if (returned && fields === bit) found++;
        else if (!returned && fields & bit) absent++;
      }
      const votes = this.fieldVotes.get(field) ?? { yes: 0, all: 0 };
      const weight = Math.min(found + absent, FULL_VOTE);
      votes.yes += weight && (weight * found) / (found + absent);
      votes.all += weight;
      this.fieldVotes.set(field, votes);
      if (votes.yes > votes.all * 0.6) this.searched |= bit;
      else if (isUnsearched(votes)) this.possible &= ~bit;
    });
  }

  knowledge(): Pick<KeywordKnowledge, 'stopWords' | 'minLength' | 'stemming' | 'unsearchedFields'> {
    return {
      stopWords: [...this.stopWords].filter(({ length }) => length >= this.minLength),
      minLength: this.minLength,
      stemming: this.stemming,
      unsearchedFields: [...this.fieldVotes].filter(([, votes]) => isUnsearched(votes)).map(([field]) => field),
    };
  }
}

const isUnsearched = ({ yes, all }: Votes): boolean => all >= FULL_VOTE && yes < all * 0.25;

/** A form that contains the word proves nothing, since a box that matches substrings finds it too. */
function holdsOnlyAnotherForm(fields: Fields, word: string): boolean {
  const terms = passagesOf(fields).flatMap((passage) => passage.terms);
  if (terms.some((term) => term.includes(word))) return false;
  const stem = stemOf(word);
  return terms.some((term) => term[0] === word[0] && stemOf(term) === stem);
}
