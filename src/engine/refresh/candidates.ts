import type { Revisitable } from '../../refresh/policies.js';
import { type PageHistory, readPageHistories } from '../../store/crawl/revisits.js';
import { queryJson } from '../../store/records.js';
import { listSlices, type StoredSlice } from '../../store/slices.js';
import type { Database } from '../../store/store.js';

/** Each page of a slice's results counts like a well-linked page of a crawl. */
const SLICE_IMPORTANCE = 0.3;

interface Revisit extends Revisitable {
  /** Names it for the judging of impact. */
  readonly owner: string;
  impact?: number;
}

export interface PageRevisit extends Revisit {
  readonly id: number;
  readonly site: string;
}

export interface SliceRevisit extends Revisit {
  readonly slice: StoredSlice;
}

export const pageOwner = (id: number): string => `page ${id}`;
/** `query` is as the store holds it. */
export const sliceOwner = (sourceId: number, query: string): string => `slice ${sourceId} ${query}`;

/** All that a refresh could visit. */
export async function readCandidates(db: Database): Promise<{ pages: PageRevisit[]; slices: SliceRevisit[] }> {
  const now = Date.now();
  const pages: PageRevisit[] = [];
  for await (const batch of readPageHistories(db)) pages.push(...batch.map((page) => ofPage(page, now)));
  return { pages, slices: (await listSlices(db)).map((slice) => ofSlice(slice, now)) };
}

function ofPage(page: PageHistory, now: number): PageRevisit {
  const { id, site, importance, revisits, changes } = page;
  const lastSeen = Date.parse(page.last_seen);
  return {
    id,
    site,
    importance,
    revisits,
    changes,
    owner: pageOwner(id),
    cluster: site + page.route,
    watchedMs: lastSeen - Date.parse(page.first_seen),
    quietMs: lastSeen - Date.parse(page.changed_at),
    // A page that cannot be had would otherwise grow older for ever, and take the budget of every refresh.
    ageMs: Math.max(1, now - Math.max(lastSeen, Date.parse(page.missed_at ?? page.last_seen))),
  };
}

function ofSlice(slice: StoredSlice, now: number): SliceRevisit {
  const { sourceId, query, visits, changes } = slice;
  const lastVisit = Date.parse(slice.lastVisit);
  const watchedMs = lastVisit - Date.parse(slice.firstVisit);
  return {
    slice,
    changes,
    watchedMs,
    revisits: visits - 1,
    importance: SLICE_IMPORTANCE,
    owner: sliceOwner(sourceId, queryJson(query)),
    cluster: `source ${sourceId}`,
    // The time of a slice's last change is not kept, so this is its expected value.
    quietMs: watchedMs / (changes + 1),
    ageMs: Math.max(1, now - lastVisit),
  };
}
