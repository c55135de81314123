import { hash } from 'node:crypto';
import type { Query } from '../forms/model.js';
import type { Page } from '../page/page.js';
import { addressWithout, linkOf } from './address.js';
import type { Count, FoundRecord } from './answer.js';
import { valuesIn } from './json/paths.js';
import type { Layout } from './layout.js';
import { rowReader } from './rows.js';
import { linesAround } from './status/lines.js';
import { printOf } from './values.js';
import { baseOf, type View } from './view.js';

export { learnLayout, looksLikeResults } from './learn.js';
export type { Sample, View } from './view.js';

export interface Reading {
  records: FoundRecord[];
  count: Count;
  /** Without records: what the page says that the untouched form does not. */
  notice?: string;
  says?: 'nothing-found' | 'refused';
}

export class ResultReader {
  /** As it stands now: reading may add fields and volatile parts. Ids never change once given. */
  readonly layout: Layout;
  private readonly rows;
  private readonly blank: ReadonlySet<string>;

  constructor(layout: Layout, blank: Page) {
    this.layout = structuredClone(layout);
    this.rows = rowReader(this.layout.list);
    this.blank = new Set(linesAround(blank.root, []));
  }

  read(view: View, query: Query, pageNumber: number): Reading {
    const { rows, markup } = this.rows(view, query);
    const { link, identity, volatile, key } = this.layout;
    const records = rows.map((row) => {
      const url = link && linkOf(row, link, baseOf(view));
      const source =
        url && !key
          ? addressWithout(url, (name) => !link.parameters?.includes(name))
          : (key ?? identity.fields).map((name) => printOf(row.fields[name])).join('\n');
      return {
        id: hash('sha1', source).slice(0, 16),
        url: url ? addressWithout(url, (name) => volatile.parameters.includes(name)) : null,
        fields: row.fields,
      };
    });
    const lines =
      view.kind === 'json'
        ? valuesIn(view.value).flatMap(({ value }) => (typeof value === 'string' ? value : []))
        : linesAround(view.page.root, markup?.items ?? []);
    const notice = lines
      .filter((line) => !this.blank.has(line))
      .join(' ')
      .slice(0, 600);
    const total = /\d of ([\d,]+)/.exec(lines.join('\n'))?.[1];
    const cap = /first (\d+)/.exec(notice)?.[1];
    const count = {
      ...(total && { total: Number(total.replaceAll(',', '')) }),
      ...(cap && { cutNotice: true, cap: Number(cap) }),
    };
    if (records.length > 0 || pageNumber > 1) return { records, count };
    const says = /nothing|no (?:results|match)|не найдено|没有/i.test(notice)
      ? 'nothing-found'
      : /please|at least|not valid/i.test(notice)
        ? 'refused'
        : undefined;
    return { records, count, notice, says };
  }
}
