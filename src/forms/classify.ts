import type { Element } from 'domhandler';
import { findElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Cluster } from './clusters.js';
import { identifiersOf, isTickable } from './elements.js';
import { doubtAbout } from './evidence.js';
import { type Facts, factsOf, has, hasDateRange, isKeywordBox, offersAny } from './facts.js';
import { optionsOf, optionValue } from './options.js';
import { surveyOf } from './survey.js';
import { vetoOf } from './vetoes.js';
import { words } from '../text/lexicon.js';
import { DESTINATION } from './vocabulary.js';

export interface Verdict {
  /** Log odds that the cluster is a search form. */
  readonly score: number;
  /** The features that it shows. */
  readonly reasons: string[];
  /** Whether it may never be sent, even if the user asks for it. */
  readonly vetoed: boolean;
  /** Why it is not sent unless the user vouches for it or, if it is vetoed, not at all. */
  readonly refusal?: string;
}

const isSearchFlag = ({ attribs: { type, name = '', value = '' } }: Element): boolean =>
  type === 'hidden' && words.search.test(`${name} ${value.length < 20 ? value : ''}`.toLowerCase());

const isJumpMenu = (list: Element): boolean =>
  /location|window\.open/.test(list.attribs.onchange ?? '') ||
  optionsOf(list)
    .slice(1, 3)
    .some((option) => /^(https?:)?\//.test(optionValue(option)));

const VETOED = -20;

const BIAS = -2;

const FEATURES: readonly (readonly [name: string, weight: number, shows: (facts: Facts) => boolean])[] = [
  ['search button', 3.5, ({ button }) => button?.purpose === 'search'],
  [
    'filter button',
    2,
    ({ button, caption }) =>
      button?.purpose === 'filter' || (button?.purpose === 'proceed' && words.filter.test(caption)),
  ],
  ['search role', 2.5, ({ form, boxes }) => form?.attribs.role === 'search' || has(boxes, 'search')],
  ['search in its names', 2, ({ names }) => words.search.test(names)],
  ['filter in its names', 1.5, ({ names, action }) => words.filter.test(`${names} ${action}`)],
  ['search around it', 1, ({ surroundings }) => words.search.test(surroundings)],
  ['search in its action', 2, ({ action }) => words.search.test(action)],
  ['results in its action', 1, ({ action }) => words.results.test(action)],
  ['a range of dates', 1.5, hasDateRange],
  ['search in a box', 2.5, ({ prompts }) => words.search.test(prompts)],
  ['search in its text', 1, ({ text }) => words.search.test(text)],
  ['keyword box', 2, ({ boxes }) => boxes.some(isKeywordBox)],
  ['sent by GET', 1.5, ({ byGet }) => byGet],
  ['facet names', 1, ({ fieldNames }) => fieldNames.some((name) => words.facet.test(name))],
  [
    'search or filter in a list',
    2,
    ({ lists }) => lists.map(identifiersOf).some((names) => words.search.test(names) || words.filter.test(names)),
  ],
  ['search in a hidden field', 1.5, ({ container }) => findElement(container, isSearchFlag) !== undefined],
  ['several lists', 2.5, ({ lists }) => lists.filter((list) => !words.preference.test(identifiersOf(list))).length > 1],
  ['a list offers "any"', 1, ({ lists }) => lists.some(offersAny)],
  ['one box', 0.5, ({ boxes }) => boxes.length === 1],
  ['no box', -1, ({ boxes }) => boxes.length === 0],
  ['only ticks', -1, ({ fields }) => fields.every(isTickable)],
  [
    'only preferences',
    -3,
    ({ fields }) => fields.every((field) => field.name === 'select' && words.preference.test(identifiersOf(field))),
  ],
  ['jump menu', -3, ({ boxes, lists }) => boxes.length === 0 && lists.length > 0 && lists.every(isJumpMenu)],
  ['text area', -4, ({ fields }) => has(fields, 'textarea')],
  ['e-mail box', -4, ({ boxes, prompts }) => has(boxes, 'email') || words.email.test(prompts)],
  ['personal details', -2, ({ boxes, prompts }) => has(boxes, 'tel') || words.personal.test(prompts)],
  ['quantity', -2, ({ fieldNames }) => fieldNames.some((name) => words.quantity.test(name))],
  ['account', -3, ({ names, action, prompts }) => words.account.test(`${names} ${action} ${prompts}`)],
  [
    'enrolment',
    -2,
    ({ names, action }) => words.enrol.test(`${names} ${action}`) && !words.search.test(`${names} ${action}`),
  ],
  ['mailing list', -3, ({ names, action, text }) => words.mailing.test(`${names} ${action} ${text}`)],
  ['message', -2, ({ names, action, prompts }) => words.message.test(`${names} ${action} ${prompts}`)],
  ['purchase', -2, ({ names, action }) => words.purchase.test(`${names} ${action}`)],
  ['send button', -2, ({ caption }) => words.send.test(caption)],
  ['leads to a further step', -1.5, ({ caption }) => words.continue.opens(caption)],
  ['asks for a page or an address', -2, ({ fieldNames }) => fieldNames.every((name) => DESTINATION.test(name))],
];

export function classify(cluster: Cluster, page: Page): Verdict {
  const facts = factsOf(cluster, surveyOf(page));
  const veto = vetoOf(facts);
  if (veto) return { score: VETOED, reasons: [veto], vetoed: true, refusal: veto };
  const shown = FEATURES.filter(([, , shows]) => shows(facts));
  return {
    score: shown.reduce((sum, [, weight]) => sum + weight, BIAS),
    reasons: shown.map(([name]) => name),
    vetoed: false,
    refusal: doubtAbout(facts, page),
  };
}
