import type { Element } from 'domhandler';
import { findElement, findElements, textOf, tidy } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { type Wording, words } from '../text/lexicon.js';
import { textOfAll } from './html/markup.js';

const CAPTCHA = /captcha|turnstile|challenge-(?:form|platform|running)|cf-chl/i;
const DENYING_STATUSES = new Set([401, 403, 451]);
/** A block page says little. A longer page that has these words is about them. */
const LONGEST = { brief: 1500, bare: 400, lead: 10 };

const isCaptcha = ({ name, attribs }: Element): boolean =>
  name !== 'script' && name !== 'a' && CAPTCHA.test([attribs.class, attribs.id, attribs.name, attribs.src].join(' '));

/** A form that asks for more than the CAPTCHA has a purpose of its own, such as a message or a login. */
const isOtherInput = (element: Element): boolean =>
  !isCaptcha(element) &&
  (element.name === 'textarea' ||
    (element.name === 'input' && /^(?:email|password|tel)$/i.test(element.attribs.type ?? '')));

/** Why a reply is a CAPTCHA or a block page; undefined if it is neither. */
export function blockReason(status: number, page?: Page): string | undefined {
  const shown = page && reasonShown(page, status >= 400);
  return shown ?? (DENYING_STATUSES.has(status) ? `The site denies access (status ${status}).` : undefined);
}

/** A search box or a list to choose from, which an ordinary page has and a block page seldom. */
const isSearchControl = (element: Element): boolean =>
  !isCaptcha(element) &&
  (element.name === 'select' || (element.name === 'input' && /^(?:text|search|)$/i.test(element.attribs.type ?? '')));

function reasonShown({ root }: Page, failed: boolean): string | undefined {
  const text = tidy(textOfAll(root.children));
  const isBrief = text.length < LONGEST.brief;
  const isBare = text.length < LONGEST.bare && !findElement(root, isSearchControl);
  const headings = findElements(root, ({ name }) => /^(?:title|h1|h2)$/.test(name)).map(textOf);
  // A heading that goes on to the words, as in "Results for …", only quotes them.
  const says = (pattern: Wording): boolean =>
    ((failed || isBrief) && headings.some((heading) => (pattern.exec(heading)?.index ?? Infinity) < LONGEST.lead)) ||
    ((isBare || (failed && isBrief)) && pattern.test(text));
  const asks = findElement(root, isCaptcha)
    ? failed || isBare || (isBrief && words.challenge.test(text))
    : says(words.challenge);
  if (asks && !findElement(root, isOtherInput)) return 'The site asks for a CAPTCHA.';
  return says(words.denial) ? `The site shows a block page: "${text.slice(0, 100)}"` : undefined;
}
