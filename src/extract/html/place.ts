import { type Element, isText } from 'domhandler';
import { childElements, INLINE } from '../../page/dom.js';
import { kindOf } from '../../text/values.js';
import type { HtmlList } from '../layout.js';
import { own } from '../values.js';
import { isPlain } from './inline.js';
import { hasWords, isCell, nextElement, seenText, stepOf, textIn } from './markup.js';

/** One value of a record. */
export interface ItemPart {
  readonly place: Place;
  readonly value: string;
  /** Its lines, if it has several. */
  readonly lines?: readonly string[];
  readonly element: Element;
}

/** What `list` says about the place at `path`. `layout.ts` describes each part. */
const knownAt = (path: string, list?: HtmlList) => ({
  field: own(list?.fields, path),
  /** The element here gives a list, so its copies are not numbered. */
  repeats: list?.lists.includes(path) === true,
  kinds: own(list?.copies, path),
  /** The copy that stands for all later ones. */
  lastCopy: own(list?.joined, path),
  cut: own(list?.cuts, path),
  patterns: own(list?.patterns, path)?.map((source) => new RegExp(source, 'u')),
  caption: own(list?.captions, path),
  varying: own(list?.varying, path),
});

/**
 * The number of the copy that holds `value`: `next`, unless only `left` copies remain of the usual `kinds`. The value's
 * own kind then shows which are missing.
 */
export function copyFor(value: string, next: number, left: number, kinds: readonly string[] = []): number {
  const found = kinds.indexOf(kindOf(value) ?? 'text', next - 1) + 1;
  return found >= next && found <= kinds.length - left + 1 ? found : next;
}

/**
 * A position inside a record, such as `div.meta > span:2`, or a label, such as `Price:`.
 * Equal positions share one object, so reading a record builds no strings.
 */
export class Place {
  readonly known: ReturnType<typeof knownAt>;
  readonly inList: boolean;
  /** It is a cell of a record that is a table's row. */
  readonly isColumn: boolean;
  readonly label: string | undefined;
  private readonly children = new Map<string, Place>();
  private readonly copies: Place[] = [];

  constructor(
    private readonly list?: HtmlList,
    readonly path = '',
    private readonly parent?: Place,
  ) {
    this.known = knownAt(path, list);
    this.inList = this.known.repeats || parent?.inList === true;
    this.isColumn = /^t[dh]:\d+$/.test(path);
    this.label = path.endsWith(':') ? path.slice(0, -1) : undefined;
  }

  child(step: string): Place {
    let child = this.children.get(step);
    if (!child) {
      child = new Place(this.list, this.path ? `${this.path} > ${step}` : step, this);
      this.children.set(step, child);
    }
    return child;
  }

  /** The place of the `nth` sibling with this step, from 1. */
  copy(nth: number): Place {
    const n = Math.min(nth, this.known.lastCopy ?? nth);
    if (n === 1 || this.known.repeats) return this;
    return (this.copies[n] ??= new Place(this.list, `${this.path}:${n}`, this.parent));
  }
}

const isOnlyContent = (element: Element, { children }: Element): boolean =>
  children.every((child) => child === element || (isText(child) && !child.data.trim()));

/** Gives the children of one element their places, in order. */
export class Placer {
  /** Unnamed runs and elements so far. The first takes the parent's place, so a link or bold type changes nothing. */
  private pieces = 0;
  private column = 1;
  private cellStep = '';
  private copies: Map<Place, number> | undefined;

  constructor(
    private readonly parent: Element,
    private readonly place: Place,
    private readonly version?: number,
  ) {}

  /** Whether the next piece is a title that text is known to follow. */
  get awaitsTitle(): boolean {
    return this.pieces === 0 && this.place.child('text').known.field !== undefined;
  }

  /** Every cell takes up its columns, even one that is hidden or a label. */
  passCell({ name, attribs }: Element): void {
    const width = Number(attribs.colspan) || 1;
    this.cellStep = `${name}:${this.column}${width > 1 ? '+' : ''}`;
    this.column += width;
  }

  nextPiece(): Place {
    return ++this.pieces === 1 ? this.place : this.place.child('text').copy(this.pieces - 1);
  }

  placeOf(element: Element): Place {
    if (isCell(element)) return this.place.child(this.cellStep);
    const { itemprop } = element.attribs;
    const first = this.place.child(itemprop ? `[${itemprop}]` : this.stepTo(element));
    if (!first.known.repeats && !first.known.kinds && this.standsForParent(element)) return this.nextPiece();
    const copy = this.copyNumber(element, first);
    (this.copies ??= new Map()).set(first, copy);
    return first.copy(copy);
  }

  /** Keeps the places of later children apart from those of `element`'s values, which begin at `from`. */
  noteRead(element: Element, all: readonly ItemPart[], from: number): void {
    if (all.length - from < 2 && !all[from]?.place.label) return;
    const values = all.slice(from);
    // An element that stood for its parent has used some of the parent's pieces.
    const isNextPiece = ({ place }: ItemPart): boolean => place === this.place.child('text').copy(this.pieces);
    while (this.pieces > 0 && values.length > 1 && values.some(isNextPiece)) this.pieces++;
    // One that held only labelled values gives its place back, so that a new label moves no other value.
    const first =
      values[0]?.place.label && values.every(({ place }) => place.label) && this.place.child(this.stepTo(element));
    if (first) this.copies?.set(first, (this.copies.get(first) ?? 1) - 1);
  }

  private stepTo(element: Element): string {
    const step = stepOf(element);
    const steady = this.place.known.varying?.[element.name];
    return steady && step !== element.name && !steady.includes(step) ? `${element.name}.*` : step;
  }

  private standsForParent(element: Element): boolean {
    if (this.pieces > 0) return false;
    // Editors wrap some cells' text in a paragraph, and not others'.
    if (!INLINE.has(element.name))
      return Boolean(this.version) && this.place.isColumn && /^(?:p|div)$/.test(stepOf(element));
    if (isCell(this.parent) && isOnlyContent(element, this.parent)) return true;
    const next = nextElement(element);
    const startsRun =
      this.place.known.field === undefined &&
      (this.copies?.has(this.place.child(element.name)) || (next?.name === element.name && isPlain(next)));
    return isPlain(element) && !startsRun && hasWords(seenText(element));
  }

  private copyNumber(element: Element, first: Place): number {
    const next = (this.copies?.get(first) ?? 0) + 1;
    const { kinds } = first.known;
    if (!kinds || !element.parent) return next;
    const siblings = childElements(element.parent).filter((sibling) => stepOf(sibling) === stepOf(element));
    const left = siblings.length - siblings.indexOf(element);
    return next + left > kinds.length ? next : copyFor(textIn(element), next, left, kinds);
  }
}
