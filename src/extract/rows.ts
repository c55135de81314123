import { share } from '../collections.js';
import type { Query } from '../forms/model.js';
import type { Page } from '../page/page.js';
import type { Json } from './answer.js';
import { ListReader } from './html/list.js';
import type { Item } from './html/markup.js';
import { customField } from './html/matcher.js';
import { valueAt } from './json/paths.js';
import { fragmentPage, jsonRowReader, recordsAt } from './json/rows.js';
import type { Layout } from './layout.js';
import { TUNING } from './tuning.js';
import { printOf } from './values.js';
import type { Listing, Row, View } from './view.js';

/** The page that `view` is, or the markup that its JSON holds at `within`. */
export function markupOf(view: View, within?: readonly string[]): Page | undefined {
  if (view.kind === 'html') return view.page;
  const markup = within && valueAt(view.value, within);
  return typeof markup === 'string' ? fragmentPage(markup, view.url) : undefined;
}

type Described = Pick<Layout, 'list'> & Partial<Layout>;

/** Reads the rows of any view that the layout's list describes. */
export function rowReader({ list, link, identity, custom = {} }: Described): (view: View, query: Query) => Listing {
  if (list.kind === 'answer') return () => ({ rows: [] });
  const names = Object.keys(custom);
  /** `valueOf` reads the user's field of that name. */
  const withCustom = (row: Row, valueOf: (name: string) => Json | undefined): Row =>
    names.length > 0 ? { ...row, custom: Object.fromEntries(names.map((name) => [name, valueOf(name) ?? null])) } : row;
  if (list.kind === 'json') {
    const rowOf = jsonRowReader(list);
    const marks = [...new Set([...(identity?.fields ?? []), ...(identity?.telling ?? [])])];
    const isRecord = ({ fields }: Row): boolean =>
      marks.length > 1 && share(marks, (name) => printOf(fields, name) !== '') > TUNING.most;
    return (view) => {
      if (view.kind !== 'json') return { rows: [] };
      const read = (member: Json): Row =>
        withCustom(rowOf(member, view.url), (name) => valueAt(member, custom[name]?.split('.') ?? []));
      return { rows: recordsAt(view.value, list.path, (member) => isRecord(read(member))).map(read) };
    };
  }
  const reader = new ListReader(list, link);
  const readers = new Map(Object.entries(custom).map(([name, choice]) => [name, customField(choice)]));
  return (view, query) => {
    const page = markupOf(view, list.within);
    if (!page) return { rows: [] };
    const listing = reader.read(page, query);
    if (names.length === 0) return listing;
    const { rows, markup } = listing;
    const valueOf = (name: string, item?: Item) => item && readers.get(name)?.(item, page.base);
    return { ...listing, rows: rows.map((row, i) => withCustom(row, (name) => valueOf(name, markup.items[i]))) };
  };
}
