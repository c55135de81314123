import { runsOf } from '../../text/words.js';
import type { Fields } from '../../extract/answer.js';
import { documentsNumbered, type StoredDocument } from '../../store/documents.js';
import { follow } from '../../store/followers.js';
import { bestMatches, type IndexEntry, logSearch, updateIndex } from '../../store/full-text.js';
import type { Store } from '../../store/store.js';
import { textOf } from '../document-text.js';
import type { TaskContext } from '../task.js';
import { snippetOf } from './snippet.js';
import { queryTerms, termsOf } from './terms.js';

/** A new name has everything indexed again, as a change to the terms requires. */
const FOLLOWER = 'search 1';
/** The best so many matches are read, and those that hold the words as typed move up by this factor. */
const PHRASE = { candidates: 100, factor: 2 };

/** One line of `search --json`. */
export interface SearchHit {
  readonly kind: 'record' | 'page';
  readonly url: string | null;
  readonly title: string;
  readonly snippet: string;
  /** 1 for the best hit. */
  readonly score: number;
  /** Only for a record. */
  readonly id?: string;
  readonly source?: string;
  readonly fields?: Fields;
}

/** Indexes what changed since the last search, so that harvests and crawls pay nothing for the index. */
export const indexChanges = (store: Store, task: TaskContext): Promise<void> =>
  follow(store, FOLLOWER, async (documents) => {
    const removed = documents.filter((document) => document.removed).map(({ number }) => number);
    await updateIndex(store, documents.filter((document) => !document.removed).map(entryOf), removed);
    await task.advance(documents.length);
  });

function entryOf(document: StoredDocument): IndexEntry {
  const { title, text } = textOf(document);
  return { number: document.number, title: termsOf(title), text: termsOf(text) };
}

/** The indexed records and pages that hold every word of `query`, best first. The query is logged. */
export async function findMatches(store: Store, query: string, limit: number): Promise<SearchHit[]> {
  const terms = queryTerms(query);
  if (terms.length === 0) return [];
  await store.write((tx) => logSearch(tx, query.trim()));
  const matches = await bestMatches(store, terms, Math.max(limit, PHRASE.candidates));
  const scores = new Map(matches.map(({ number, score }) => [number, score]));
  const phrase = runsOf(query).join(' ');
  const ranked = (await documentsNumbered(store.db, [...scores.keys()]))
    .filter(({ removed }) => !removed)
    .map((document) => {
      const { title, text } = textOf(document);
      const isVerbatim = runsOf(`${title}\n${text}`).join(' ').includes(phrase);
      return { document, title, text, score: (scores.get(document.number) ?? 0) * (isVerbatim ? PHRASE.factor : 1) };
    })
    .sort((a, b) => b.score - a.score || a.document.number - b.document.number);
  const best = ranked[0]?.score || 1;
  return ranked.slice(0, limit).map(({ document, title, text, score }) => ({
    kind: document.kind,
    url: document.url,
    title,
    snippet: snippetOf(text, terms),
    score: Number((score / best).toPrecision(3)),
    ...(document.kind === 'record' && { id: document.id, source: document.source, fields: document.fields }),
  }));
}
