import type { Element } from 'domhandler';
import { captionOf } from '../../src/forms/elements.js';
import { type FoundForm, pickSearchForm } from '../../src/forms/find.js';
import { findElement } from '../../src/page/dom.js';
import { type Page, parsePage } from '../../src/page/page.js';

export const pageWith = (body: string, path = '/find', charset?: string): Page =>
  parsePage(`<!doctype html><body>${body}`, `http://shop.test${path}`, charset);

export function searchFormOn(page: Page, selector?: string): FoundForm {
  const found = pickSearchForm(page, selector);
  if (!found) throw new Error('The page has no search form.');
  return found;
}

export function elementById(page: Page, id: string): Element {
  const element = findElement(page.root, ({ attribs }) => attribs.id === id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

export const caption = (element?: Element): string | undefined => element && captionOf(element);

export const list = (name: string, ...options: string[]): string =>
  `<select name="${name}">${options.map((option) => `<option>${option}</option>`).join('')}</select>`;

/** A page as ASP.NET draws it: one posted form around everything. */
export const webForm = (body: string): string => `<form method="post" action="/Default.aspx">
  <input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__EVENTARGUMENT">
  <input type="hidden" name="__VIEWSTATE" value="c3RhdGU=">${body}</form>`;
