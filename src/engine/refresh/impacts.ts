import { readUserFile } from '../../input/files.js';
import { ImpactJudge } from '../../refresh/impact.js';
import { DAY_MS } from '../../refresh/rate.js';
import { currentPages, pageById } from '../../store/crawl/pages.js';
import { frequentSearches, readPageVersions, readRecordChanges } from '../../store/crawl/revisits.js';
import { fromJson } from '../../store/json.js';
import { currentRecords, fieldsJson } from '../../store/records.js';
import type { Database } from '../../store/store.js';
import { type PageRevisit, pageOwner, type SliceRevisit, sliceOwner } from './candidates.js';

const LOGGED = { most: 1000, withinMs: 180 * DAY_MS };

/** Queries with how often each was asked: those in `file`, one a line, or else the logged ones. */
export async function readSearches(db: Database, file?: string): Promise<Map<string, number>> {
  if (!file) return frequentSearches(db, new Date(Date.now() - LOGGED.withinMs).toISOString(), LOGGED.most);
  const searches = new Map<string, number>();
  for (const line of (await readUserFile(file)).text.split('\n')) {
    const query = line.trim();
    if (query) searches.set(query, (searches.get(query) ?? 0) + 1);
  }
  return searches;
}

/** Sets each candidate's impact, from the stored versions of pages and records. */
export async function judgeImpacts(
  db: Database,
  searches: ReadonlyMap<string, number>,
  candidates: readonly (PageRevisit | SliceRevisit)[],
): Promise<void> {
  const judge = new ImpactJudge(searches);
  for await (const pages of currentPages(db)) {
    for (const page of pages) judge.addDocument(pageOwner(page.id), pageOwner(page.id), pageText(page));
  }
  for await (const records of currentRecords(db)) {
    for (const row of records)
      judge.addDocument(`${row.key}`, sliceOwner(row.source_id, row.query), recordText(fieldsJson(row)));
  }
  await addPageChanges(db, judge);
  for await (const changes of readRecordChanges(db)) {
    for (const { record_key, source_id, query, change, fields, before } of changes) {
      const [old, now] = change === 'removed' ? [fields, null] : [before, fields];
      judge.addChange(`${record_key}`, sliceOwner(source_id, query), recordText(old), recordText(now));
    }
  }
  const impacts = judge.impacts(candidates);
  candidates.forEach((candidate, i) => (candidate.impact = impacts[i]));
}

async function addPageChanges(db: Database, judge: ImpactJudge): Promise<void> {
  let earlier: { pageId: number; text: string } | undefined;
  const follow = async (next?: typeof earlier): Promise<void> => {
    if (earlier) {
      const { pageId, text } = earlier;
      const after = next?.pageId === pageId ? next.text : pageText(await pageById(db, pageId));
      judge.addChange(pageOwner(pageId), pageOwner(pageId), text, after);
    }
    earlier = next;
  };
  for await (const versions of readPageVersions(db)) {
    for (const version of versions) await follow({ pageId: version.pageId, text: pageText(version) });
  }
  await follow();
}

const pageText = (page?: { title: string; text: string }): string => (page ? `${page.title}\n${page.text}` : '');

/** Values only: a field's name is in every record. */
const recordText = (fields: string | null): string =>
  Object.values(fromJson<object>(fields ?? '{}'))
    .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)))
    .join('\n');
