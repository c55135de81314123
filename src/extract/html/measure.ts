import { type ChildNode, type Element, isTag, isText } from 'domhandler';
import { tidy } from '../../page/dom.js';
import { hasWords, hrefOf, isCell, isHeading, isUnseen, stepOf } from './markup.js';
import { filledRow } from './table.js';

export type ItemMeasure = ReturnType<typeof measure>;

/** What an item holds. */
export function measure(item: readonly ChildNode[]) {
  const found = {
    runs: [] as string[],
    links: [] as { href: string; text: string }[],
    /** Characters of text, and of those in links. */
    length: 0,
    linked: 0,
    headings: 0,
    images: 0,
    /** Tick boxes, radio buttons and text boxes. */
    controls: 0,
    /** Text boxes and lists. */
    boxes: 0,
  };
  const addText = (text: string, inLink: boolean): void => {
    found.runs.push(text);
    found.length += text.length;
    if (inLink) found.linked += text.length;
  };
  const addElement = (element: Element, inLink: boolean): void => {
    const { name, attribs } = element;
    if (name === 'input' && /^(?:checkbox|radio|text|)$/.test(attribs.type ?? '')) found.controls++;
    if (name === 'select' || (name === 'input' && /^(?:text|search|)$/.test(attribs.type ?? ''))) found.boxes++;
    if (isUnseen(element)) return;
    if (isHeading(element)) found.headings++;
    if (name === 'img') found.images++;
    const from = found.runs.length;
    visit(element.children, inLink || name === 'a' || name === 'label' || name === 'button');
    const href = hrefOf(element);
    if (href) found.links.push({ href, text: found.runs.slice(from).join(' ') });
  };
  const visit = (nodes: readonly ChildNode[], inLink: boolean): void => {
    for (const node of nodes) {
      if (isTag(node)) addElement(node, inLink);
      else if (isText(node) && hasWords(node.data)) addText(tidy(node.data), inLink);
    }
  };
  visit(item, false);
  return found;
}

/** The kinds of element inside an element. */
export type MarkupShape = ReadonlySet<string>;

const DEEPEST = 7;
const LARGEST = 80;
/** Emphasis comes and goes with the query. */
const PASSING = new Set(['mark', 'em', 'br', 'wbr']);

export function shapeOf(root: Element): MarkupShape {
  const shape = new Set([stepOf(root), `<${root.name}`]);
  const visit = (parent: Element, depth: number): void => {
    let cells = 0;
    for (const child of filledRow(parent) ?? parent.children) {
      if (!isTag(child) || isUnseen(child) || PASSING.has(child.name) || shape.size >= LARGEST) continue;
      if (isCell(child)) shape.add(`${depth} ${child.name}:${++cells}${child.attribs.colspan ?? ''}`);
      else shape.add(`${depth} ${child.name}`).add(`${parent.name} ${stepOf(child)}`);
      if (depth < DEEPEST) visit(child, depth + 1);
    }
  };
  visit(root, 1);
  return shape;
}

/** Dice's coefficient: 1 for equal shapes, 0 for shapes with nothing in common. */
export function likeness(a: MarkupShape, b: MarkupShape): number {
  let common = 0;
  for (const kind of a) if (b.has(kind)) common++;
  return (2 * common) / (a.size + b.size);
}
