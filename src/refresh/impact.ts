import { groupBy, sum, tally } from '../collections.js';
import { wordsOf } from '../text/words.js';

/** Users look at this many results, and at each less than at the one before. */
const FIRST_RESULTS = 10;
/** BM25's constants, and the length of a usual page in words. */
const RELEVANCE = { saturation: 1.2, lengthShare: 0.75, usualLength: 400 };
/** The share of a page's present visibility that its next change is assumed to move, before any has been seen. */
const FIRST_GUESS = 0.25;

interface Search {
  readonly words: readonly string[];
  readonly times: number;
  /** The best first. One more than is shown, so that a page can be ranked as if its present version were absent. */
  readonly results: Result[];
}

interface Result {
  readonly document: string;
  readonly owner: string;
  readonly score: number;
}

/**
 * Judges how far changes move documents in the first results of users' searches. A document's `owner` is what would be
 * revisited to renew it: a page itself, or a record's slice. All documents are added before any change.
 */
export class ImpactJudge {
  private readonly searches: readonly Search[];
  /** By their first word. */
  private readonly searchesFrom: ReadonlyMap<string | undefined, Search[]>;
  private readonly moves = new Map<string, number>();

  /** `searches` maps a query to how often it was asked. */
  constructor(searches: ReadonlyMap<string, number>) {
    this.searches = [...searches].map(([query, times]) => ({
      words: [...new Set(wordsOf(query))],
      times,
      results: [],
    }));
    this.searchesFrom = groupBy(this.searches, ({ words }) => words[0]);
  }

  addDocument(document: string, owner: string, text: string): void {
    for (const [{ results }, score] of this.scores(text)) {
      const place = results.findIndex((other) => other.score < score);
      results.splice(place < 0 ? results.length : place, 0, { document, owner, score });
      results.length = Math.min(results.length, FIRST_RESULTS + 1);
    }
  }

  addChange(document: string, owner: string, before: string, after: string): void {
    const [old, now] = [this.scores(before), this.scores(after)];
    let moved = 0;
    for (const search of new Set([...old.keys(), ...now.keys()])) {
      const attentionAt = (score?: number): number =>
        score === undefined
          ? 0
          : attention(search.results.filter((other) => other.document !== document && other.score > score).length);
      moved += search.times * Math.abs(attentionAt(old.get(search)) - attentionAt(now.get(search)));
    }
    this.moves.set(owner, (this.moves.get(owner) ?? 0) + moved);
  }

  /** For each owner, with the number of times it changed: the move of one change, as a multiple of the average. */
  impacts(owners: readonly { readonly owner: string; readonly changes: number }[]): number[] {
    const visibility = new Map<string, number>();
    for (const { results, times } of this.searches) {
      results.forEach(({ owner }, place) =>
        visibility.set(owner, (visibility.get(owner) ?? 0) + times * attention(place)),
      );
    }
    const impacts = owners.map(
      ({ owner, changes }) =>
        ((this.moves.get(owner) ?? 0) + FIRST_GUESS * (visibility.get(owner) ?? 0)) / (changes + 1),
    );
    const mean = sum(impacts, (impact) => impact) / impacts.length;
    return impacts.map((impact) => (mean > 0 ? impact / mean : 1));
  }

  /** The searches all of whose words `text` holds. */
  private scores(text: string): Map<Search, number> {
    const words = wordsOf(text);
    const counts = tally(words);
    const { saturation, lengthShare, usualLength } = RELEVANCE;
    const damping = saturation * (1 - lengthShare + (lengthShare * words.length) / usualLength);
    const scores = new Map<Search, number>();
    for (const search of [...counts.keys()].flatMap((word) => this.searchesFrom.get(word) ?? [])) {
      const found = search.words.map((word) => counts.get(word) ?? 0);
      const score = sum(found, (count) => count / (count + damping));
      if (!found.includes(0)) scores.set(search, score);
    }
    return scores;
  }
}

/** `place` counts from 0. */
const attention = (place: number): number => (place < FIRST_RESULTS ? 1 / (place + 1) : 0);
