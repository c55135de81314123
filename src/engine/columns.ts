import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { FormOptions } from '../input/options.js';
import { TEMPLATE_FILE, TemplateFile } from '../input/template-file.js';
import { taskOf } from '../output/task.js';
import { ColumnSurvey } from '../recipe/column-survey.js';
import type { Column } from '../recipe/columns.js';
import { columnsOf, latestPasses, saveColumns } from '../store/columns.js';
import { allSources, lastHarvest, type SourceRow } from '../store/harvests.js';
import { fromJson } from '../store/json.js';
import { currentFields } from '../store/records.js';
import type { Database, Store } from '../store/store.js';

/** What columns need from a harvest's stored setup and site, in any version of those. */
interface Learned {
  readonly form?: { readonly language?: string };
  readonly layout?: { readonly hidden?: readonly string[] };
}

export const templateFileIn = (out: string): Promise<TemplateFile> => TemplateFile.read(join(out, TEMPLATE_FILE));

interface Update {
  /** Without one, the store's columns stand. */
  readonly file?: TemplateFile;
  /** Columns that overrule the file's and the store's. */
  readonly given?: (source: SourceRow) => readonly Column[] | undefined;
  /** Read an unfinished harvest's records again, since it may have added some. */
  readonly exact?: boolean;
  /** Also write the result to the file. Only the holder of the folder's lock may. */
  readonly write?: boolean;
  readonly signal?: AbortSignal;
}

/** Takes the edits in the template file into the store, and brings the columns up to date with the records. */
export async function updateColumns(store: Store, { file, given, exact, write, signal }: Update): Promise<void> {
  const inFile = new Map(file?.templates.map(({ source, columns }) => [source, columns]));
  const updated = new Map<string, readonly Column[]>();
  const passes = await latestPasses(store.db);
  for (const source of await allSources(store.db)) {
    const [stored, written, pass] = [columnsOf(source), inFile.get(source.name), passes.get(source.id)];
    const edited = given?.(source) ?? (isDeepStrictEqual(written, stored.inFile) ? undefined : written);
    const isCurrent = stored.survey && isDeepStrictEqual(stored.pass, pass) && (pass?.finished_at || !exact);
    const found = isCurrent && !edited ? stored : await surveyed(store.db, source, edited ?? stored.columns, signal);
    const lastSeen = write ? found.columns : (written ?? stored.inFile);
    await saveColumns(store, source.id, stored, { ...found, pass, inFile: lastSeen });
    if (!isDeepStrictEqual(found.columns, written ?? [])) updated.set(source.name, found.columns);
  }
  if (write && updated.size > 0) await file?.saveColumns(updated);
}

async function surveyed(db: Database, source: SourceRow, known: readonly Column[], signal?: AbortSignal) {
  const { survey: last, showAll } = columnsOf(source);
  const { id: harvest = 0, setup = '{}', site = '{}' } = (await lastHarvest(db, source.id)) ?? {};
  const { relearn, records: selector } = fromJson<Partial<FormOptions>>(source.options);
  const survey = new ColumnSurvey(known, fromJson<Learned>(setup).form?.language ?? '');
  const { advance } = taskOf({ signal });
  for await (const batch of currentFields(db, source.id)) {
    for (const fields of batch) survey.add(fields);
    await advance(batch.length);
  }

  const isRelearned = relearn || (last !== undefined && last.selector !== selector);
  const hidden = showAll && !relearn ? [] : fromJson<Learned>(site).layout?.hidden;
  const { columns, stats } = survey.result({ hidden, dropEmpty: isRelearned });
  const previous = (last?.harvest === harvest ? last.previous : last?.stats) ?? [];
  return { columns, survey: { harvest, selector, stats, previous } };
}
