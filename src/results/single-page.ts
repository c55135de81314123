import type { Page } from '../page/page.js';
import type { FoundRecord } from './answer.js';
import { learnLayout, ResultReader } from './reader.js';

/** The records of one page, with no other page to compare it with. */
export function findRecords(page: Page, selector?: string): Omit<FoundRecord, 'id'>[] {
  const view = { kind: 'html', page } as const;
  const layout = learnLayout({ answer: { view, query: {} }, others: [], selector });
  return layout
    ? new ResultReader(layout, page).read(view, {}, 1).records.map(({ url, fields }) => ({ url, fields }))
    : [];
}
