import type { Query } from '../forms/model.js';
import { findElements } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Fields, FoundRecord } from './answer.js';
import { Identifier } from './identity/identifier.js';
import { type Evidence, learnLayout } from './learn.js';
import { rowReader } from './rows.js';

/** The records of one page, with no other page to compare it with. */
export function findRecords(page: Page, selector?: string, fields?: Evidence['fields']): Omit<FoundRecord, 'id'>[] {
  const view = { kind: 'html', page } as const;
  const query = typedQuery(page);
  const layout = learnLayout({ answer: { view, query }, others: [], selector, fields });
  if (!layout) return [];
  const { records } = new Identifier(layout).identify(rowReader(layout)(view, query).rows, page.base);
  const shown = (all: Fields): Fields =>
    Object.fromEntries(Object.entries(all).filter(([name]) => !layout.hidden?.includes(name)));
  return records.map((record) => ({ url: record.url, fields: shown(record.fields) }));
}

/** A result page mostly keeps the query in its search box. */
function typedQuery({ root }: Page): Query {
  const boxes = findElements(
    root,
    ({ name, attribs }) => name === 'input' && /^(?:text|search)$/i.test(attribs.type ?? 'text'),
  );
  return Object.fromEntries(
    boxes.flatMap(({ attribs }, i) => (attribs.value ? [[attribs.name ?? i, attribs.value]] : [])),
  );
}
