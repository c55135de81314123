import type { Element } from 'domhandler';
import { findElement, parentElement, textOf } from '../page/dom.js';
import type { Cluster } from './clusters.js';
import { identifiersOf, isTickable, proseOf, splitIdentifiers, typeOf, wordingOf } from './elements.js';
import type { Survey } from './survey.js';
import { words } from '../text/lexicon.js';
import { QUERY_NAME } from './vocabulary.js';

/** What features and vetoes look at. All text is in lower case. */
export interface Facts extends Cluster {
  readonly boxes: readonly Element[];
  readonly lists: readonly Element[];
  /** Everything in the form that owns the fields, even where the cluster is only a part of it. */
  readonly members: readonly Element[];
  readonly fieldNames: readonly string[];
  /** A form element that is sent by GET. A script may send anything. */
  readonly byGet: boolean;
  readonly action: string;
  /** Names, ids and classes of the container, and of what is just around it. */
  readonly names: string;
  readonly surroundings: string;
  /** Names, placeholders and tooltips of the boxes. */
  readonly prompts: string;
  readonly caption: string;
  readonly text: string;
}

const TEXT_READ = 300;
const ACTION_READ = 200;

export const has = (fields: readonly Element[], ...types: string[]): boolean =>
  fields.some((field) => types.includes(typeOf(field)));

export const isKeywordBox = ({ attribs }: Element): boolean => QUERY_NAME.test(attribs.name?.toLowerCase() ?? '');

/** Whether its button says that it only reads. */
export const narrows = ({ button }: Cluster): boolean => button?.purpose === 'search' || button?.purpose === 'filter';

export const offersAny = (list: Element): boolean =>
  words.any.test(textOf(findElement(list, ({ name }) => name === 'option') ?? list));

const DATE_PATTERN = /^[\p{L}\d]{1,4}([./-])[\p{L}\d]{1,3}\1[\p{L}\d]{1,4}$/u;

/** Two boxes side by side that take the same kind of date. */
export const hasDateRange = ({ boxes }: Facts): boolean =>
  boxes.some(({ attribs: { type, placeholder = '' } }, i) => {
    const before = boxes[i - 1]?.attribs;
    return type === 'date'
      ? before?.type === type
      : DATE_PATTERN.test(placeholder) && before?.placeholder === placeholder;
  });

export function factsOf(cluster: Cluster, { owners, forms }: Survey): Facts {
  const { form, container, fields, button } = cluster;
  const boxes = fields.filter((field) => field.name === 'input' && !isTickable(field));
  const owner = fields[0] && owners.get(fields[0]);
  const parent = parentElement(container);
  const around = [parent, parent && parentElement(parent)];
  return {
    ...cluster,
    boxes,
    lists: fields.filter((field) => field.name !== 'input' && field.name !== 'textarea'),
    members: (owner && forms.get(owner)) ?? [],
    fieldNames: fields.map(({ attribs }) => splitIdentifiers(attribs.name ?? attribs.id ?? '')),
    byGet: form !== undefined && (button?.element.attribs.formmethod ?? form.attribs.method)?.toLowerCase() !== 'post',
    action: splitIdentifiers(
      (button?.element.attribs.formaction ?? form?.attribs.action)
        ?.replace(/^(https?:)?\/\/(www\.)?/, '')
        .slice(0, ACTION_READ) ?? '',
    ),
    names: identifiersOf(container),
    surroundings: around.map((level) => (level && level.name !== 'body' ? identifiersOf(level) : '')).join(' '),
    prompts: boxes.map(promptOf).join(' '),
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
