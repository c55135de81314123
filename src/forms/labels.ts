import { type AnyNode, type Element, isTag } from 'domhandler';
import { closest, findElement, lineageOf, parentElement, tidy } from '../page/dom.js';
import { proseOf, siblingOf } from './elements.js';
import type { Survey } from './survey.js';

const LONGEST_LABEL = 80;
const LEVELS_TO_CLIMB = 4;

const isField = ({ name, attribs }: Element): boolean =>
  name === 'select' ||
  name === 'textarea' ||
  name === 'button' ||
  attribs.role === 'combobox' ||
  (name === 'input' && attribs.type !== 'hidden');

const isGroup = ({ name, attribs }: Element): boolean =>
  name === 'fieldset' || /^(radio)?group$/.test(attribs.role ?? '');

const holdsField = (node: AnyNode): boolean =>
  isTag(node) && (isField(node) || findElement(node, isField) !== undefined);

const clean = (text = ''): string => tidy(text).replace(/^[\s*]+|[\s:：*]+$/g, '');

function textIn(node: AnyNode | undefined): string {
  if (!node) return '';
  const picture = isTag(node) ? findElement(node, ({ name }) => name === 'img') : undefined;
  return clean(proseOf(node, LONGEST_LABEL) || picture?.attribs.alt);
}

/** The label that the markup ties to `element`, or ''. */
function statedLabel(element: Element, { byId, labels }: Survey): string {
  const { id, 'aria-labelledby': references, 'aria-label': spoken } = element.attribs;
  const referred = references?.split(/\s+/).map((reference) => textIn(byId.get(reference)));
  return (
    referred?.find(Boolean) ||
    textIn(labels.get(id ?? '') ?? closest(element, ({ name }) => name === 'label')) ||
    clean(spoken)
  );
}

/** The nearest short text on one side of `element`, with no other field in between. */
function textBeside(element: Element, side: 'prev' | 'next'): string {
  for (const level of lineageOf(element, LEVELS_TO_CLIMB)) {
    if (level.name === 'form') break;
    for (let node = level[side]; node; node = node[side]) {
      if (holdsField(node) || (isTag(node) && node.name === 'h1')) return '';
      const text = textIn(node);
      if (/[\p{L}\p{N}]/u.test(text)) return text.length <= LONGEST_LABEL ? text : '';
    }
  }
  return '';
}

/** In a table with a row of labels over a row of fields, the label over `element`. */
function textAbove(element: Element): string {
  const isCell = (node: AnyNode): boolean => isTag(node) && (node.name === 'td' || node.name === 'th');
  const cell = closest(element, isCell);
  const row = cell && parentElement(cell);
  const cells = row?.children.filter(isCell) ?? [];
  const above = row && siblingOf(row, 'prev');
  if (!cell || !above || holdsField(above) || !cells[0] || !holdsField(cells[0])) return '';
  return textIn(above.children.filter(isCell)[cells.indexOf(cell)]);
}

export function fieldLabel(element: Element, survey: Survey): string {
  const { placeholder, title } = element.attribs;
  const shown = statedLabel(element, survey) || textAbove(element) || textBeside(element, 'prev');
  return shown || clean(placeholder) || clean(title);
}

/** The label of one radio button or checkbox, which usually follows it. */
export const choiceLabel = (element: Element, survey: Survey): string =>
  statedLabel(element, survey) || textBeside(element, 'next') || clean(element.attribs.title);

/** The label of the group of radio buttons or checkboxes that begins with `first`. */
export function groupLabel(first: Element, survey: Survey): string {
  const group = closest(first, isGroup);
  const ofAnother = (other: Element): boolean => isField(other) && other.attribs.name !== first.attribs.name;
  const own = group && !findElement(group, ofAnother) ? group : undefined;
  return (
    (own && (textIn(findElement(own, ({ name }) => name === 'legend')) || statedLabel(own, survey))) ||
    textBeside(closest(first, ({ name }) => name === 'label') ?? first, 'prev')
  );
}

/** The short text that introduces a group of links. */
export const headingBefore = (group: Element): string => textBeside(group, 'prev');
