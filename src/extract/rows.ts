import type { Query } from '../forms/model.js';
import type { Page } from '../page/page.js';
import { type Listed, ListReader } from './html/list.js';
import type { Item } from './html/regions.js';
import { leadsToRecord } from './identity/address.js';
import { valueAt } from './json/paths.js';
import { fragmentPage, jsonRows } from './json/rows.js';
import type { Layout, LinkRule } from './layout.js';
import type { Row, View } from './view.js';

export interface Listing {
  readonly rows: readonly Row[];
  readonly foreign?: Listed['foreign'];
  /** The markup that the rows came from, and their nodes in it. */
  readonly markup?: { readonly page: Page; readonly items: readonly Item[] };
}

/** The page that `view` is, or the markup that its JSON holds at `within`. */
export function markupOf(view: View, within?: readonly string[]): Page | undefined {
  if (view.kind === 'html') return view.page;
  const markup = within && valueAt(view.value, within);
  return typeof markup === 'string' ? fragmentPage(markup, view.url) : undefined;
}

/** Reads the rows of any view that `list` describes. */
export function rowReader(list: Layout['list'], link?: LinkRule): (view: View, query: Query) => Listing {
  if (list.kind === 'answer') return () => ({ rows: [] });
  if (list.kind === 'json')
    return (view) => ({ rows: view.kind === 'json' ? jsonRows(view.value, list, view.url) : [] });
  const reader = new ListReader(list, link?.path ? (href, base) => leadsToRecord(href, base, link) : undefined);
  return (view, query) => {
    const page = markupOf(view, list.within);
    if (!page) return { rows: [] };
    const { items, ...listed } = reader.read(page, query);
    return { ...listed, markup: { page, items } };
  };
}
