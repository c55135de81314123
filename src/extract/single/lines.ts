// A page or a reply as lines, which are what the answers to different questions are compared by.
import { type Element, isTag, isText, type ParentNode } from 'domhandler';
import type { Query } from '../../forms/model.js';
import { childElements, findElements, INLINE, parentElement, textOf, tidy } from '../../page/dom.js';
import type { Json } from '../answer.js';
import { labelIn, leadingLabel } from '../html/labels.js';
import { hasWords, isCell, isHeading, isUnseen, stepOf, textIn } from '../html/markup.js';
import { isLandmark } from '../html/surroundings.js';
import { cellsByRow } from '../html/table.js';
import { fragmentPage, isMarkup } from '../json/rows.js';
import { isHiddenByClass } from '../status/lines.js';
import { isList, isObject } from '../values.js';
import type { View } from '../view.js';

/** A block of text, a labelled value or a table of several rows. */
interface Block {
  /** Its element and that element's parent, or its keys in a reply. */
  readonly place: string;
  readonly label?: string;
  readonly value: Json;
}

export interface AnswerLine extends Block {
  /** The label and the value in lower case, with `*` where the question is repeated. */
  readonly text: string;
  /** The same with `#` for numbers, so that it reads alike from answer to answer. */
  readonly wording: string;
}

const LABEL = /^\p{L}\D{0,39}$/u;
const MOST_LABEL_WORDS = 4;
/** Sites say "none" with these, so they are not like other numbers. */
const NONE = /^(?:0|-1)$/;

export const printed = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

export function answerLines(view: View, query: Query): AnswerLine[] {
  const values = Object.values(query).flatMap((value) => value.trim().replace(/[$()*+.?[-^{-}]/g, '\\$&') || []);
  const longestFirst = values.sort((a, b) => b.length - a.length).join('|') || '$.';
  const echo = new RegExp(`(?<![a-z\\d])(?:${longestFirst})(?![a-z\\d])`, 'gi');
  const blocks = view.kind === 'html' ? blocksIn(view.page.root) : leavesIn(view.value, [], view.url);
  // A label that repeats a code, as "Permit P-102" does, would make a field of its own for each question.
  const withoutCodes = (label: string) =>
    tidy(label.replace(echo, (value) => (/\d/.test(value) && value.length > 3 ? '' : value)));
  return blocks.map((block) => {
    const said = `${block.label ? `${block.label}: ` : ''}${printed(block.value)}`;
    const masked = said.replace(echo, (value) => (/^\d{1,3}$/.test(value) ? '#' : '*')).toLowerCase();
    const wording = masked.replace(/(?<![\w*])-1\b|\d+(?:[.,:/-]\d+)*/g, (number) =>
      NONE.test(number) ? number : '#',
    );
    return { ...block, label: (block.label && withoutCodes(block.label)) || undefined, text: masked, wording };
  });
}

function leavesIn(value: Json, path: readonly string[], url: string): Block[] {
  if (isList(value) && value.length === 1) return leavesIn(value[0] ?? null, path, url);
  if (typeof value === 'string' && isMarkup(value)) return blocksIn(fragmentPage(value, url).root);
  if (!isObject(value)) return [{ place: path.join('.'), label: path.at(-1), value }];
  return Object.entries(value).flatMap(([key, inner]) => leavesIn(inner, [...path, key], url));
}

/** What a picture says, or what a box shows that nobody can type in. */
function valueShownBy(element: Element): string | undefined {
  const { name, attribs } = element;
  if (isHiddenByClass(element)) return undefined;
  if (name === 'img') return attribs.alt;
  if (!('readonly' in attribs || 'disabled' in attribs)) return undefined;
  if (name === 'textarea') return textOf(element);
  return name === 'input' && /^(?:text|number|date|)$/i.test(attribs.type ?? '') ? attribs.value : undefined;
}

const valuesShownIn = (element: Element): string[] =>
  findElements(element).flatMap((inner) => valueShownBy(inner) ?? []);
const contentOf = (element: Element): string => textIn(element) || tidy(valuesShownIn(element).join(' '));

const placeOf = (node: ParentNode): string =>
  [node.parent, node].map((each) => (each && isTag(each) ? stepOf(each) : '')).join(' > ');

function blocksIn(root: ParentNode): Block[] {
  const blocks: Block[] = [];
  let [text, pending] = ['', undefined as string | undefined];
  const endLine = (holder: ParentNode): void => {
    const line = tidy(text);
    text = '';
    if (!hasWords(line)) return;
    const [label = '', rest] = leadingLabel(line) ?? [];
    const own = !pending && rest && label.split(' ').length <= MOST_LABEL_WORDS ? { label, value: rest } : undefined;
    blocks.push({ place: placeOf(holder), label: pending, value: line, ...own });
    pending = undefined;
  };
  const visit = (parent: ParentNode, holder: ParentNode): void => {
    for (const node of parent.children) {
      if (isText(node)) text += node.data;
      if (!isTag(node)) continue;
      const shown = valueShownBy(node);
      if (shown) {
        const caption = node.name === 'img' ? '' : tidy(text).replace(/\s*:$/, '');
        if (!pending && LABEL.test(caption)) [pending, text] = [caption, ''];
        text += ` ${shown} `;
        if (node.name !== 'img') endLine(holder);
        continue;
      }
      // A control's label is not that of the text after the control.
      if (/^(?:input|select|textarea|button)$/.test(node.name)) pending = undefined;
      if (node.name === 'button' || isUnseen(node) || isHiddenByClass(node) || isLandmark(node)) continue;
      const label = labelIn(node) ?? pairLabel(node);
      if (label || !INLINE.has(node.name)) endLine(holder);
      const table = tableBlocks(node);
      if (label) pending = label;
      else if (table) blocks.push(...table);
      else if (pending && (node.name === 'dd' || isCell(node))) text += ` ${contentOf(node)} `;
      else visit(node, INLINE.has(node.name) ? holder : node);
      if (label || INLINE.has(node.name)) continue;
      endLine(node);
      if (node.name !== 'br') pending = undefined;
    }
  };
  visit(root, root);
  return blocks;
}

/** In two or more like rows of two elements each, the first of a row labels the second. */
function pairLabel(element: Element): string | undefined {
  const isPair = (row: Element): boolean =>
    childElements(row).length === 2 && !row.children.some((node) => isText(node) && hasWords(node.data));
  const row = parentElement(element);
  if (!row?.parent || isHeading(element) || !isPair(row) || childElements(row)[0] !== element) return undefined;
  const rows = childElements(row.parent).filter((other) => stepOf(other) === stepOf(row) && isPair(other));
  return rows.length > 1 && LABEL.test(contentOf(element)) ? contentOf(element) : undefined;
}

/** One row under headings is labelled values, and several are a sub-table. Undefined for a table without headings. */
function tableBlocks(table: Element): Block[] | undefined {
  const [head = [], ...rows] = cellsByRow(table);
  const isName = (cell: Element) => cell.name === 'th' || (head.length > 2 && LABEL.test(contentOf(cell)));
  if (head.length < 2 || !head.every(isName) || rows.some(({ length }) => length !== head.length)) return undefined;
  const pairs = rows.map((row) => head.map((cell, i) => [contentOf(cell), contentOf(row[i] ?? cell)] as const));
  const place = placeOf(table);
  if (pairs.length < 2) return pairs.flat().map(([label, value]) => ({ place, label, value }));
  return [{ place, label: 'rows', value: pairs.map((row) => Object.fromEntries(row)) }];
}
