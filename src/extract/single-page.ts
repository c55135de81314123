import type { Query } from '../forms/model.js';
import { findElements } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { FoundRecord } from './answer.js';
import { Identifier } from './identity/identifier.js';
import type { Layout } from './layout.js';
import { type Evidence, learnLayout } from './learn.js';
import { rowReader } from './rows.js';

/** The records of one page, with no other page to compare it with, and what they were read by. */
export function readPage(page: Page, selector?: string, fields?: Evidence['fields']) {
  const answer = { view: { kind: 'html', page }, query: typedQuery(page) } as const;
  const evidence: Evidence = { answer, others: [], selector, fields };
  const layout = learnLayout(evidence);
  if (!layout) return { records: [], evidence };
  const { records } = new Identifier(layout).identify(rowReader(layout)(answer.view, answer.query).rows, page.base);
  return { records: records.map((record) => asShown(record, layout)), layout, evidence };
}

/** A record without its id and its hidden fields. */
export const asShown = ({ url, fields }: FoundRecord, { hidden = [] }: Layout): Omit<FoundRecord, 'id'> => ({
  url,
  fields: Object.fromEntries(Object.entries(fields).filter(([name]) => !hidden.includes(name))),
});

/** A result page mostly keeps the query in its search box. */
function typedQuery({ root }: Page): Query {
  const inputs = findElements(root, ({ name }) => name === 'input').map(({ attribs }) => attribs);
  const boxes = inputs.filter(({ type = 'text' }) => /^(?:text|search)$/i.test(type));
  return Object.fromEntries(boxes.flatMap(({ name, value }, i) => (value ? [[name ?? i, value]] : [])));
}
