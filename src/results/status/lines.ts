import { type ChildNode, type Element, isTag, isText, type ParentNode } from 'domhandler';
import { INLINE } from '../../page/dom.js';
import { clean, isUnseen } from '../html/markup.js';
import type { Item } from '../html/regions.js';
import { plainNumbers } from './numbers.js';

/** A line of text outside a page's records, with its numbers plain. */
export interface Line {
  readonly text: string;
  /** How many lines it is from the records: negative before them, positive after, 0 if there are none. */
  readonly offset: number;
  /** It is in a side bar, or in a list entry that is a link, as a facet is. */
  readonly aside: boolean;
  /** The markup calls it an error. */
  readonly alert: boolean;
}

/** Stands for the edge of a link or button, so that a pager's numbers do not run into the words beside them. */
export const EDGE = '¦';
const LONGEST_LINE = 400;
const HIDDEN = /(?:^|\s)(?:hidden|hide|d-none|ng-hide|is-hidden|invisible)(?:\s|$)/;
const SHOWN_WHEN_WIDE = /(?:sm|md|lg|xl)[:-](?:block|flex|inline)/;
const ALERT = /error|invalid|validat|danger/i;

const isHidden = ({ attribs }: Element): boolean =>
  attribs.class !== undefined && HIDDEN.test(attribs.class) && !SHOWN_WHEN_WIDE.test(attribs.class);

const isAlert = ({ attribs }: Element): boolean => attribs.class !== undefined && ALERT.test(attribs.class);

export function linesAround(root: ParentNode, items: readonly Item[]): Line[] {
  const listed = new Set<ChildNode>();
  for (const item of items) for (const node of item) listed.add(node);
  const lines: { -readonly [Key in keyof Line]: Line[Key] }[] = [];
  let [first, last] = [-1, -1];
  let text = '';
  let alerted = false;

  const end = (aside: boolean): void => {
    const line = text && clean(text);
    if (line && line.length <= LONGEST_LINE) lines.push({ text: line, offset: 0, aside, alert: alerted });
    text = '';
    alerted = false;
  };
  const visit = (parent: ParentNode, aside: boolean, alert: boolean): void => {
    for (const node of parent.children) {
      if (listed.has(node)) {
        end(aside);
        last = lines.length;
        if (first < 0) first = last;
      } else if (isText(node)) {
        // Numbers are made plain node by node: the "2" of a pager and the "188 items" after it are not 2,188.
        text += (/^\d/.test(node.data) && /\d$/.test(text) ? ' ' : '') + plainNumbers(node.data);
        alerted ||= alert && node.data.trim() !== '';
      } else if (isTag(node) && !isUnseen(node) && !isHidden(node)) {
        const { name } = node;
        const inline = INLINE.has(name) || name === 'button';
        const edge = name === 'a' || name === 'button' || name === 'label' ? EDGE : '';
        const inner = aside || name === 'aside' || (name === 'li' && node.children.some(isLink));
        if (inline) text += edge;
        else end(aside);
        visit(node, inner, alert || (name !== 'body' && name !== 'form' && isAlert(node)));
        if (inline) text += edge;
        else end(inner);
      }
    }
  };
  visit(root, false, false);
  if (first >= 0) lines.forEach((line, i) => (line.offset = i < first ? i - first : Math.max(1, i - last + 1)));
  return lines;
}

const isLink = (node: ChildNode): boolean => isTag(node) && (node.name === 'a' || node.name === 'label');
