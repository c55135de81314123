import type { Page } from '../page/page.js';
import type { FoundRecord } from './answer.js';
import { Identifier } from './identity/identifier.js';
import { learnLayout } from './learn.js';
import { rowReader } from './rows.js';

/** The records of one page, with no other page to compare it with. */
export function findRecords(page: Page, selector?: string): Omit<FoundRecord, 'id'>[] {
  const view = { kind: 'html', page } as const;
  const layout = learnLayout({ answer: { view, query: {} }, others: [], selector });
  if (!layout) return [];
  const { rows } = rowReader(layout.list)(view, {});
  return new Identifier(layout).identify(rows, page.base).map(({ url, fields }) => ({ url, fields }));
}
