import type { Element } from 'domhandler';
import type { Page } from '../page/page.js';
import { controlsOf } from './controls.js';
import { captionOf, isAddress, isDisabled, isSubmitter } from './elements.js';
import { destinationOf, type FormEntry, encodeBody, formCharset, urlEncoded } from './encoding.js';
import { entriesOf, type FieldValues, fieldValuesFor } from './entries.js';
import { isSettable } from './fields.js';
import type { FoundForm } from './find.js';
import type { Query, Submission } from './model.js';
import { postBackOf } from './postback.js';
import { isUnsafeLink } from './safety.js';
import { surveyOf } from './survey.js';
import { isUnsafeToPress } from './vetoes.js';

/** The request that a browser sends when `query` is filled in and the form's button is pressed. */
export function buildSubmission(page: Page, found: FoundForm, query: Query): Submission | undefined {
  if (found.element.name !== 'form' || found.vetoed) return undefined;
  return send(page, found.element, fieldValuesFor(found.controls, query), found.submit);
}

/** `address` with these parameters in place of its own of the same names. An empty one is left out. */
export function withParameters(address: string, parameters: Query, charset: string): string {
  const entries = Object.entries(parameters).map(([name, value]) => ({ name, value }));
  if (entries.length === 0) return address;
  const url = new URL(address);
  const pairs = url.search.slice(1).split('&');
  const kept = pairs.filter((pair) => !entries.some(({ name }) => new URLSearchParams(pair).has(name)));
  const filled = entries.filter(({ value }) => value !== '');
  url.search = [...kept, urlEncoded(filled, formCharset(charset))].filter(Boolean).join('&');
  return url.href;
}

/**
 * The request that follows from pressing a link or a button, or from changing a list that posts its form back.
 * Undefined if only a script can tell, or if it could change something on the site.
 */
export function submissionFor(page: Page, element: Element, values: Query = {}): Submission | undefined {
  const postBack = postBackOf(element);
  const { href } = element.attribs;
  if (!postBack && isAddress(href)) return follow(page, href, captionOf(element));
  if (!postBack && (!isSubmitter(element) || isDisabled(element))) return undefined;

  const survey = surveyOf(page);
  const [stateful] =
    [...survey.forms].find(([, all]) => all.some(({ attribs }) => attribs.name === '__VIEWSTATE')) ?? [];
  const form = survey.owners.get(element) ?? (postBack && stateful);
  const members = (form && survey.forms.get(form)) ?? [];
  if (!form || isUnsafeToPress(element, survey)) return undefined;
  const fields = Object.keys(values).length > 0 ? members.filter((member) => isSettable(member, survey)) : [];
  return send(page, form, fieldValuesFor(controlsOf(fields, survey), values), element);
}

function follow(page: Page, href: string, caption: string): Submission | undefined {
  const url = requestUrl(href, page);
  return url && !isUnsafeLink(url.href, caption) ? { method: 'GET', url: url.href } : undefined;
}

function requestUrl(href: string, page: Page): URL | undefined {
  const url = destinationOf(href, page);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  url.hash = '';
  return url;
}

function send(page: Page, form: Element, fieldValues: FieldValues, trigger?: Element): Submission | undefined {
  const postBack = trigger && postBackOf(trigger);
  // ASP.NET's own buttons send the form natively; those that call __doPostBack do so instead.
  const native = trigger && isSubmitter(trigger) && !trigger.attribs.onclick?.includes('__doPostBack');
  const pressed = native ? trigger : undefined;
  const setting = (name: string): string => (pressed?.attribs[`form${name}`] ?? form.attribs[name] ?? '').trim();
  const method = setting('method').toLowerCase();
  const url = requestUrl(postBack?.action ?? (setting('action') || page.url), page);
  if (!url || method === 'dialog') return undefined;

  const charset = formCharset(page.charset, form.attribs['accept-charset']);
  let entries = entriesOf(surveyOf(page).forms.get(form) ?? [], fieldValues, charset, pressed);
  if (postBack && !native) {
    entries = withEntry(withEntry(entries, '__EVENTTARGET', postBack.target), '__EVENTARGUMENT', postBack.argument);
  }
  if (method !== 'post') {
    url.search = `?${urlEncoded(entries, charset)}`;
    return { method: 'GET', url: url.href };
  }
  const { type, body } = encodeBody(entries, setting('enctype').toLowerCase(), charset);
  return { method: 'POST', url: url.href, headers: { 'content-type': type }, body };
}

function withEntry(entries: readonly FormEntry[], name: string, value: string): FormEntry[] {
  const place = entries.findIndex((entry) => entry.name === name);
  return place < 0 ? [...entries, { name, value }] : entries.with(place, { name, value });
}
