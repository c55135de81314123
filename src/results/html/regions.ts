import { type ChildNode, type Element, isTag, type ParentNode } from 'domhandler';
import { childElements, parentElement } from '../../page/dom.js';
import { groupBy, median, share } from '../tally.js';
import { hasWords, isUnseen, seenText, stepOf } from './markup.js';
import { likeness, type Shape, shapeOf } from './shape.js';

/** The sibling nodes that make up one record. */
export type Item = readonly [Element, ...ChildNode[]];

/** Items that look alike and may be a page's records. */
export interface Region {
  readonly items: readonly Item[];
  /** The most elements in one item. */
  readonly span: number;
}

interface Cluster {
  readonly shape: Shape;
  readonly members: Element[];
}

const ALIKE = 0.6;
const WIDEST_SPAN = 12;
const MOST_CLUSTERS = 40;

export const textOfItem = (item: Item): string => item.map(seenText).join('');

/** Every run of similar elements: siblings, or cousins where records are dealt into rows or sections. */
export function findRegions(root: ParentNode): Region[] {
  const regions: Region[] = [];
  // Elements that the same steps lead to are siblings or cousins.
  const visit = (parents: readonly ParentNode[]): void => {
    const children = parents.flatMap(childElements).filter((child) => !isUnseen(child) && hasWords(seenText(child)));
    for (const sameTag of groupBy(children, ({ name }) => name).values()) {
      const clusters = clustersOf(sameTag);
      for (const { members } of clusters) if (members.length > 1) regions.push(...regionsOf(members));
      for (const { members } of clusters) for (const kin of groupBy(members, kinOf).values()) visit(kin);
    }
  };
  visit([root]);
  return regions;
}

const kinOf = (element: Element): string => (element.name === 'td' ? 'td' : stepOf(element));

function clustersOf(elements: readonly Element[]): Cluster[] {
  const clusters: Cluster[] = [];
  for (const element of elements) {
    const shape = shapeOf(element);
    const home = clusters.slice(-MOST_CLUSTERS).find((cluster) => likeness(cluster.shape, shape) >= ALIKE);
    if (home) home.members.push(element);
    else clusters.push({ shape, members: [element] });
  }
  return clusters;
}

/** The members alone and, where each is followed by more of its record, with those siblings. */
function regionsOf(members: readonly Element[]): Region[] {
  const alone: Region = { items: members.map((member) => [member]), span: 1 };
  const starts = new Set(members);
  const gaps = members
    .filter((member, i) => members[i + 1] && parentElement(member) === members[i + 1]?.parent)
    .map((member) => itemFrom(member, WIDEST_SPAN + 1, (element) => starts.has(element)));
  const spans = gaps.map((item) => item.filter(isTag).length);
  if (share(gaps, (item) => hasWords(item.slice(1).map(seenText).join(''))) < 0.6) return [alone];
  if (median(spans) > WIDEST_SPAN) return [alone];
  const span = Math.min(Math.max(...spans), median(spans) + 2);
  const items = members.map((member) => itemFrom(member, span, (element) => starts.has(element)));
  return [alone, { items, span }];
}

/** `start` and the siblings after it, up to `span` elements or the next record. */
export function itemFrom(start: Element, span: number, startsRecord: (element: Element) => boolean): Item {
  const item: [Element, ...ChildNode[]] = [start];
  let elements = 1;
  for (let node = start.next; node && span > 1; node = node.next) {
    if (isTag(node) && (++elements > span || startsRecord(node))) break;
    item.push(node);
  }
  return item;
}
