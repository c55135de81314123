import type { Query } from '../forms/model.js';
import { childElements } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Fields, Json } from './answer.js';
import type { Item } from './html/markup.js';

/** What a site sent for a query. */
export type View = { kind: 'html'; page: Page } | { kind: 'json'; value: Json; url: string };

export interface SampleView {
  view: View;
  query: Query;
}

/** A record as it stands in one view, before it has an identity. */
export interface Row {
  readonly fields: Fields;
  /** Place or field → address, as written. */
  readonly links: ReadonlyMap<string, string>;
  /** The user's own fields. They are laid over the rest once the row has its id. */
  readonly custom?: Fields;
}

/** The rows of one view. */
export interface Listing {
  readonly rows: readonly Row[];
  /** No row has every part that the learned records had, or their kind of link. */
  readonly foreign?: boolean;
  /** The markup that the rows came from, and their nodes in it. */
  readonly markup?: { readonly page: Page; readonly items: readonly Item[] };
}

export const urlOf = (view: View): string => (view.kind === 'html' ? view.page.url : view.url);
export const baseOf = (view: View): string => (view.kind === 'html' ? view.page.base : view.url);

export const languageOf = ({ root }: Page): string => childElements(root)[0]?.attribs.lang ?? '';
