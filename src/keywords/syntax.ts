import { isUnspaced } from '../text/words.js';
import type { FoundRecord } from '../extract/answer.js';
import type { KeywordKnowledge } from './knowledge.js';
import type { Matching } from './matching.js';
import type { WordChoice } from './choice.js';
import { NO_SCOPE, type Sample } from './sample.js';
import { isCommonWord, type Match, passagesOf, stemOf } from './terms.js';
import { MINING } from './tuning.js';

const { stemmingProofs, probeSources, probeAfter, partLength } = MINING.syntax;

type Test = 'prefix' | 'substring' | 'two-words' | 'or';
type Known = Pick<KeywordKnowledge, 'match' | 'and' | 'or'>;

/** How the box reads what is typed: parts and forms of words, and several words at once. A probe costs one request. */
export class Syntax {
  match: Match;
  /** Whether two words find the records that hold both. */
  and: boolean;
  /** What to put between words to find the records that hold any. */
  or: string | undefined;
  /** How many words one query may join with `or`. */
  mostWords = MINING.joining.words;
  private readonly untested: Test[];
  private running: { test: Test; choice: WordChoice } | undefined;
  /** How many records it takes before a probe is looked for. */
  private probeFrom = probeAfter;
  private readonly stemmedWords = new Set<string>();

  constructor(
    private readonly sample: Sample,
    private readonly matching: Matching,
    known?: Known,
  ) {
    this.match = known?.match ?? 'words';
    this.and = known?.and ?? false;
    this.or = known?.or;
    this.untested = known?.and === undefined ? ['prefix', 'two-words', 'or'] : [];
  }

  /** The next probe, once the records offer words for it. */
  probe(isAsked: (choice: WordChoice) => boolean): WordChoice | undefined {
    if (this.running || this.sample.size < this.probeFrom) return undefined;
    for (const [place, test] of this.untested.entries()) {
      const choice = this.probeFor(test);
      if (!choice || isAsked(choice)) continue;
      this.untested.splice(place, 1);
      this.running = { test, choice };
      return choice;
    }
    this.probeFrom = this.sample.size + 1;
    return undefined;
  }

  /** Judges the running probe by its first page. */
  noteProbe(records: readonly FoundRecord[]): void {
    if (!this.running) return;
    const { test, choice } = this.running;
    this.running = undefined;
    const shown = records.map(termsIn);
    const mostly = (holds: (terms: string[]) => boolean) => shown.filter(holds).length > shown.length / 2;
    if (test === 'prefix' || test === 'substring') {
      const [part = ''] = choice.words;
      const finds = (term: string) => term !== part && term.includes(part) && stemOf(term) !== stemOf(part);
      if (!mostly((terms) => terms.some(finds) && !terms.includes(part))) return;
      this.match = test === 'prefix' ? 'prefixes' : 'substrings';
      if (test === 'prefix') this.untested.unshift('substring');
      return;
    }
    const held = (terms: string[]) => choice.words.filter((word) => terms.some((term) => term.includes(word))).length;
    const finds = (word: string) => shown.some((terms) => held(terms) === 1 && terms.includes(word));
    const singly = shown.every((terms) => held(terms) > 0) && mostly((terms) => held(terms) === 1);
    if (choice.words.every(finds) || singly) {
      this.or ??= choice.or ?? ' ';
      this.untested.splice(0, Infinity, ...this.untested.filter((other) => other !== 'or'));
    } else if (test === 'two-words') this.and = shown.some((terms) => held(terms) === 2);
  }

  /** Learns from the first page of a word's answer whether the site stems. */
  noteAnswer(word: string, records: readonly FoundRecord[]): void {
    if (this.match !== 'words' || !records.some((record) => holdsOnlyAnotherForm(termsIn(record), word))) return;
    if (this.stemmedWords.add(word).size >= stemmingProofs) this.match = 'stems';
  }

  /** A query of several alternatives was refused, or lacked records that it should have had. */
  noteTooManyWords(): void {
    this.mostWords >>= 1;
    if (this.mostWords < 2) this.or = undefined;
  }

  knowledge(): Known {
    const tested = !this.untested.includes('two-words');
    return { match: this.match, and: tested ? this.and : undefined, or: this.or };
  }

  private probeFor(test: Test): WordChoice | undefined {
    const { sample } = this;
    for (let record = sample.size - 1; record >= Math.max(0, sample.size - probeSources); record--) {
      const scope = sample.scopes.get(record);
      const own = scope === NO_SCOPE ? [] : this.searchedWords(record);
      const words = test === 'prefix' || test === 'substring' ? this.partOf(own, test) : this.twoOf(own, scope);
      if (words) return { words, scope, reason: 'probe', ...(test === 'or' && { or: ' OR ' }) };
    }
    return undefined;
  }

  private searchedWords(record: number): string[] {
    const { index } = this.sample;
    const words: string[] = [];
    index.forEachTerm(record, (term, fields) => {
      if (fields & this.matching.searched) words.push(index.words[term] ?? '');
    });
    return words.filter((word) => this.matching.isSafe(word) && /^\p{L}+$/u.test(word) && !isUnspaced(word));
  }

  /** A part of a long word that is no word itself. */
  private partOf(words: string[], test: Test): string[] | undefined {
    const start = test === 'prefix' ? 0 : 1;
    const part = words
      .filter(({ length }) => length >= 2 * partLength)
      .map((word) => word.slice(start, start + partLength))
      .find((text) => this.sample.index.frequencyOf(text) === 0 && !isCommonWord(text));
    return part === undefined ? undefined : [part];
  }

  /** Two words of one record that a few others hold singly. Out of their order, they are not found as a phrase. */
  private twoOf(words: string[], scope: number): string[] | undefined {
    const { sample } = this;
    const { index } = sample;
    const standsWithout = (word: string, other: string) => {
      let found = false;
      index.forEachHolder(index.termFor(word), (record, fields) => {
        const counts = sample.scopes.get(record) === scope && (fields & this.matching.searched) !== 0;
        found ||= counts && index.fieldsWith(record, index.termFor(other)) === 0;
      });
      return found;
    };
    const rare = words.filter((word) => word.length > partLength && [2, 3].includes(index.frequencyOf(word)));
    const [first, last] = [rare[0], rare.at(-1)];
    return first && last && standsWithout(first, last) && standsWithout(last, first) ? [last, first] : undefined;
  }
}

const termsIn = ({ fields }: FoundRecord): string[] => passagesOf(fields).flatMap(({ terms }) => terms);

function holdsOnlyAnotherForm(terms: readonly string[], word: string): boolean {
  // A form that contains the word proves nothing, since a box that matches substrings finds it too.
  if (terms.some((term) => term.includes(word))) return false;
  const stem = stemOf(word);
  return terms.some((term) => term[0] === word[0] && stemOf(term) === stem);
}
