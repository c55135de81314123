import type { Element } from 'domhandler';
import { getDomain } from 'tldts';
import { landmarkOf } from '../forms/clusters.js';
import { type FoundForm, findForms, pickSearchForm, selectorOf } from '../forms/find.js';
import { findElements } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { wideHash } from '../page/signature.js';
import { Recent } from './recent.js';
import { routeOf } from './shape.js';

export interface SpottedForm {
  /** Equal on every page that carries this form. */
  readonly fingerprint: string;
  /** Null for the form that a harvest of the page would choose by itself. */
  readonly selector: string | null;
}

/** The title of an article, below its folder. */
const SLUG = /(?<=.\/)[^/-]*(-[^/-]*){3,}/g;
const FORM_PARTS = new Set(['form', 'input', 'select']);

/** Finds the search forms of a crawl's pages. Most pages repeat the forms of others, and those are passed over. */
export class FormSpotter {
  private readonly outlines = new Recent<number, true>(10_000);

  spot(page: Page): SpottedForm[] {
    const parts = findElements(page.root, ({ name, attribs }) => FORM_PARTS.has(name) || attribs.role === 'combobox');
    if (parts.length === 0) return [];
    const url = new URL(page.url);
    const names = parts.map((part) => (part.name === 'form' ? targetOf(page, part) : part.attribs.name));
    const outline = wideHash(`${url.host} ${routeOf(url)} ${names.join()}`);
    if (this.outlines.get(outline)) return [];
    this.outlines.set(outline, true);

    const found = findForms(page).filter(({ search, element }) => search && staysOnHost(page, element));
    const main = found.length > 0 ? pickSearchForm(page)?.element : undefined;
    return found.map((form) => ({
      fingerprint: fingerprintOf(page, form),
      selector: form.element === main ? null : selectorOf(form.element, page),
    }));
  }
}

const actionOf = (page: Page, { attribs }: Element): URL | null => URL.parse(attribs.action || page.url, page.base);

/** A box that searches the whole web, or another site, is not this site's form. */
function staysOnHost(page: Page, element: Element): boolean {
  const action = actionOf(page, element);
  return !action?.host || isRelated(action.hostname, new URL(page.url).hostname);
}

const isRelated = (one: string, other: string): boolean => (getDomain(one) ?? one) === (getDomain(other) ?? other);

/** Where a form is sent. One that is sent to its own page is known by its route, or by its place in every page's frame. */
function targetOf(page: Page, element: Element): string {
  const own = new URL(page.url);
  const action = actionOf(page, element);
  if (action?.host && action.pathname !== own.pathname) return withoutIds(action);
  return landmarkOf(element) ? '' : withoutIds(own).replace(SLUG, '*');
}

const withoutIds = ({ pathname }: URL): string =>
  pathname.replace(/;[^/]*/g, '').replace(/(?<=\/)(\d|[^/]*\d{3})[^/]*/g, '*');

function fingerprintOf(page: Page, { element, controls }: FoundForm): string {
  const inputs = controls.map(({ input }) => input.name).sort();
  return wideHash(`${targetOf(page, element)} ${inputs.join()}`).toString(36);
}
