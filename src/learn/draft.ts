import type { Element } from 'domhandler';
import type { Layout } from '../extract/layout.js';
import type { Evidence } from '../extract/learn.js';
import { ResultReader } from '../extract/reader.js';
import type { SampleView, View } from '../extract/view.js';
import type { Input, Query, SearchForm } from '../forms/model.js';
import type { PageForm } from '../forms/page-form.js';
import { findElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { hasScripts } from '../page/view.js';
import { settingsFor } from '../recipe/bindings/index.js';
import type { Candidate } from '../recipe/decision.js';
import type { Pager, PartialRecipe } from '../recipe/recipe.js';
import { Fetched } from '../session/codecs.js';
import type { PoolLimits } from '../session/pool.js';
import type { Replay, Session } from '../session/session.js';
import type { Access, Delivery, Route } from '../session/transport.js';

export interface LearnOptions extends PoolLimits {
  readonly browserOnly: boolean;
  /** What an earlier harvest learned. It is kept for as long as it works. */
  readonly known?: PartialRecipe;
  /** What the user wrote. It wins over what is learned. */
  readonly written?: PartialRecipe;
  /** The opening queries are the user's exact questions. */
  readonly isLookup?: boolean;
  /** Exact questions to try if the opening queries bring no list. */
  readonly questions?: (form: SearchForm) => Promise<Iterable<Query>>;
  /** Tells the user of a part that was set aside or learned again. */
  readonly notify?: (message: string) => void;
}

/** A recipe in the making, with the session in which it is tried. */
export interface Draft {
  readonly access: Access;
  options: LearnOptions;
  readonly route: Route;
  readonly replay: Replay;
  readonly session: Session;
  /** The pagers that were weighed, with what trying each showed. */
  pagers?: readonly Candidate<Pager>[];
  /** What the list was learned from, and that answer's page as it was drawn. */
  evidence?: Evidence;
  shown?: Page;
  /** The untouched search form. */
  blank: PageForm;
  /** The same page as it was fetched, before its scripts ran. */
  fetched?: Page;
  /** What the page sent while the form was loaded and read. */
  loading: Delivery['exchanges'];
}

export const settingsOf = ({ route }: Pick<Draft, 'route'>, query: Query) => settingsFor(route.inputs, query);

export const inputNames = (inputs: readonly Input[]): string[] => inputs.map(({ name }) => name);

export const asView = ({ page }: { page: Page }): View => ({ kind: 'html', page });

export const recordsIn = ({ blank }: Draft, layout: Layout, { view, query }: SampleView) =>
  new ResultReader(layout, blank.page).read(view, query, 1).records;

const actsByItself = ({ name, attribs }: Element): boolean =>
  ['iframe', 'frame', 'template'].includes(name) ||
  attribs['http-equiv']?.toLowerCase() === 'refresh' ||
  /^\s*javascript:/i.test(attribs.href ?? attribs.action ?? '') ||
  Object.keys(attribs).some((key) => key.startsWith('on'));

/** Whether a browser would show just what was fetched. */
export const isPlain = (page: Page): boolean => !hasScripts(page) && !findElement(page.root, actsByItself);

/** Whether it came over HTTP, is plain, and is in the encoding in which a browser would read it. */
export const needsNoBrowser = (document: Delivery['document']): boolean =>
  document instanceof Fetched && document.isCertain && isPlain(document.page);
