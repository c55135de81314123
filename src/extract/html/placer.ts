import { type Element, isText } from 'domhandler';
import { childElements, INLINE } from '../../page/dom.js';
import { isPlain } from './inline.js';
import { clean, hasWords, isCell, nextElement, seenText, stepOf } from './markup.js';
import { copyFor, type Place } from './place.js';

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

  private stepTo(element: Element): string {
    const step = stepOf(element);
    const steady = this.place.known.varying?.[element.name];
    return steady && step !== element.name && !steady.includes(step) ? `${element.name}.*` : step;
  }

  private standsForParent(element: Element): boolean {
    if (this.pieces > 0 || !INLINE.has(element.name)) return false;
    if (
      isCell(this.parent) &&
      this.parent.children.every((child) => child === element || (isText(child) && !child.data.trim()))
    )
      return true;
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
    return next + left > kinds.length ? next : copyFor(clean(seenText(element)), next, left, kinds);
  }
}
