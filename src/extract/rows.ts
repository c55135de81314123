import { share } from '../collections.js';
import type { Query } from '../forms/model.js';
import type { Page } from '../page/page.js';
import type { Json } from './answer.js';
import { type Listed, ListReader } from './html/list.js';
import type { Item } from './html/markup.js';
import { customField } from './html/matcher.js';
import { valueAt } from './json/paths.js';
import { fragmentPage, jsonRowReader, recordsAt } from './json/rows.js';
import type { Layout } from './layout.js';
import { TUNING } from './tuning.js';
import { printOf } from './values.js';
import { type Row, urlOf, type View } from './view.js';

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

/** Reads the rows of any view that the layout's list describes. */
export function rowReader({
  list,
  link,
  identity,
  custom = {},
}: Pick<Layout, 'list'> & Partial<Layout>): (view: View, query: Query) => Listing {
  if (list.kind === 'answer') return () => ({ rows: [] });
  const choices = Object.entries(custom);
  const withCustom = (row: Row, values: readonly Json[]): Row =>
    choices.length > 0
      ? { ...row, custom: Object.fromEntries(choices.map(([name], i) => [name, values[i] ?? null])) }
      : row;
  if (list.kind === 'json') {
    const rowOf = jsonRowReader(list);
    const marks = [...new Set([...(identity?.fields ?? []), ...(identity?.telling ?? [])])];
    return (view) => {
      const url = urlOf(view);
      const isRecord = (member: Json): boolean => {
        const { fields } = rowOf(member, url);
        return marks.length > 1 && share(marks, (name) => printOf(fields, name) !== '') > TUNING.most;
      };
      const members = view.kind === 'json' ? recordsAt(view.value, list.path, isRecord) : [];
      return {
        rows: members.map((member) =>
          withCustom(
            rowOf(member, url),
            choices.map(([, path]) => valueAt(member, path.split('.')) ?? null),
          ),
        ),
      };
    };
  }
  const reader = new ListReader(list, link);
  const readers = choices.map(([, choice]) => customField(choice));
  return (view, query) => {
    const page = markupOf(view, list.within);
    if (!page) return { rows: [] };
    const { items, rows, foreign } = reader.read(page, query);
    if (choices.length === 0) return { rows, foreign, markup: { page, items } };
    const customIn = (item?: Item): Json[] => (item ? readers.map((read) => read(item, page.base)) : []);
    return { rows: rows.map((row, i) => withCustom(row, customIn(items[i]))), foreign, markup: { page, items } };
  };
}
