import { isDeepStrictEqual } from 'node:util';
import type { ColumnStats } from '../recipe/column-survey.js';
import { type Column, ColumnView } from '../recipe/columns.js';
import { type HarvestRow, latestPassIds } from './harvests.js';
import { fromJson } from './json.js';
import type { Database, Store } from './store.js';

/** What `sources.columns` holds. */
export interface SourceColumns {
  readonly columns: readonly Column[];
  /** What the template file held when these were settled. A difference from it is an edit. */
  readonly inFile?: readonly Column[];
  /** The source's latest harvest or refresh at that time. */
  readonly pass?: Pick<HarvestRow, 'id' | 'source_id' | 'finished_at'>;
  /** Absent until the source's records have been surveyed. */
  readonly survey?: {
    readonly harvest: number;
    /** The `--records` of that harvest. */
    readonly selector?: string;
    readonly stats: readonly ColumnStats[];
    /** Of the harvest before. */
    readonly previous: readonly ColumnStats[];
  };
  /** The source is older than hidden columns, so none of its present fields starts hidden. */
  readonly showAll?: boolean;
}

export const columnsOf = ({ columns }: { readonly columns: string | null }): SourceColumns =>
  columns === null ? { columns: [] } : fromJson(columns);

/** By source id. */
export async function latestPasses(db: Database): Promise<Map<number, SourceColumns['pass']>> {
  const passes = db
    .selectFrom('harvests')
    .select(['id', 'source_id', 'finished_at'])
    .where('id', 'in', latestPassIds(db));
  return new Map((await passes.execute()).map((pass) => [pass.source_id, { ...pass }]));
}

/** Gives the view of a source by its name. */
export type Views = (source: string) => ColumnView;

export async function readViews(db: Database): Promise<Views> {
  const sources = await db.selectFrom('sources').select(['name', 'columns']).execute();
  const views = new Map(sources.map((source) => [source.name, new ColumnView(columnsOf(source).columns)]));
  return (source) => views.get(source) ?? new ColumnView([]);
}

export async function saveColumns(
  store: Store,
  id: number,
  before: SourceColumns,
  after: SourceColumns,
): Promise<void> {
  const columns = JSON.stringify(after);
  if (isDeepStrictEqual(fromJson(columns), before)) return;
  await store.write(async (tx) => {
    await tx.updateTable('sources').set({ columns }).where('id', '=', id).execute();
    const wasShown = before.survey !== undefined || before.showAll;
    if (!wasShown || showsAlike(before.columns, after.columns)) return;
    // The search index and published copies follow revisions, and so get the records again.
    const records = tx.updateTable('records').where('source_id', '=', id).where('removed_at', 'is', null);
    await records.set({ revision: store.currentRevision }).execute();
  });
}

/** A field without a column is shown last, under its key. Giving it just that column changes no record. */
const showsAlike = (before: readonly Column[], after: readonly Column[]): boolean =>
  after.length >= before.length &&
  after.every(({ key, name, hidden, columns = [] }, index) => {
    const old = before[index] ?? { key, name: key, hidden: false, columns: [] };
    return old.key === key && old.name === name && old.hidden === hidden && showsAlike(old.columns ?? [], columns);
  });
