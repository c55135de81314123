import { actionAt } from '../forms/links.js';
import type { Query } from '../forms/model.js';
import type { Page } from '../page/page.js';
import type { Count, FoundRecord } from './answer.js';
import { linkOf } from './identity/address.js';
import { Identifier } from './identity/identifier.js';
import type { Layout } from './layout.js';
import { type Listing, rowReader } from './rows.js';
import { newsReader, readAnswer } from './single/answer.js';
import { singleHit } from './single-hit.js';
import { jsonStatus } from './status/json-status.js';
import { EDGE, linesAround } from './status/lines.js';
import { StatusReader, type Surroundings } from './status/status.js';
import type { Message } from './status/verdict.js';
import { printOf } from './values.js';
import { baseOf, type View } from './view.js';

export { learnLayout, looksLikeResults } from './learn.js';
export type { Sample, View } from './view.js';

export interface PageReading extends Message {
  readonly records: FoundRecord[];
  readonly count: Count;
}

/** Reads every result page of one form. */
export class ResultReader {
  /** As it stands now: reading may add fields and volatile parts. Ids never change once given. */
  readonly layout: Layout;
  private readonly list: (view: View, query: Query) => Listing;
  private readonly identifier: Identifier;
  private readonly status: StatusReader;
  /** What the untouched form page lists. */
  private readonly blankRows: string;
  private newsIn?: ReturnType<typeof newsReader>;

  constructor(
    layout: Layout,
    private readonly blank: Page,
  ) {
    this.layout = structuredClone(layout);
    this.list = rowReader(this.layout.list, this.layout.link);
    this.identifier = new Identifier(this.layout);
    const listing = this.list({ kind: 'html', page: blank }, {});
    this.blankRows = this.outline(listing);
    const standing = linesAround(blank.root, listing.markup?.items ?? []).map(({ text }) => text);
    this.status = new StatusReader([...standing, ...layout.idle], this.layout.totals);
  }

  read(view: View, query: Query, pageNumber: number): PageReading {
    if (this.layout.list.kind === 'answer')
      return readAnswer(this.layout.list, (this.newsIn ??= newsReader(this.blank))(view, query), query);
    const listing = this.list(view, query);
    if (this.isFixture(listing, baseOf(view))) return { records: [], count: {}, says: 'refused' };
    const hit = view.kind === 'html' && pageNumber === 1 && singleHit(view.page, this.layout, listing.rows.length > 0);
    if (hit) {
      if (this.layout.link) this.layout.link.jumps = true;
      return { records: [this.identifier.identifyAlone(hit.fields, hit.url, baseOf(view))], count: { total: 1 } };
    }
    this.judgeLink(listing, baseOf(view));
    const status = this.status.read(this.surroundings(view, listing), query, pageNumber);
    return { records: status.says ? [] : this.identifier.identify(listing.rows, baseOf(view)), ...status };
  }

  private judgeLink({ rows, markup }: Listing, base: string): void {
    const { link } = this.layout;
    if (!link || link.action === null || !markup) return;
    const action = actionAt(
      markup.page,
      rows.flatMap((row) => linkOf(row, link, base)?.href ?? []),
    );
    if (action !== undefined) link.action = action;
  }

  private surroundings(view: View, listing: Listing): Surroundings {
    const { rows, markup, foreign } = listing;
    const { list } = this.layout;
    const shown = rows.length;
    // A page may list its records a second time, for narrow screens.
    const values = new Set(rows.flatMap(({ fields }) => Object.values(fields)));
    const lines = markup
      ? linesAround(markup.page.root, markup.items).filter(({ text }) => !values.has(text.replaceAll(EDGE, '')))
      : [];
    if (view.kind === 'html') {
      const asBlank = this.isAsBlank(listing);
      return { lines: markup ? lines : linesAround(view.page.root, []), shown, asBlank, foreign };
    }
    const json = jsonStatus(
      view.value,
      list.kind === 'json' ? list.path : ('within' in list && list.within) || [],
      shown,
      view.url,
    );
    return { lines: [...json.lines, ...lines], json, shown };
  }

  /** The untouched page's rows, without the link that records have, are help or notices in the records' markup. */
  private isFixture(listing: Listing, base: string): boolean {
    const { link } = this.layout;
    return link !== undefined && !listing.rows.some((row) => linkOf(row, link, base)) && this.isAsBlank(listing);
  }

  private isAsBlank(listing: Listing): boolean {
    return this.blankRows !== '' && this.outline(listing) === this.blankRows;
  }

  private outline({ rows }: Listing): string {
    const { telling, fields } = this.layout.identity;
    return rows.map((row) => printOf(row.fields, telling[0] ?? fields[0] ?? '')).join('\n');
  }
}
