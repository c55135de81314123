import type { Element } from 'domhandler';
import { parentElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Cluster } from './clusters.js';
import { identifiersOf, isTickable, proseOf, splitIdentifiers, typeOf, wordingOf } from './elements.js';
import { fieldLabel } from './labels.js';
import { surveyOf } from './survey.js';
import { words } from '../text/lexicon.js';

export type Facts = ReturnType<typeof factsOf>;

/** Names that programmers give to a keyword box, whatever the language of the site. */
export const QUERY_NAME =
  /query|keyword|(?<![a-z])terms?(?![a-z])|^(?:q|s|k|w|p|qs|qt|kw|wd|key|text|words?|str|what)$/;

const TEXT_READ = 300;
const ACTION_READ = 200;

export const has = (fields: readonly Element[], ...types: string[]): boolean =>
  fields.some((field) => types.includes(typeOf(field)));

export const isKeywordBox = ({ attribs }: Element): boolean => QUERY_NAME.test(attribs.name?.toLowerCase() ?? '');

/** Whether its button says that it only reads. */
export const narrows = ({ button }: Cluster): boolean => button?.purpose === 'search' || button?.purpose === 'filter';

/** What signs and vetoes look at. All text is in lower case. */
export function factsOf(cluster: Cluster, page: Page) {
  const { owners, forms } = surveyOf(page);
  const { form, container, fields, button } = cluster;
  const boxes = fields.filter((field) => field.name === 'input' && !isTickable(field));
  const labelOf = (box: Element): string => fieldLabel(box, surveyOf(page)).toLowerCase();
  const owner = fields[0] && owners.get(fields[0]);
  const parent = parentElement(container);
  const around = [parent, parent && parentElement(parent)];
  const action = button?.element.attribs.formaction ?? form?.attribs.action ?? '';
  return {
    ...cluster,
    page,
    boxes,
    lists: fields.filter((field) => field.name !== 'input' && field.name !== 'textarea'),
    /** Everything in the form that owns the fields, even where the cluster is only a part of it. */
    members: (owner && forms.get(owner)) ?? [],
    fieldNames: fields.map(({ attribs }) => splitIdentifiers(attribs.name ?? attribs.id ?? '')),
    /** A form element that is sent by GET. A script may send anything. */
    byGet: form !== undefined && (button?.element.attribs.formmethod ?? form.attribs.method)?.toLowerCase() !== 'post',
    action: splitIdentifiers(action.replace(/^(https?:)?\/\/(www\.)?/, '').slice(0, ACTION_READ)),
    /** Names, ids and classes of the container, and of what is just around it. */
    names: identifiersOf(container),
    surroundings: around.map((level) => (level && level.name !== 'body' ? identifiersOf(level) : '')).join(' '),
    /** Names, placeholders and tooltips of the boxes. Where nothing is submitted, a label does a placeholder's work. */
    prompts: [...boxes.map(promptOf), ...(form || button ? [] : boxes.map(labelOf))].join(' '),
    caption: button ? wordingOf(button.element) : '',
    text: proseOf(container, TEXT_READ).toLowerCase(),
  };
}

function promptOf(box: Element): string {
  const { placeholder = '', title = '', value = '', 'aria-label': spoken = '' } = box.attribs;
  const prompt = `${identifiersOf(box)} ${placeholder} ${title} ${spoken}`.toLowerCase();
  // A value may be a prompt too, but in a keyword box it may as well be the last query, which could be any word.
  return isKeywordBox(box) || words.search.test(prompt)
    ? `${prompt} ${words.search.exec(value.toLowerCase())?.[0] ?? ''}`
    : `${prompt} ${value.toLowerCase()}`;
}
