import type { Element } from 'domhandler';
import { closest, findElement, findElements } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { identifiersOf, isAddress, proseOf, typeOf, wordingOf } from './elements.js';
import { isChoice, isDialog, isNamedForCookies, noticeAround } from './notices.js';
import { pattern, words } from '../text/lexicon.js';

const DISMISS = pattern`^x(?: |$)|${words.dismiss}`;

/** From the least permissive to the most. */
const CHOICES: readonly ((wording: string, banner: Element) => boolean)[] = [
  (wording) => words.refuse.test(wording),
  (wording) => words.necessary.test(wording) && !words.optional.test(wording),
  (wording) => DISMISS.test(wording) && !words.accept.test(wording),
  // Where settings offer less, leaving the banner unanswered grants less too.
  (wording, banner) => words.accept.test(wording) && !findElement(banner, opensSettings),
];

const WORDINGS = [words.refuse, words.necessary, DISMISS, words.accept];
const LONGEST_BANNER = 2500;

const opensSettings = (element: Element): boolean =>
  isChoice(element) && !isAddress(element.attribs.href) && words.settings.test(wordingOf(element));

const takesText = (element: Element): boolean => ['text', 'search', 'password', 'email'].includes(typeOf(element));

const isCalledBanner = (element: Element): boolean =>
  isDialog(element) ||
  isNamedForCookies(element) ||
  (element.name !== 'body' && identifiersOf(element).includes('consent'));

/** The small part of the page around `button` that speaks of cookies and holds nothing to type in. */
function bannerOf(button: Element): Element | undefined {
  const { element, subject } = noticeAround(button) ?? {};
  if (!element || subject !== 'cookies' || findElement(element, takesText)) return undefined;
  const called = closest(element, isCalledBanner);
  if (called && !findElement(called, takesText)) return called;
  // A link to an address is a choice only where the markup calls the banner one: prose about cookies has links too.
  if (isAddress(button.attribs.href) || ['html', 'body', 'main', 'footer', 'fieldset'].includes(element.name))
    return undefined;
  return proseOf(element, LONGEST_BANNER).length <= LONGEST_BANNER ? element : undefined;
}

/** The least permissive button of a consent banner. */
export function findConsentChoice(page: Page): Element | undefined {
  const offers = findElements(page.root, isChoice).flatMap((element) => {
    const wording = wordingOf(element);
    // "Reject and subscribe" leads to a till.
    const free = !words.mailing.test(wording) && !words.purchase.test(wording);
    const banner = free && WORDINGS.some((pattern) => pattern.test(wording)) && bannerOf(element);
    return banner ? [{ element, wording, banner }] : [];
  });
  return CHOICES.flatMap((fits) => offers.filter(({ wording, banner }) => fits(wording, banner)))[0]?.element;
}
