import type { Element } from 'domhandler';
import { closest, findElement, findElements, parentElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { captionOf, identifiersOf, isAddress, isHidden, isPressable, proseOf, typeOf, wordingOf } from './elements.js';
import { anyOf } from './vocabulary.js';

// The word lists are model-labelled.

export const COOKIES = anyOf({
  stems: 'cookie|consent|gdpr|dsgvo|rgpd|куки|ciasteczk|eväste|çerez|クッキー|쿠키|your privacy',
  words: 'kakor',
});

export const REFUSE = anyOf({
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

export const ACCEPT = anyOf({
  stems: `accept|agree|acknowledge|understand|akzept|zustimm|stimme zu|einverstanden|verstanden|acept|aceit|accett|akkoord
    akcept|zgadzam|принять|принимаю|соглас|понятно|同意|接受|承諾|동의`,
  words: 'allow|got it|ok|okay',
});

/** From the least permissive to the most. */
const CONSENT_CHOICES = [REFUSE, NECESSARY, DISMISS, ACCEPT];

const LONGEST_CAPTION = 60;
const LONGEST_BANNER = 2500;
const BANNER_LEVELS = 6;

export const isChoice = (element: Element): boolean =>
  isPressable(element) && !isHidden(element) && captionOf(element).length <= LONGEST_CAPTION;

export const isDialog = ({ name, attribs }: Element): boolean =>
  name === 'dialog' || /dialog$/.test(attribs.role ?? '');

/** Whether `button` stands in a small part of the page that speaks of cookies and holds nothing to type in. */
function inConsentBanner(button: Element): boolean {
  const takesText = (element: Element): boolean => ['text', 'search', 'password'].includes(typeOf(element));
  let level = parentElement(button);
  for (let climbed = 0; level && climbed < BANNER_LEVELS; climbed++, level = parentElement(level)) {
    if (level.name === 'body' || level.name === 'main' || findElement(level, takesText)) return false;
    const text = proseOf(level, LONGEST_BANNER);
    if (COOKIES.test(identifiersOf(level))) return true;
    if (level.name === 'footer' || level.name === 'fieldset') return false;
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
