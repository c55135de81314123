import type { Element } from 'domhandler';
import { isSubmitter } from '../../../forms/elements.js';
import { isSettable } from '../../../forms/fields.js';
import { optionsOf, optionValue } from '../../../forms/options.js';
import { surveyOf } from '../../../forms/survey.js';
import { isUnsafeToPress } from '../../../forms/vetoes.js';
import { findElements, textOf } from '../../../page/dom.js';
import type { Page } from '../../../page/page.js';
import { select, selectorOf } from '../../../page/selector.js';
import { numbersIn } from '../captions.js';
import type { PagerKind } from './kind.js';

/** The option for page `number`: by its number, or among ranges such as `21–40` by its place. */
function optionFor(element: Element, number: number): Element | undefined {
  const options = optionsOf(element);
  const spans = options.map((option) => numbersIn(textOf(option)) ?? numbersIn(/\d+/.exec(textOf(option))?.[0] ?? ''));
  const isRanges = spans.every((span, i) => span?.from === (spans[i - 1]?.to ?? 0) + 1);
  return isRanges ? options[number - 1] : options[spans.findIndex((span) => span?.from === number)];
}

/** The button of a form that holds nothing but this list. */
function ownButton(element: Element, page: Page): Element | undefined {
  const survey = surveyOf(page);
  const members = survey.forms.get(survey.owners.get(element) ?? element) ?? [];
  const isAlone = members.filter((member) => isSettable(member, survey)).length === 1;
  return isAlone ? members.find((member) => isSubmitter(member) && !isUnsafeToPress(member, survey)) : undefined;
}

/** A "Go to page" list. */
export const list: PagerKind = {
  candidates: (page) =>
    findElements(page.root, ({ name }) => name === 'select')
      .filter((element) => optionFor(element, 1) && optionFor(element, 2) && !isUnsafeToPress(element, surveyOf(page)))
      .map((element) => ({
        value: { kind: 'list', selector: selectorOf(element, page) },
        score: 5,
        why: ['its options count up from 1'],
      })),

  next({ selector = 'select' }, page, number) {
    const [element] = select(page, selector);
    const option = element && optionFor(element, number + 1);
    return option && { kind: 'choose', page, element, value: optionValue(option), submit: ownButton(element, page) };
  },
};
