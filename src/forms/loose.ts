import type { Element } from 'domhandler';
import { isStepCaption } from '../extract/pager/captions.js';
import { closest, findElement, findElements, textOf } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { words } from '../text/lexicon.js';
import { choiceOf, groupsOf } from './choices.js';
import { choicesControl, type Control, controlsOf } from './controls.js';
import { identifiersOf, isClickable, isHidden, isTickable, sortsColumn } from './elements.js';
import { isSettable } from './fields.js';
import { mayPress } from './links.js';
import { surveyOf } from './survey.js';

/** The site's own header, footer and dialogs hold nothing that narrows a list. */
export const inPageFrame = (element: Element): boolean =>
  closest(
    element,
    ({ name, attribs }) =>
      ['header', 'footer', 'dialog'].includes(name) || ['banner', 'contentinfo', 'dialog'].includes(attribs.role ?? ''),
  ) !== undefined && closest(element, ({ name }) => name === 'main') === undefined;

/** The filters on a page that are none of `taken`: lists outside any form, and groups of tabs or buttons. */
export function looseControls(page: Page, taken: readonly Control[]): Control[] {
  const survey = surveyOf(page);
  const own = new Set(taken.flatMap(({ elements }) => elements));
  const fields = survey.loose.filter((field) => !own.has(field) && isSettable(field, survey) && !inPageFrame(field));
  const lists = controlsOf(fields, survey).filter(
    ({ input, elements: [first] }) =>
      input.kind === 'list' &&
      first &&
      !words.preference.test(identifiersOf(first)) &&
      !input.options.some(({ label }) => label === '1'),
  );
  const names = new Set(taken.map(({ input }) => input.name));
  return [...lists, ...buttonGroups(page)].filter(({ input }) => !names.has(input.name) && names.add(input.name));
}

/** Tabs, toggles, and menus whose entries have counts. Scripts handle them, so they lead to no address of their own. */
function buttonGroups(page: Page): Control[] {
  const survey = surveyOf(page);
  const isMember = (element: Element): boolean =>
    (element.attribs.role === 'tab' || isClickable(element)) &&
    !survey.owners.has(element) &&
    !isHidden(element) &&
    !findElement(element, (inner) => isTickable(inner) || isClickable(inner)) &&
    !isStepCaption(textOf(element)) &&
    !sortsColumn(element) &&
    !inPageFrame(element);
  return groupsOf(findElements(page.root, isMember)).flatMap(([container, members]) => {
    const choices = members.map(choiceOf).filter(({ label }) => label !== '');
    const toggles = members.every(({ attribs }) => attribs.role === 'tab' || attribs['aria-pressed'] !== undefined);
    const counted = choices.filter(({ count }) => count !== undefined);
    const isFilter = toggles || (counted.length > 1 && counted.length >= choices.length - 1);
    const isDistinct = new Set(choices.map(({ label }) => label)).size === choices.length && choices.length > 1;
    return isFilter && isDistinct && members.every((member) => mayPress(member, page))
      ? [choicesControl(container, members)]
      : [];
  });
}
