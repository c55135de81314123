import { type Element, isText } from 'domhandler';
import { INLINE, parentElement, tidy } from '../../page/dom.js';
import { withoutSeparators } from './inline.js';
import { hasColon } from './labels.js';

/** The one value that `element` holds, '' if it has none, or undefined if its content has to be walked through. */
export function leafValue(element: Element): string | undefined {
  const { name, attribs, children } = element;
  const [only] = children;
  if (name === 'img') return imageOf(element) ?? '';
  if (!only) return name === 'meta' ? (attribs.content ?? '') : '';
  if (only.next || !isText(only) || name === 'pre') return undefined;
  const text = tidy(only.data);
  if (isPunctuation(element, text)) return '';
  return inTooltip(text, element) ?? (hasColon(text) ? undefined : text);
}

/** The text in a box that cannot be edited, which some sites show their values in. */
export const lockedValue = ({ name, attribs: { readonly, type = 'text', value } }: Element): string | undefined =>
  name === 'input' && readonly !== undefined && type === 'text' ? value : undefined;

const imageOf = ({ attribs }: Element): string | undefined =>
  [attribs['data-src'], attribs['data-original'], attribs.src].find((source) => source && !source.startsWith('data:'));

/** A bar or a comma in an element of its own. A dash in a cell is that cell's value. */
const isPunctuation = ({ name, parent }: Element, text: string): boolean =>
  text.length === 1 && INLINE.has(name) && parent?.children.length !== 1 && withoutSeparators(text) === '';

/** The whole of a text that ends in an ellipsis. */
function inTooltip(text: string, element: Element): string | undefined {
  if (!text.endsWith('…') && !text.endsWith('...')) return undefined;
  const whole = tidy(element.attribs.title ?? parentElement(element)?.attribs.title ?? '');
  return whole !== '' && whole.startsWith(text.replace(/ ?(?:…|\.{3})$/, '')) ? whole : undefined;
}
