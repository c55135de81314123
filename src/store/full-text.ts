import { type RawBuilder, sql } from 'kysely';
import type { Database, Dialect, Store } from './store.js';

/** A document's terms, in order. A term holds only letters, digits and marks, so neither database splits it again. */
export interface IndexEntry {
  readonly number: number;
  readonly title: readonly string[];
  readonly text: readonly string[];
}

export interface TextHit {
  readonly number: number;
  readonly score: number;
}

const RANKING = {
  /** A term in the title counts as this many in the text. */
  title: 4,
  /** Relevance is multiplied by 1 + this × importance. */
  importance: 1,
  /** Nothing links to a record, so it stands among pages of middling importance. */
  recordImportance: 0.5,
};

/** A tsvector holds 1 MB. */
const VECTOR_BYTES = 900_000;
const VECTOR_POSITIONS = 16_383;
const POSITIONS_OF_A_TERM = 32;

interface Engine {
  readonly insert: (entries: readonly IndexEntry[]) => RawBuilder<unknown>;
  /** Selects `number` and `relevance` of the documents that have all of the terms. */
  readonly match: (terms: readonly string[]) => RawBuilder<unknown>;
}

const ENGINES: Record<Dialect, Engine> = {
  sqlite: {
    insert: (entries) => {
      const rows = entries.map(
        ({ number, title, text }) => sql`(cast(${number} as integer), ${title.join(' ')}, ${text.join(' ')})`,
      );
      return sql`insert or replace into full_text (rowid, title, text) values ${sql.join(rows)}`;
    },
    match: (terms) => sql`
      select rowid as number, -bm25(full_text, ${sql.lit(RANKING.title)}, 1) as relevance
      from full_text where full_text match ${terms.map((term) => `"${term}"`).join(' ')}`,
  },
  postgres: {
    insert: (entries) => sql`
      insert into full_text (rowid, terms)
      values ${sql.join(entries.map((entry) => sql`(${entry.number}, ${vectorOf(entry)}::tsvector)`))}
      on conflict (rowid) do update set terms = excluded.terms`,
    match: (terms) => {
      const query = (operator: string) => sql`${terms.map((term) => `'${term}'`).join(operator)}::tsquery`;
      // For `&`, ts_rank would weigh only how close the terms stand. The last argument discounts long documents.
      return sql`
        select rowid as number, ts_rank(${`{${1 / RANKING.title}, 0, 0, 1}`}::real[], terms, ${query('|')}, 1) as relevance
        from full_text where terms @@ ${query('&')}`;
    },
  },
};

/** Written out, since `to_tsvector` would split the terms by the server's locale. */
function vectorOf({ title, text }: IndexEntry): string {
  const positions = new Map<string, string[]>();
  let bytes = 0;
  for (const [index, term] of [...title, ...text].entries()) {
    const own = positions.get(term) ?? [];
    if (own.length >= POSITIONS_OF_A_TERM) continue;
    bytes += own.length > 0 ? 2 : Buffer.byteLength(term) + 5;
    if (bytes > VECTOR_BYTES) break;
    own.push(`${(index % VECTOR_POSITIONS) + 1}${index < title.length ? 'A' : ''}`);
    positions.set(term, own);
  }
  return Array.from(positions, ([term, own]) => `'${term}':${own.join()}`).join(' ');
}

export function updateIndex(store: Store, entries: readonly IndexEntry[], removed: readonly number[]): Promise<void> {
  return store.write(async (tx) => {
    if (removed.length > 0) await sql`delete from full_text where rowid in (${sql.join(removed)})`.execute(tx);
    if (entries.length > 0) await ENGINES[store.dialect].insert(entries).execute(tx);
  });
}

/** The best documents that have all of `terms`, by relevance and importance. */
export async function bestMatches({ db, dialect }: Store, terms: readonly string[], most: number): Promise<TextHit[]> {
  const importance = sql`coalesce(pages.importance, ${sql.lit(RANKING.recordImportance)})`;
  const { rows } = await sql<TextHit>`
    select number, relevance * (1 + ${sql.lit(RANKING.importance)} * ${importance}) as score
    from (${ENGINES[dialect].match(terms)}) as matches
    left join pages on number % 2 = 1 and pages.id = number / 2
    order by score desc, number limit ${most}`.execute(db);
  return rows;
}

export async function logSearch(tx: Database, query: string): Promise<void> {
  await tx.insertInto('searches').values({ query, at: new Date().toISOString() }).execute();
}
