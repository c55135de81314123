import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { closest, findElement, parentElement, SNAPSHOT_MARKS, textOf, tidy, UNSEEN } from '../page/dom.js';

const BUTTON_TYPES = new Set(['submit', 'image', 'button', 'reset']);
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;

/** An input's or a button's type, with its default; otherwise the tag's name. */
export function typeOf({ name, attribs }: Element): string {
  if (name !== 'input' && name !== 'button') return name;
  const type = attribs.type?.toLowerCase();
  if (name === 'input') return type || 'text';
  return type === 'button' || type === 'reset' ? type : 'submit';
}

export const isSubmitter = (element: Element): boolean => ['submit', 'image'].includes(typeOf(element));

export const isTickable = (element: Element): boolean => ['checkbox', 'radio'].includes(typeOf(element));

export const isNativeButton = (element: Element): boolean =>
  (element.name === 'input' || element.name === 'button') && BUTTON_TYPES.has(typeOf(element));

/** A control that a script draws. */
export const isWidget = ({ attribs }: Element): boolean =>
  attribs.role === 'combobox' || (attribs.role === 'slider' && 'aria-valuenow' in attribs);

export const isLink = ({ name, attribs }: Element): boolean => name === 'a' && attribs.href !== undefined;

/** Whether `href` leads to a document, not to a script or a place on the same page. */
export const isAddress = (href: string | undefined): href is string =>
  href !== undefined && !/^\s*(#|javascript:|$)/i.test(href);

const PLAIN_TAGS = new Set(['span', 'li', 'img', 'i', 'b', 'td', 'div']);
const MOST_PARTS = 5;

/** A handler on a wrapper serves the links inside it; one on a caption and its icon makes a button of them. */
function isScriptedButton({ name, attribs, children }: Element): boolean {
  if (attribs.onclick === undefined && (attribs.tabindex !== '0' || attribs.role !== undefined)) return false;
  const isPlain = (node: AnyNode): boolean =>
    !isTag(node) || node.name === 'svg' || (PLAIN_TAGS.has(node.name) && !node.children.some(isTag));
  return PLAIN_TAGS.has(name) && children.length <= MOST_PARTS && children.every(isPlain);
}

/** A link, a button, or anything that the markup says acts as one. */
export const isPressable = (element: Element): boolean =>
  element.name === 'a' ||
  isNativeButton(element) ||
  element.attribs.role === 'button' ||
  element.attribs.role === 'link' ||
  isScriptedButton(element);

/** Also what a script handles with no sign in the markup, where a browser has shown it. */
export const isClickable = (element: Element): boolean =>
  isPressable(element) || element.attribs[SNAPSHOT_MARKS.pointer] !== undefined;

/** The nearest element before or after `element` under the same parent. */
export function siblingOf(element: Element, side: 'prev' | 'next'): Element | undefined {
  let node = element[side];
  while (node && !isTag(node)) node = node[side];
  return node ?? undefined;
}

/** A disabled fieldset disables all that it holds, save what stands in its first legend. */
export function inDisabledFieldset(element: Element): boolean {
  const disables = (child: Element): boolean => {
    const parent = parentElement(child);
    if (parent?.name !== 'fieldset' || parent.attribs.disabled === undefined) return false;
    return child !== parent.children.find((node) => isTag(node) && node.name === 'legend');
  };
  return closest(element, disables) !== undefined;
}

export const isDisabled = (element: Element): boolean =>
  element.attribs.disabled !== undefined || inDisabledFieldset(element);

/** Hidden by the markup itself, so that a fetched page and a browser's snapshot agree. */
export const isHiddenByMarkup = (element: Element): boolean =>
  closest(element, ({ attribs }) => attribs.hidden !== undefined || HIDING_STYLE.test(attribs.style ?? '')) !==
  undefined;

export const isHidden = (element: Element): boolean =>
  element.attribs[SNAPSHOT_MARKS.invisible] !== undefined || isHiddenByMarkup(element);

/** What is written on a link or a button: its text, else its picture's. */
export function captionOf(element: Element): string {
  const { alt, value } = element.attribs;
  if (element.name === 'input') return tidy((typeOf(element) === 'image' ? (alt ?? value) : value) ?? '');
  const { firstChild: text, lastChild } = element;
  if (text && text === lastChild && isText(text)) return tidy(text.data);
  return textOf(element) || tidy(alt ?? findElement(element, ({ name }) => name === 'img')?.attribs.alt ?? '');
}

/** The caption, with what a tooltip or a screen reader adds. */
export const wordingOf = (element: Element): string =>
  `${captionOf(element)} ${element.attribs['aria-label'] ?? ''} ${element.attribs.title ?? ''}`.trim().toLowerCase();

/** `ctl00$btnSearch` → `ctl00 btn search`. */
export const splitIdentifiers = (text: string): string =>
  text
    .replace(/(?<=[a-z])(?=[A-Z])|[_$./-]/g, ' ')
    .toLowerCase()
    .trim();

/** The names that a site's authors gave to an element, as words. */
export function identifiersOf({ attribs }: Element): string {
  const picture = attribs.src?.slice(attribs.src.lastIndexOf('/') + 1).slice(0, 60) ?? '';
  return splitIdentifiers(`${attribs.name ?? ''} ${attribs.id ?? ''} ${attribs.class ?? ''} ${picture}`);
}

const NOT_PROSE = new Set([...UNSEEN, 'select', 'textarea']);

/** The text in `root` that is not a control's content. Reading stops soon after `limit` characters. */
export function proseOf(root: AnyNode, limit: number): string {
  let text = '';
  const visit = (node: AnyNode): void => {
    if (isText(node)) {
      const words = node.data.trim();
      if (words) text += `${words} `;
    } else if (isTag(node) && !NOT_PROSE.has(node.name) && node.attribs.role !== 'combobox') {
      for (const child of node.children) if (text.length <= limit) visit(child);
    }
  };
  visit(root);
  return tidy(text);
}

/** Whether a link or a button stands in a column's heading. */
export const sortsColumn = (element: Element): boolean =>
  closest(element, ({ name, attribs }) => name === 'th' || name === 'thead' || attribs.role === 'columnheader') !==
  undefined;
