import { type AnyNode, type ChildNode, type Element, isTag, isText, type ParentNode } from 'domhandler';
import { siblingOf } from '../../forms/elements.js';
import { findElement, findElements, INLINE, lineageOf, tidy, UNSEEN } from '../../page/dom.js';

/** The sibling nodes that make up one record. */
export type Item = readonly [Element, ...ChildNode[]];

/** Classes that tell an element's state or number, and so differ between records of one list. */
const STATE =
  /(?:^|[-_])(?:odd|even|alt\w*|first|last|active|selected|current|hover|focus|open|loaded|lazy\w*)(?:$|[-_\d])|^(?:is|has|js|ng)-|\d{3}|^(?:row|item|r)[-_]?\d+$/i;
/** Classes of style frameworks, which say how an element looks and not what it is. */
const STYLING =
  /^(?:col|row$|span\d|clear|pull-|float|text-|font-|bg-|d-|flex|grid$|[mp][trblxyse]?-|[wh]-|align|justify|items-|border|rounded|hidden-|visible-|(?:small|medium|large)(?:$|-)|left$|right$|bold$|btn)|:/;
export const EMPHASIS = new Set('b strong em i u font span sub sup abbr code tt q cite nobr bdi wbr'.split(' '));
const HIGHLIGHT = /highl|hilit|^hl\d?$|^hit$|match|search-?(?:term|word)/i;
const PLAIN_NAME = /^[a-z_][\w-]*$/i;
const NO_CONTENT = new Set([...UNSEEN, 'select', 'textarea', 'input', 'datalist', 'dialog']);
const SCRIPTED_LINK = /(?:location(?:\.href)?\s*=|window\.open\s*\()\s*['"]([^'"]+)['"](?!\s*\+)/;
const ADDRESS_IN_SCRIPT = /['"](https?:\/\/[^'"]+)['"](?!\s*\+)/;
const CACHE_LIMIT = 5000;

export const isHeading = ({ name }: Element): boolean => /^h[1-6]$/.test(name);
export const isCell = ({ name }: Element): boolean => name === 'td' || name === 'th';

const isHidden = ({ attribs: { hidden, style } }: Element): boolean =>
  hidden !== undefined || (style !== undefined && /display\s*:\s*none/i.test(style));

/** Whether nothing in `element` is content that a reader sees. */
export const isUnseen = (element: Element): boolean => NO_CONTENT.has(element.name) || isHidden(element);

/** A hidden block, which a click may open. */
export const isFolded = (element: Element): boolean =>
  !NO_CONTENT.has(element.name) && !INLINE.has(element.name) && !isCell(element) && isHidden(element);

export const lastingClasses = ({ attribs }: Element): string[] =>
  attribs.class?.split(/\s+/).filter((name) => PLAIN_NAME.test(name) && !STATE.test(name)) ?? [];

const mainClasses = new Map<string, string>();

/** The one class that best says what `element` is, or ''. */
export function mainClass(element: Element): string {
  const written = element.attribs.class;
  if (!written) return '';
  let main = mainClasses.get(written);
  if (main === undefined) {
    const classes = lastingClasses(element);
    main = classes.find((name) => !STYLING.test(name)) ?? classes[0] ?? '';
    if (mainClasses.size >= CACHE_LIMIT) mainClasses.clear();
    mainClasses.set(written, main);
  }
  return main;
}

export const isStyling = (className: string): boolean => STYLING.test(className);

export const isMarkedHighlight = (element: Element): boolean =>
  element.name === 'mark' || (EMPHASIS.has(element.name) && HIGHLIGHT.test(mainClass(element)));

/** An element's tag and main class, as in a selector. */
export function stepOf(element: Element): string {
  const main = mainClass(element);
  return main ? `${element.name}.${main}` : element.name;
}

/** The text of `node` without hidden parts and controls, its white space as written. */
export function seenText(node: AnyNode): string {
  if (isText(node)) return node.data;
  if (!isTag(node) || isUnseen(node)) return '';
  let text = '';
  for (const child of node.children) text += seenText(child);
  return INLINE.has(node.name) ? text : ` ${text} `;
}

export const textIn = (node: AnyNode): string => tidy(seenText(node));

export const textOfAll = (nodes: readonly AnyNode[]): string => nodes.map(seenText).join('');

export const hasWords = (text: string): boolean => /[a-z\d]/i.test(text) || /[\p{L}\p{N}]/u.test(text);

/** The address of a link that leads to another page. `anyScript`: also one that is passed to the page's own function. */
export function hrefOf({ name, attribs }: Element, anyScript = true): string | undefined {
  const href = name === 'a' ? attribs.href : attribs['data-href'];
  if (href && !/^\s*(?:#(?![/!].)|javascript:|mailto:|tel:|$)/i.test(href)) return href;
  const script = attribs.onclick ?? href;
  return script && (SCRIPTED_LINK.exec(script) ?? (anyScript ? ADDRESS_IN_SCRIPT.exec(script) : null))?.[1];
}

export const hrefsIn = (root: ParentNode): string[] => findElements(root).flatMap((link) => hrefOf(link) ?? []);

/** The address of the first link that `element` is or holds. */
export function linkIn(element: Element): string | undefined {
  const link = hrefOf(element) ? element : findElement(element, (inner) => hrefOf(inner) !== undefined);
  return link && hrefOf(link);
}

/** What that address shares with its like, as /firm/12 and /firm/57 do: all but the last segment and the values. */
export function linkFormIn(element: Element): string | undefined {
  const [path = '', parameters = ''] = linkIn(element)?.split('?') ?? [];
  const form = `${path.split('/').filter(Boolean).slice(0, -1).join('/')}?${parameters.replace(/=[^&]*/g, '')}`;
  return form === '?' ? undefined : form;
}

export const nextElement = (element: Element): Element | undefined => siblingOf(element, 'next');
export const previousElement = (element: Element): Element | undefined => siblingOf(element, 'prev');

/** `start` and the siblings after it, up to `span` elements or one that `endsBefore`. */
export function itemFrom(start: Element, span: number, endsBefore: (element: Element) => boolean): Item {
  const item: [Element, ...ChildNode[]] = [start];
  let elements = 1;
  for (let node = start.next; node && span > 1; node = node.next) {
    if (isTag(node) && !isMarkedHighlight(node) && (++elements > span || endsBefore(node))) break;
    item.push(node);
  }
  return item;
}

/** `element` and the elements around it within the body, `most` in all. */
export const ancestorsOf = (element: Element, most?: number): Element[] =>
  lineageOf(element, most).filter(({ name }) => name !== 'body' && name !== 'html');

/** The earlier siblings of `element`, then those of its ancestors up to `levels` in all: the nearest first. */
export function* elementsBefore(element: Element, levels: number): Generator<Element> {
  for (const level of ancestorsOf(element, levels))
    for (let other = previousElement(level); other; other = previousElement(other)) yield other;
}

export const elementsOf = (item: Item): Element[] => item.filter(isTag).flatMap((top) => [top, ...findElements(top)]);

/** The elements of a record after its first. */
export const followersIn = (item: Item): Element[] => item.slice(1).filter(isTag);
