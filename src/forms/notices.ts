// What consent banners and terms pages have in common.
import type { Element } from 'domhandler';
import { closest } from '../page/dom.js';
import { captionOf, identifiersOf, isHidden, isPressable, proseOf } from './elements.js';
import { words } from '../text/lexicon.js';

const LONGEST_CAPTION = 60;
const SHORT_NOTICE = 600;
const TEXT_READ = 20_000;

export const isChoice = (element: Element): boolean =>
  isPressable(element) && !isHidden(element) && captionOf(element).length <= LONGEST_CAPTION;

export const isDialog = ({ name, attribs }: Element): boolean =>
  name === 'dialog' || /dialog$/.test(attribs.role ?? '');

/** Pages note in their outermost classes that a banner is showing, which makes no banner of them. */
export const isNamedForCookies = (element: Element): boolean =>
  element.name !== 'body' && element.name !== 'html' && words.cookies.test(identifiersOf(element));

export interface Notice {
  readonly element: Element;
  readonly subject: 'cookies' | 'terms';
}

/** The nearest text around `button` that it could be an answer to. */
export function noticeAround(button: Element): Notice | undefined {
  const element = closest(button, (level) => level !== button && subjectOf(level) !== undefined);
  const subject = element && subjectOf(element);
  return element && subject && { element, subject };
}

/** A page may have a button in each of a thousand rows, all of which ask about the same table. */
const subjects = new WeakMap<Element, Notice['subject'] | undefined>();

function subjectOf(element: Element): Notice['subject'] | undefined {
  if (!subjects.has(element)) subjects.set(element, readSubject(element));
  return subjects.get(element);
}

/** A cookie notice may link to the terms, and long terms may mention cookies. */
function readSubject(element: Element): Notice['subject'] | undefined {
  if (isNamedForCookies(element)) return 'cookies';
  const text = proseOf(element, TEXT_READ).toLowerCase();
  if (!words.terms.test(text))
    return words.cookies.test(text) || /consent/.test(`${text} ${identifiersOf(element)}`) ? 'cookies' : undefined;
  const aboutCookies =
    words.cookies.test(text) && (text.length < SHORT_NOTICE || words.cookies.test(text.slice(0, SHORT_NOTICE / 4)));
  return aboutCookies || closest(element, isNamedForCookies) ? 'cookies' : 'terms';
}
