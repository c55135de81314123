import type { Query } from '../forms/model.js';
import { childElements } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Fields, Json } from './answer.js';

/** What a site sent for a query. */
export type View = { kind: 'html'; page: Page } | { kind: 'json'; value: Json; url: string };

export interface Sample {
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

export const urlOf = (view: View): string => (view.kind === 'html' ? view.page.url : view.url);
export const baseOf = (view: View): string => (view.kind === 'html' ? view.page.base : view.url);

export const languageOf = ({ root }: Page): string => childElements(root)[0]?.attribs.lang ?? '';
