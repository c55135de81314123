import type { Element } from 'domhandler';
import { closest, findElement, findElements } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { purposeOf } from './buttons.js';
import { landmarkOf } from './clusters.js';
import { captionOf, isAddress, isTickable, typeOf } from './elements.js';
import { pickSearchForm } from './find.js';
import { choiceLabel } from './labels.js';
import { isChoice, isDialog, noticeAround } from './notices.js';
import { isChecked } from './options.js';
import { surveyOf } from './survey.js';
import { words } from '../text/lexicon.js';

const leadsOn = (caption: string): boolean =>
  words.continue.opens(caption) || words.proceed.test(caption) || caption === 'enter';

const ASKS_FOR_DETAILS = new Set(['text', 'email', 'password', 'tel']);

/** On a page that wants its terms accepted before a search: what to tick, then what to press. */
export function findTermsAcceptance(page: Page): Element[] | undefined {
  const survey = surveyOf(page);
  const ticks = findElements(page.root, isTickable).filter((tick) => {
    const label = choiceLabel(tick, survey).toLowerCase();
    const required = typeOf(tick) === 'checkbox' && tick.attribs.required !== undefined;
    return (
      (required || words.accept.test(label) || words.haveRead.test(label)) &&
      !words.refuse.test(label) &&
      !words.mailing.test(label)
    );
  });
  // Buttons come before links, since a link beside a checkbox usually leads to the text of the terms.
  const choices = findElements(page.root, isChoice).sort(
    (one, other) => Number(leadsAway(one)) - Number(leadsAway(other)),
  );
  for (const button of choices) {
    const caption = captionOf(button).toLowerCase();
    const accepts = words.iAccept.opens(caption) && !words.refuse.test(caption);
    if (!accepts && !(ticks.length > 0 && leadsOn(caption) && !leadsAway(button))) continue;
    const own = ticks.filter((tick) => survey.owners.get(tick) === survey.owners.get(button));
    if ((accepts || own.length > 0) && isGate(page, button)) return [...own.filter((tick) => !isChecked(tick)), button];
  }
  return tickInSearchForm(page, ticks);
}

const leadsAway = ({ attribs }: Element): boolean => isAddress(attribs.href);

/** Whether `button` closes a text of terms, and not a cookie notice, a registration or an order. */
function isGate(page: Page, button: Element): boolean {
  const notice = noticeAround(button);
  if (notice?.subject !== 'terms' || purposeOf(button) === 'harmful') return false;
  const form = surveyOf(page).owners.get(button);
  const box = closest(button, (level) => level === notice.element || level === form);
  if (box && box.name !== 'body' && findElement(box, (field) => ASKS_FOR_DETAILS.has(typeOf(field)))) return false;
  return closest(button, isDialog) !== undefined || (!landmarkOf(button) && !showsFinder(page));
}

/** A lone keyword box may be the site's own, which its terms page carries like any other. */
const showsFinder = (page: Page): boolean => (pickSearchForm(page)?.controls.length ?? 0) > 1;

/** A search form may ask for the terms to be accepted with a tick of its own, and has no button for that. */
function tickInSearchForm(page: Page, ticks: readonly Element[]): Element[] | undefined {
  const open = ticks.filter(
    (tick) => !isChecked(tick) && words.terms.test(choiceLabel(tick, surveyOf(page)).toLowerCase()),
  );
  const own = open.length > 0 ? pickSearchForm(page)?.controls.flatMap(({ elements }) => elements) : undefined;
  const asked = open.filter((tick) => own?.includes(tick));
  return asked.length > 0 ? asked : undefined;
}
