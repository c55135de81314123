import { type Element, isTag } from 'domhandler';
import { isCell, isUnseen, stepOf } from './markup.js';
import { filledRow } from './table.js';

/** The kinds of element inside an element. */
export type Shape = ReadonlySet<string>;

const DEEPEST = 7;
const LARGEST = 80;
/** Emphasis comes and goes with the query. */
const PASSING = new Set(['mark', 'em', 'br', 'wbr']);

export function shapeOf(root: Element): Shape {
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
export function likeness(a: Shape, b: Shape): number {
  let common = 0;
  for (const kind of a) if (b.has(kind)) common++;
  return (2 * common) / (a.size + b.size);
}
