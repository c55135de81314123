import { type Element, isTag, type ParentNode } from 'domhandler';
import { greatest, groupBy, median, share } from '../../collections.js';
import { childElements } from '../../page/dom.js';
import { TUNING } from '../tuning.js';
import { cycleOf } from './cycles.js';
import { leadingLabel } from './labels.js';
import {
  followersIn,
  hasWords,
  isCell,
  isUnseen,
  type Item,
  itemFrom,
  linkFormIn,
  linkIn,
  mainClass,
  previousElement,
  seenText,
  stepOf,
  textOfAll,
} from './markup.js';
import { likeness, type MarkupShape, shapeOf } from './measure.js';
import { headingRow } from './table.js';

/** Items that look alike and may be a page's records. */
export interface Region {
  readonly items: readonly Item[];
  /** The most elements in one item. */
  readonly span: number;
  /** Elements among the items that look like them and are not records. */
  readonly adverts?: readonly Element[];
  /** How many of the first items stand outside the container of the rest. */
  readonly leaders?: number;
}

const MOST_CLUSTERS = 40;

const sizeOf = (item: Item): number => item.filter(isTag).length;

/** Every run of similar elements: siblings, or cousins where records are dealt into rows or sections. */
export function findRegions(root: ParentNode): Region[] {
  const regions: Region[] = [];
  // Elements that the same steps lead to are siblings or cousins.
  const visit = (parents: readonly ParentNode[]): void => {
    const children = parents.flatMap(childElements).filter((child) => !isUnseen(child) && hasWords(seenText(child)));
    for (const sameTag of groupBy(children, ({ name }) => name).values()) {
      if (sameTag.length > 1 && !isColumn(sameTag[0])) regions.push(...regionsAmong(sameTag));
      for (const kin of groupBy(sameTag, kinOf).values()) visit(kin);
    }
    const [only, second] = parents;
    if (only && !second) regions.push(...cyclicRegion(childElements(only)), ...ruledRegion(childElements(only)));
  };
  visit([root]);
  return regions;
}

/** Columns called "left" and "right", or "column1" and "column2", are of one kind. */
function kinOf(element: Element): string {
  const main = mainClass(element);
  return /^(?:left|right)$|^col/.test(main) ? 'col' : main.replace(/left|right|\d/gi, '');
}

/** A grid without rows: the cells of all records are siblings, and may look the same. */
function cyclicRegion(cells: readonly Element[]): Region[] {
  const cycle = cells.some(isCell) ? undefined : cycleOf(cells);
  if (!cycle) return [];
  const starts = cells.filter((_, i) => i % cycle.length === 0).slice(Number(cycle.headed));
  return [{ items: starts.map((start) => itemFrom(start, cycle.length, () => false)), span: cycle.length }];
}

/** Records of loose siblings with a rule after each. */
function ruledRegion(siblings: readonly Element[]): Region[] {
  const isRule = (element?: Element): boolean => element?.name === 'hr';
  const last = siblings.findLastIndex(isRule);
  const starts = siblings
    .slice(0, Math.max(0, last))
    .filter((element, i) => !isRule(element) && (i === 0 || isRule(siblings[i - 1])));
  const items = starts.map((start) => itemFrom(start, TUNING.widestSpan, isRule));
  const isAlike = starts.length > 2 && new Set(starts.map(stepOf)).size === 1;
  return isAlike ? [{ items, span: greatest(items.map(sizeOf)) }] : [];
}

/** Cells under column headings are fields. */
const isColumn = (element?: Element): boolean =>
  element !== undefined && isCell(element) && headingRow(element) !== undefined;

function regionsAmong(elements: readonly Element[]): Region[] {
  const shapes = new Map(elements.map((element) => [element, shapeOf(element)]));
  const clusters = clustersOf(elements, shapes, TUNING.alike.loosely);
  // Records of several kinds share little but their class, or the form of their link.
  const classes = [...groupBy(elements.filter(mainClass), stepOf).values(), ...linkedAlike(elements)];
  const mixed = classes.filter(
    (members) => members.length > 2 && !clusters.some((cluster) => members.every((member) => cluster.includes(member))),
  );
  const lists = [...clusters, ...mixed].flatMap((members) => {
    const families = [...groupBy(members, ({ parent }) => parent).values()].filter(({ length }) => length > 1);
    return families.length < 5 && families[0]?.length !== members.length ? [members, ...families] : [members];
  });
  const strands = clusters.flatMap((members) => {
    const byLabel = groupBy(members, (member) => leadingLabel(seenText(member))?.[0]);
    const split = [...byLabel.values()].flatMap((group) => clustersOf(group, shapes, TUNING.alike.closely));
    return split.filter(({ length }) => length > 2 && length <= members.length / 2);
  });
  return [
    ...lists.flatMap((members) => [
      { items: members.map((member): Item => [member]), span: 1 },
      ...withSiblings(members, 0.6),
    ]),
    ...strands.flatMap((members) => withSiblings(members, 1)),
  ];
}

/** Siblings that each lead to another page of one form. */
function linkedAlike(elements: readonly Element[]): Element[][] {
  const siblings = elements.filter((element) => element.parent === elements[0]?.parent && linkFormIn(element));
  return [...groupBy(siblings, linkFormIn).values()].filter((run) => new Set(run.map(linkIn)).size === run.length);
}

function clustersOf(
  elements: readonly Element[],
  shapes: ReadonlyMap<Element, MarkupShape>,
  least: number,
): Element[][] {
  const clusters: Element[][] = [];
  const alike = (a?: Element, b?: Element): boolean => {
    const [first, second] = [a && shapes.get(a), b && shapes.get(b)];
    return first !== undefined && second !== undefined && likeness(first, second) >= least;
  };
  for (const element of elements) {
    const home = clusters
      .slice(-MOST_CLUSTERS)
      .find((members) => alike(members[0], element) || alike(members.at(-1), element));
    if (home) home.push(element);
    else clusters.push([element]);
  }
  return clusters.filter(({ length }) => length > 1);
}

/** The members as the first elements of longer records, if at least `least` of them are followed by more text. */
function withSiblings(members: readonly Element[], least: number): Region[] {
  const starts = new Set(members);
  const startsRecord = (element: Element): boolean => starts.has(element);
  const gaps = members
    .filter((member, i) => member.parent === members[i + 1]?.parent)
    .map((member) => itemFrom(member, TUNING.widestSpan + 1, startsRecord));
  const spans = gaps.map(sizeOf);
  const isFollowed = share(gaps, (item) => hasWords(textOfAll(item.slice(1)))) >= least;
  if (!isFollowed || median(spans) > TUNING.widestSpan || startsMidRecord(members)) return [];
  const span = Math.max(2, Math.min(greatest(spans), median(spans) + 3));
  const follows = new Set(gaps.flatMap(followersIn).map(stepOf));
  const items = members.map((member, i) => {
    const isLast = member.parent !== members[i + 1]?.parent;
    return itemFrom(member, span, (element) => startsRecord(element) || (isLast && !follows.has(stepOf(element))));
  });
  return [{ items, span }];
}

/** Whether what stands before the second member also stands before the first, and so begins the record. */
function startsMidRecord([first, second]: readonly Element[]): boolean {
  const [a, b] = [first, second].map((member) => {
    let previous = member && previousElement(member);
    while (previous && !hasWords(seenText(previous))) previous = previousElement(previous);
    return previous;
  });
  return a !== undefined && b !== undefined && b !== first && likeness(shapeOf(a), shapeOf(b)) >= TUNING.alike.twins;
}
