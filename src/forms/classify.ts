import type { Element } from 'domhandler';
import { findElement, parentElement } from '../page/dom.js';
import type { Cluster } from './clusters.js';
import { identifiersOf, isTickable, proseOf, splitIdentifiers, typeOf, wordingOf } from './elements.js';
import { optionsOf, optionValue } from './fields.js';
import { isUnsafeLink } from './safety.js';
import * as words from './vocabulary.js';

export interface Verdict {
  /** Log odds that the cluster is a search form. */
  readonly score: number;
  /** The features that it shows. */
  readonly reasons: string[];
  /** Whether it may never be sent, even if the user asks for it. */
  readonly vetoed: boolean;
}

/** What the features look at. All text is in lower case. */
interface Facts extends Cluster {
  readonly boxes: readonly Element[];
  readonly lists: readonly Element[];
  readonly fieldNames: readonly string[];
  readonly action: string;
  /** Names, ids and classes of the container and of what is just around it. */
  readonly names: string;
  readonly surroundings: string;
  /** Names, placeholders and tooltips of the boxes. */
  readonly prompts: string;
  readonly text: string;
}

const TEXT_READ = 300;

const has = (fields: readonly Element[], ...types: string[]): boolean =>
  fields.some((field) => types.includes(typeOf(field)));

export const isPosted = ({ form, button }: Cluster): boolean =>
  (button?.element.attribs.formmethod ?? form?.attribs.method)?.toLowerCase() === 'post';

const isSearchFlag = ({ attribs: { type, name = '', value = '' } }: Element): boolean =>
  type === 'hidden' && words.SEARCH.test(`${name} ${value.length < 20 ? value : ''}`.toLowerCase());

const isJumpMenu = (list: Element): boolean =>
  /location|window\.open/.test(list.attribs.onchange ?? '') ||
  optionsOf(list)
    .slice(1, 3)
    .some((option) => /^(https?:)?\//.test(optionValue(option)));

/** Any one of these rules a form out, whatever else it shows: sending it could change something. */
const VETOES: Record<string, (cluster: Cluster) => boolean> = {
  'nothing to set': ({ fields }) => fields.length === 0,
  'harmful button': ({ button }) => button?.purpose === 'harmful',
  'password or file': ({ fields }) => has(fields, 'password', 'file'),
  'unsafe action': ({ form, button }) =>
    isUnsafeLink(button?.element.attribs.formaction ?? form?.attribs.action ?? '', ''),
};
const VETOED = -20;

const BIAS = -2;

const FEATURES: readonly (readonly [name: string, weight: number, shows: (facts: Facts) => boolean])[] = [
  ['search button', 3.5, ({ button }) => button?.purpose === 'search'],
  ['filter button', 2, ({ button }) => button?.purpose === 'filter'],
  ['search role', 2.5, ({ form, boxes }) => form?.attribs.role === 'search' || has(boxes, 'search')],
  ['search in its names', 2, ({ names }) => words.SEARCH.test(names)],
  ['filter in its names', 1.5, ({ names, action }) => words.FILTER.test(`${names} ${action}`)],
  ['search around it', 1, ({ surroundings }) => words.SEARCH.test(surroundings)],
  ['search in its action', 2, ({ action }) => words.SEARCH.test(action)],
  ['search in a box', 2.5, ({ prompts }) => words.SEARCH.test(prompts)],
  ['search in its text', 1, ({ text }) => words.SEARCH.test(text)],
  [
    'keyword box',
    2,
    ({ boxes }) => boxes.some(({ attribs }) => words.QUERY_NAME.test(attribs.name?.toLowerCase() ?? '')),
  ],
  ['sent by GET', 1.5, (facts) => facts.form !== undefined && !isPosted(facts)],
  ['facet names', 1, ({ fieldNames }) => fieldNames.some((name) => words.FACET_NAME.test(name))],
  [
    'search or filter in a list',
    2,
    ({ lists }) => lists.map(identifiersOf).some((names) => words.SEARCH.test(names) || words.FILTER.test(names)),
  ],
  ['search in a hidden field', 1.5, ({ container }) => findElement(container, isSearchFlag) !== undefined],
  ['several lists', 2.5, ({ lists }) => lists.filter((list) => !words.PREFERENCE.test(identifiersOf(list))).length > 1],
  ['one box', 0.5, ({ boxes }) => boxes.length === 1],
  ['no box', -1, ({ boxes }) => boxes.length === 0],
  ['only ticks', -1, ({ fields }) => fields.every(isTickable)],
  [
    'only preferences',
    -3,
    ({ fields }) => fields.every((field) => field.name === 'select' && words.PREFERENCE.test(identifiersOf(field))),
  ],
  ['jump menu', -2, ({ boxes, lists }) => boxes.length === 0 && lists.length > 0 && lists.every(isJumpMenu)],
  ['text area', -4, ({ fields }) => has(fields, 'textarea')],
  ['e-mail box', -4, ({ boxes, prompts }) => has(boxes, 'email') || words.EMAIL.test(prompts)],
  ['personal details', -2, ({ boxes, prompts }) => has(boxes, 'tel') || words.PERSONAL.test(prompts)],
  ['quantity', -2, ({ fieldNames }) => fieldNames.some((name) => words.QUANTITY.test(name))],
  ['account', -3, ({ names, action, prompts }) => words.ACCOUNT.test(`${names} ${action} ${prompts}`)],
  [
    'enrolment',
    -2,
    ({ names, action }) => words.ENROL.test(`${names} ${action}`) && !words.SEARCH.test(`${names} ${action}`),
  ],
  ['mailing list', -3, ({ names, action, text }) => words.MAILING.test(`${names} ${action} ${text}`)],
  ['message', -2, ({ names, action, prompts }) => words.MESSAGE.test(`${names} ${action} ${prompts}`)],
  ['purchase', -2, ({ names, action }) => words.PURCHASE.test(`${names} ${action}`)],
  [
    'asks to write to someone',
    -4,
    (facts) =>
      isPosted(facts) &&
      has(facts.fields, 'textarea') &&
      (words.EMAIL.test(facts.prompts) || words.PERSONAL.test(facts.prompts)),
  ],
  ['send button', -2, ({ button }) => button !== undefined && words.SEND.test(wordingOf(button.element))],
];

export function classify(cluster: Cluster): Verdict {
  const veto = Object.entries(VETOES).find(([, applies]) => applies(cluster));
  if (veto) return { score: VETOED, reasons: [veto[0]], vetoed: true };
  const facts = factsOf(cluster);
  const shown = FEATURES.filter(([, , shows]) => shows(facts));
  return {
    score: shown.reduce((sum, [, weight]) => sum + weight, BIAS),
    reasons: shown.map(([name]) => name),
    vetoed: false,
  };
}

function factsOf(cluster: Cluster): Facts {
  const { form, container, fields } = cluster;
  const lists = fields.filter((field) => field.name !== 'input' && field.name !== 'textarea');
  const boxes = fields.filter((field) => field.name === 'input' && !isTickable(field));
  const parent = parentElement(container);
  const around = [parent, parent && parentElement(parent)].filter((level) => level && level.name !== 'body');
  return {
    ...cluster,
    boxes,
    lists,
    fieldNames: fields.map(({ attribs }) => splitIdentifiers(attribs.name ?? attribs.id ?? '')),
    action: splitIdentifiers(form?.attribs.action?.replace(/^(https?:)?\/\/(www\.)?/, '').slice(0, 200) ?? ''),
    names: identifiersOf(container),
    surroundings: around.map((level) => (level ? identifiersOf(level) : '')).join(' '),
    prompts: boxes.map(promptOf).join(' '),
    text: proseOf(container, TEXT_READ).toLowerCase(),
  };
}

function promptOf(box: Element): string {
  const { placeholder = '', title = '', value = '', 'aria-label': spoken = '' } = box.attribs;
  return `${identifiersOf(box)} ${placeholder} ${title} ${spoken} ${value}`.toLowerCase();
}
