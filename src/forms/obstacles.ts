import type { Element } from 'domhandler';
import { closest, findElement, findElements, parentElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { captionOf, identifiersOf, isAddress, isHidden, isPressable, proseOf, typeOf, wordingOf } from './elements.js';
import { isChecked } from './fields.js';
import { pickSearchForm } from './find.js';
import { choiceLabel } from './labels.js';
import { surveyOf } from './survey.js';
import { ACCOUNT, anyOf, MAILING, PURCHASE } from './vocabulary.js';

// The word lists are model-labelled.

const COOKIES = anyOf({
  stems: 'cookie|consent|gdpr|dsgvo|rgpd|куки|ciasteczk|eväste|çerez|クッキー|쿠키|your privacy',
  words: 'kakor',
});

const REFUSE = anyOf({
  stems: `reject|declin|refus|disagree|(?:do not|don.t) (?:accept|agree|consent)|without (?:accept|agree)|ablehn|sans accepter
    rechaz|rejeit|recusar|rifiut|weiger|odrzu|odmítn|avvis|afvis|отклон|отказ|не (?:согла|принима)|拒绝|拒絕|不同意|拒否|同意しない|거부`,
  words: 'deny|no,? thanks',
});

const NECESSARY = anyOf({
  stems: `necessar|essential|required only|only required|notwendig|essenziell|erforderlich|nécessaire|essentiel|necesari
    necessári|noodzakelijk|niezbędn|nödvändig|необходим|必要|必須|필수`,
});

const DISMISS = anyOf({
  stems: '^[×✕✖x](?: |$)|schließen|закрыть|关闭|閉じる|닫기',
  words: 'close|dismiss|fermer|cerrar|chiudi',
});

const ACCEPT = anyOf({
  stems: `accept|agree|acknowledge|understand|akzept|zustimm|stimme zu|einverstanden|verstanden|acept|aceit|accett|akkoord
    akcept|zgadzam|принять|принимаю|соглас|понятно|同意|接受|承諾|동의`,
  words: 'allow|got it|ok|okay',
});

const CONTINUE = anyOf({
  stems: 'continu|proceed|weiter|fortfahren|продолжить|далее|继续|下一步|次へ|계속',
  words: 'enter|next|submit|go',
});

const TERMS = anyOf({
  stems: `terms|conditions|disclaimer|agreement|legal notice|bedingungen|haftungsausschluss|términos|condiciones|termos
    condizioni|voorwaarden|regulamin|услови|соглашени|条款|條款|协议|声明|規約|약관`,
});

/** From the least permissive to the most. */
const CONSENT_CHOICES = [REFUSE, NECESSARY, DISMISS, ACCEPT];

const LONGEST_CAPTION = 60;
const LONGEST_BANNER = 2500;
const BANNER_LEVELS = 6;

const isChoice = (element: Element): boolean =>
  isPressable(element) && !isHidden(element) && captionOf(element).length <= LONGEST_CAPTION;

const isDialog = ({ name, attribs }: Element): boolean => name === 'dialog' || /dialog$/.test(attribs.role ?? '');

/** Whether `button` stands in a small part of the page that speaks of cookies and holds nothing to type in. */
function inConsentBanner(button: Element): boolean {
  const takesText = (element: Element): boolean => ['text', 'search', 'password'].includes(typeOf(element));
  let level = parentElement(button);
  for (let climbed = 0; level && climbed < BANNER_LEVELS; climbed++, level = parentElement(level)) {
    if (level.name === 'body' || level.name === 'main' || findElement(level, takesText)) return false;
    const text = proseOf(level, LONGEST_BANNER);
    if (COOKIES.test(identifiersOf(level))) return true;
    if (text.length > LONGEST_BANNER && !isDialog(level)) return false;
    if (COOKIES.test(text.toLowerCase())) return true;
  }
  return false;
}

/** The least permissive button of a consent banner. */
export function findConsentChoice(page: Page): Element | undefined {
  // A link to an address is a choice only where the markup calls the banner one: prose about cookies has links too.
  const actsInPlace = (element: Element): boolean =>
    !isAddress(element.attribs.href) ||
    closest(element, (level) => level.name !== 'body' && (isDialog(level) || COOKIES.test(identifiersOf(level)))) !==
      undefined;
  const buttons = findElements(page.root, isChoice).map((element) => ({ element, wording: wordingOf(element) }));
  for (const choice of CONSENT_CHOICES) {
    const found = buttons.find(
      ({ element, wording }) => choice.test(wording) && actsInPlace(element) && inConsentBanner(element),
    );
    if (found) return found.element;
  }
  return undefined;
}

/** On a page that wants its terms accepted before it shows the form: what to tick, then what to press. */
export function findTermsAcceptance(page: Page): Element[] | undefined {
  const body = findElement(page.root, ({ name }) => name === 'body');
  if (!body || !TERMS.test(proseOf(body, Number.POSITIVE_INFINITY).toLowerCase())) return undefined;
  const survey = surveyOf(page);
  const agrees = (words: string): boolean => ACCEPT.test(words) && !REFUSE.test(words);
  const ticks = findElements(body, (element) => ['checkbox', 'radio'].includes(typeOf(element))).filter((tick) =>
    agrees(`${choiceLabel(tick, survey).toLowerCase()} ${identifiersOf(tick)}`),
  );
  const buttons = findElements(body, isChoice).filter((button) => {
    const wording = wordingOf(button);
    // "Agreement" and "Acceptable use" name a document; they do not accept it.
    if (/agreement|acceptab|соглашени/.test(wording) || [ACCOUNT, MAILING, PURCHASE].some((harm) => harm.test(wording)))
      return false;
    return agrees(wording) || (ticks.length > 0 && CONTINUE.test(wording));
  });
  const button = buttons
    .sort((one, other) => Number(isAddress(one.attribs.href)) - Number(isAddress(other.attribs.href)))
    .find(
      (candidate) => !answersCookies(candidate) && !sendsDetails(page, candidate) && !besideFinder(page, candidate),
    );
  const sameForm = (tick: Element): boolean => !button || survey.owners.get(tick) === survey.owners.get(button);
  return button && [...ticks.filter((tick) => sameForm(tick) && !isChecked(tick)), button];
}

/** Long terms may mention cookies, so a banner is told apart by its size. */
function answersCookies(button: Element): boolean {
  const SHORT_NOTICE = 400;
  const notice = closest(button, (level) => COOKIES.test(proseOf(level, SHORT_NOTICE).toLowerCase()));
  return (
    notice !== undefined &&
    inConsentBanner(button) &&
    !TERMS.test(wordingOf(button)) &&
    !findElement(notice, isTermsHeading)
  );
}

const isTermsHeading = (element: Element): boolean =>
  /^h[1-3]$/.test(element.name) && TERMS.test(proseOf(element, LONGEST_CAPTION).toLowerCase());

/** A form that also asks who the visitor is registers or orders something. */
function sendsDetails(page: Page, button: Element): boolean {
  const asks = (element: Element): boolean =>
    ['text', 'email', 'password', 'tel', 'textarea'].includes(typeOf(element)) &&
    element.attribs.readonly === undefined;
  const form = surveyOf(page).owners.get(button);
  const box =
    form && closest(button, (level) => level === form || TERMS.test(proseOf(level, LONGEST_BANNER).toLowerCase()));
  return box !== undefined && findElement(box, asks) !== undefined;
}

/** Where the page's own search form is already there, nothing stands before it, unless a dialog does. */
function besideFinder(page: Page, button: Element): boolean {
  if (closest(button, isDialog)) return false;
  const found = pickSearchForm(page);
  return found !== undefined && found.controls.length > 1;
}
