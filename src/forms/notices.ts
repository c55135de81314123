// What consent banners and terms pages have in common. The word lists are model-labelled.
import type { Element } from 'domhandler';
import { closest } from '../page/dom.js';
import { captionOf, identifiersOf, isHidden, isPressable, proseOf } from './elements.js';
import { anyOf } from './vocabulary.js';

const COOKIES = anyOf({
  stems: 'cookie|gdpr|dsgvo|rgpd|куки|ciasteczk|eväste|çerez|クッキー|쿠키|your privacy',
  words: 'kakor',
});

export const TERMS = anyOf({
  stems: `terms|conditions|disclaimer|agreement|legal notice|bedingungen|haftungsausschluss|términos|condiciones|termos
    condizioni|voorwaarden|regulamin|услови|соглашени|条款|條款|协议|声明|規約|약관`,
});

export const REFUSE = anyOf({
  stems: `reject|declin|refus|disagree|(?:do not|don.t) (?:accept|agree|consent)|without (?:accept|agree)|ablehn|sans accepter
    rechaz|rejeit|recusar|rifiut|weiger|odrzu|odmítn|avvis|afvis|отклон|отказ|не (?:согла|принима)|拒绝|拒絕|不同意|拒否|同意しない|거부`,
  words: 'deny|no,? thanks',
});

export const ACCEPT = anyOf({
  stems: `accept|agree|acknowledge|understand|akzept|zustimm|stimme zu|einverstanden|verstanden|acept|aceit|accett|akkoord
    akcept|zgadzam|принять|принимаю|соглас|понятно|同意|接受|承諾|동의`,
  words: 'allow|got it|ok|okay',
});

const LONGEST_CAPTION = 60;
const SHORT_NOTICE = 600;
const TEXT_READ = 20_000;

export const isChoice = (element: Element): boolean =>
  isPressable(element) && !isHidden(element) && captionOf(element).length <= LONGEST_CAPTION;

export const isDialog = ({ name, attribs }: Element): boolean =>
  name === 'dialog' || /dialog$/.test(attribs.role ?? '');

/** Pages note in their outermost classes that a banner is showing, which makes no banner of them. */
export const isNamedForCookies = (element: Element): boolean =>
  element.name !== 'body' && element.name !== 'html' && COOKIES.test(identifiersOf(element));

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
  if (!TERMS.test(text))
    return COOKIES.test(text) || /consent/.test(`${text} ${identifiersOf(element)}`) ? 'cookies' : undefined;
  const aboutCookies =
    COOKIES.test(text) && (text.length < SHORT_NOTICE || COOKIES.test(text.slice(0, SHORT_NOTICE / 4)));
  return aboutCookies || closest(element, isNamedForCookies) ? 'cookies' : 'terms';
}
