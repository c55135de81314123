import { type ChildNode, type Element, isTag, isText, type ParentNode } from 'domhandler';
import { INLINE, tidy } from '../../page/dom.js';
import { plainNumbers } from '../../text/numbers.js';
import { isUnseen, type Item } from '../html/markup.js';

/** A line of text outside a page's records, with its numbers plain. */
export interface Line {
  readonly text: string;
  /** How many lines it is from the records: negative before them, positive after, 0 if there are none. */
  readonly offset: number;
  /** How many records stand before it. */
  readonly after?: number;
  /** The markup calls it an error. */
  readonly alert: boolean;
}

/** Stands for the edge of a link or button, so that a pager's numbers do not run into the words beside them. */
export const EDGE = '¦';
const LONGEST_LINE = 400;
const HIDDEN = /(?:^|\s)(?:hidden|hide|d-none|ng-hide|is-hidden|invisible)(?:\s|$)/;
const SHOWN_WHEN_WIDE = /(?:sm|md|lg|xl)[:-](?:block|flex|inline)/;
const ALERT = /error|invalid|validat|danger/i;

export const isHiddenByClass = ({ attribs }: Element): boolean =>
  attribs.class !== undefined && HIDDEN.test(attribs.class) && !SHOWN_WHEN_WIDE.test(attribs.class);

const isAlert = ({ attribs }: Element): boolean => attribs.class !== undefined && ALERT.test(attribs.class);

/** A side bar, or an entry of a menu or of a list of facets. Their numbers and words are not about the answer. */
const isAside = ({ name, children }: Element): boolean =>
  name === 'aside' ||
  (name === 'li' && children.some((child) => isTag(child) && (child.name === 'a' || child.name === 'label')));

/** The lines of a page's own text outside `items`. */
export function linesAround(root: ParentNode, items: readonly Item[]): Line[] {
  const listed = new Set<ChildNode>();
  for (const item of items) for (const node of item) listed.add(node);
  const holders = new Set<ParentNode>();
  for (let parent = items[0]?.[0].parent; parent; parent = parent.parent) holders.add(parent);
  const lines: { -readonly [Key in keyof Line]: Line[Key] }[] = [];
  let [first, last] = [-1, -1];
  let passed = 0;
  let text = '';
  let alerted = false;

  const end = (): void => {
    if (text === '') return;
    const line = tidy(text);
    if (line && line.length <= LONGEST_LINE) lines.push({ text: line, offset: 0, after: passed, alert: alerted });
    text = '';
    alerted = false;
  };
  const addElement = (element: Element, inAlert: boolean): void => {
    const { name } = element;
    if ((!inAlert && isAside(element) && !holders.has(element)) || isUnseen(element) || isHiddenByClass(element))
      return;
    const inline = INLINE.has(name) || name === 'button';
    const edge = name === 'a' || name === 'button' || name === 'label' ? EDGE : '';
    if (inline) text += edge;
    else end();
    visit(element, inAlert || (name !== 'body' && name !== 'form' && isAlert(element)));
    if (inline) text += edge;
    else end();
  };
  const visit = (parent: ParentNode, inAlert: boolean): void => {
    for (const node of parent.children) {
      if (isText(node)) {
        if ((text === '' && node.data.trim() === '') || listed.has(node)) continue;
        // Numbers are made plain node by node: the "2" of a pager and the "188 items" after it are not 2,188.
        text += (/^\d/.test(node.data) && /\d$/.test(text) ? ' ' : '') + plainNumbers(node.data);
        alerted ||= inAlert && node.data.trim() !== '';
      } else if (listed.has(node)) {
        end();
        if (node === items[passed]?.[0]) passed++;
        last = lines.length;
        if (first < 0) first = last;
      } else if (isTag(node)) addElement(node, inAlert);
    }
  };
  visit(root, false);
  if (first >= 0) lines.forEach((line, i) => (line.offset = i < first ? i - first : Math.max(1, i - last + 1)));
  return lines;
}
