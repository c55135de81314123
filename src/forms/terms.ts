import type { Element } from 'domhandler';
import { closest, findElement, findElements } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { purposeOf } from './buttons.js';
import { landmarkOf } from './clusters.js';
import { ACCEPT, COOKIES, isChoice, isDialog, REFUSE } from './consent.js';
import { captionOf, identifiersOf, isAddress, isTickable, proseOf, typeOf } from './elements.js';
import { isChecked } from './fields.js';
import { pickSearchForm } from './find.js';
import { choiceLabel } from './labels.js';
import { surveyOf } from './survey.js';
import { anyOf, MAILING } from './vocabulary.js';

// The word lists are model-labelled.

const TERMS = anyOf({
  stems: `terms|conditions|disclaimer|agreement|legal notice|bedingungen|haftungsausschluss|términos|condiciones|termos
    condizioni|voorwaarden|regulamin|услови|соглашени|条款|條款|协议|声明|規約|약관`,
});

/** A caption that accepts in the visitor's own voice, unlike "Acceptable use" or "We accept cards". */
const I_ACCEPT = new RegExp(
  `^(?:yes,? |ja,? |да,? )?(?:i |i have read and |ich |j.|eu |ik |я |我)?(?:${
    anyOf({
      stems: '同意|接受|承諾|동의|已阅读',
      words: `accept|agree|acknowledge|understand|akzeptieren?|zustimmen|stimme zu|einverstanden|accepter?|aceptar|acepto
        aceitar|aceito|concordo|accett[ao]|(?:ga )?akkoord|akceptuję|zgadzam się|принять|принимаю|соглас(?:ен|на)`,
    }).source
  })`,
);

const CONTINUE = anyOf({
  stems: '^(?:continu|proceed|weiter|fortfahren|продолжить|далее|继续|下一步|次へ|계속)',
  words: '^(?:enter|next|submit|go|ok)',
});

const ASKS_FOR_DETAILS = new Set(['text', 'email', 'password', 'tel']);
const SHORT_NOTICE = 600;

/** On a page that wants its terms accepted before it shows the form: what to tick, then what to press. */
export function findTermsAcceptance(page: Page): Element[] | undefined {
  const survey = surveyOf(page);
  const ticks = findElements(page.root, isTickable).filter((tick) => {
    const label = choiceLabel(tick, survey).toLowerCase();
    return ACCEPT.test(label) && !REFUSE.test(label) && !MAILING.test(label);
  });
  // Buttons come before links, since a link beside a checkbox usually leads to the text of the terms.
  const choices = findElements(page.root, isChoice).sort(
    (one, other) => Number(leadsAway(one)) - Number(leadsAway(other)),
  );
  for (const button of choices) {
    const caption = captionOf(button).toLowerCase();
    const accepts = I_ACCEPT.test(caption) && !REFUSE.test(caption);
    if (!accepts && !(ticks.length > 0 && CONTINUE.test(caption) && !leadsAway(button))) continue;
    const own = ticks.filter((tick) => survey.owners.get(tick) === survey.owners.get(button));
    if ((accepts || own.length > 0) && isGate(page, button)) return [...own.filter((tick) => !isChecked(tick)), button];
  }
  return undefined;
}

const leadsAway = ({ attribs }: Element): boolean => isAddress(attribs.href);

/** Whether `button` closes a text of terms, and not a cookie notice, a registration or an order. */
function isGate(page: Page, button: Element): boolean {
  const textIn = (level: Element): string => proseOf(level, Number.POSITIVE_INFINITY).toLowerCase();
  const notice = closest(button, (level) => TERMS.test(textIn(level)) || COOKIES.test(textIn(level)));
  if (!notice || purposeOf(button) === 'harmful') return false;
  const text = textIn(notice);
  // Long terms may mention cookies too.
  const aboutCookies = COOKIES.test(`${text} ${identifiersOf(notice)}`) && text.length < SHORT_NOTICE;
  const form = surveyOf(page).owners.get(button);
  const box = closest(button, (level) => level === notice || level === form);
  const asks = box && box.name !== 'body' && findElement(box, (field) => ASKS_FOR_DETAILS.has(typeOf(field)));
  if (!TERMS.test(text) || aboutCookies || asks) return false;
  return closest(button, isDialog) !== undefined || (!landmarkOf(button) && !showsFinder(page));
}

/** A lone keyword box may be the site's own, which its terms page carries like any other. */
const showsFinder = (page: Page): boolean => (pickSearchForm(page)?.controls.length ?? 0) > 1;
