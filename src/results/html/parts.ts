import { type ChildNode, type Element, isTag, isText } from 'domhandler';
import { findElement, INLINE } from '../../page/dom.js';
import { labelIn, leadingLabel } from './labels.js';
import {
  clean,
  hasWords,
  hrefOf,
  isCell,
  isHeading,
  isUnseen,
  mainClass,
  previousElement,
  seenText,
  stepOf,
} from './markup.js';
import type { Place } from './place.js';

/** One value of a record. */
export interface Part {
  readonly place: Place;
  readonly value: string;
  readonly element: Element;
}

export interface Parts {
  readonly values: Part[];
  readonly links: Map<string, string>;
  /** The links that lead to documents. */
  readonly files: string[];
}

/** What the reading of a record depends on, besides its markup. */
export interface Reading {
  readonly root: Place;
  /** Whether words before a colon are a label. `alone`: an element follows, and not more of the same text. */
  readonly isLabel: (words: string, alone: boolean) => boolean;
  /** How the query's words begin. Emphasis on such a word is a highlight, not structure. */
  readonly stems: readonly string[];
  readonly leftOut?: ReadonlySet<Element>;
}

const EMPHASIS = new Set('b strong em i u font span sub sup abbr code tt q cite nobr bdi wbr'.split(' '));
const HIGHLIGHT = /highl|hilit|^hl\d?$|^hit$|match|search-?(?:term|word)/i;
const DOCUMENT =
  /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|xml|epub|zip)(?:$|[?#&])|[/=](?:download|attachment|get_?file|pdf)\b/i;
const SEPARATORS = new Set(' |·•,;/–—-›»');
/** Beyond this many characters, the text around an element is a sentence and the element one of its words. */
const SENTENCE = 40;

/** The values and links of the record that consists of `nodes`. */
export function partsOf(nodes: readonly ChildNode[], reading: Reading): Parts {
  const parts: Parts = { values: [], links: new Map(), files: [] };
  const [first] = nodes;
  if (!first || !isTag(first)) return parts;
  new Walk(first, reading.root, reading, parts).element();
  if (nodes.length > 1) new Walk(first, reading.root.child('+'), reading, parts).nodes(nodes.slice(1));
  return parts;
}

function withoutSeparators(text: string): string {
  let [start, end] = [0, text.length];
  // A dash that touches a digit is a sign.
  while (start < end && SEPARATORS.has(text.charAt(start)) && !/^-\d/.test(text.slice(start, start + 2))) start++;
  while (end > start && SEPARATORS.has(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

const imageOf = ({ attribs }: Element): string | undefined =>
  [attribs['data-src'], attribs['data-original'], attribs.src].find((source) => source && !source.startsWith('data:'));

/** Splits one element's children into values: runs of text, labelled values, and elements that stand for themselves. */
class Walk {
  private text = '';
  private lineStart = 0;
  private label: string | undefined;
  /** The element that gave the pending label its value. */
  private valueElement: Element | undefined;
  /** Unnamed runs and elements so far. The first takes the element's own place, so a link or bold type changes nothing. */
  private pieces = 0;
  private divided = false;
  private column = 1;
  private counts: Map<Place, number> | undefined;

  constructor(
    private readonly parent: Element,
    private readonly place: Place,
    private readonly reading: Reading,
    private readonly parts: Parts,
  ) {}

  element(): void {
    const { parent } = this;
    this.noteLink(parent, this.place);
    const stated = parent.name === 'img' ? imageOf(parent) : parent.name === 'meta' && parent.attribs.content;
    if (stated) this.parts.values.push({ place: this.place, value: stated, element: parent });
    else this.nodes(parent.children);
  }

  nodes(nodes: readonly ChildNode[]): void {
    for (const node of nodes) {
      if (isText(node)) this.addText(node.data, node);
      else if (isTag(node)) this.addElement(node);
    }
    this.flush();
  }

  private addText(text: string, { next }: ChildNode): void {
    const mayBeLabel = (text.includes(':') || text.includes('：')) && this.takesLabels();
    const [label, rest = ''] = (mayBeLabel && leadingLabel(text)) || [];
    const alone = rest === '' && next !== null && isTag(next) && !this.isHighlight(next);
    if (label && this.reading.isLabel(label, alone)) {
      this.startLabel(label);
      this.text = rest;
    } else this.text += text;
  }

  /** A colon in a title, or after words on the same line, is punctuation. */
  private takesLabels(): boolean {
    if (this.parent.name === 'a' || isHeading(this.parent)) return false;
    return this.label === undefined ? !hasWords(this.text.slice(this.lineStart)) : hasWords(this.text);
  }

  private addElement(element: Element): void {
    const column = this.column;
    if (isCell(element)) this.column += Number(element.attribs.colspan) || 1;
    if (isUnseen(element) || element.name === 'button' || this.reading.leftOut?.has(element)) return;
    if (element.name === 'br' || element.name === 'hr') return this.breakLine();
    const label = isHeading(this.parent) ? undefined : labelIn(element);
    if (label) return this.startLabel(label);
    if (this.label !== undefined && this.addLabelled(element, this.label)) return;
    if (this.isWoven(element)) {
      this.text += seenText(element);
      return;
    }
    this.divided = true;
    this.flush();
    new Walk(element, this.placeOf(element, column), this.reading, this.parts).element();
  }

  private breakLine(): void {
    if (this.label !== undefined && hasWords(this.text)) this.flush();
    else this.lineStart = (this.text += ' ').length;
  }

  private startLabel(label: string): void {
    this.divided = true;
    this.flush();
    this.label = label;
  }

  /** Takes `element` as the pending label's value, unless it starts something new. */
  private addLabelled(element: Element, label: string): boolean {
    const inline = INLINE.has(element.name);
    if (element.name === 'img' || (!inline && hasWords(this.text))) return false;
    const { valueElement } = this;
    const follows =
      valueElement && previousElement(element) === valueElement && clean(this.text) === clean(seenText(valueElement));
    if (
      follows &&
      stepOf(valueElement) !== stepOf(element) &&
      !this.isHighlight(element) &&
      !this.isHighlight(valueElement)
    )
      return false;
    this.valueElement = element;
    const link = element.name === 'a' ? element : findElement(element, ({ name }) => name === 'a');
    if (link) this.noteLink(link, this.reading.root.child(`${label}:`));
    this.text += seenText(element);
    if (!inline) this.flush(true);
    return true;
  }

  private isHighlight(element: Element): boolean {
    if (element.name === 'mark') return true;
    if (!EMPHASIS.has(element.name)) return false;
    const main = mainClass(element);
    if (main) return HIGHLIGHT.test(main);
    const { stems } = this.reading;
    if (stems.length === 0) return false;
    const text = seenText(element).toLowerCase();
    return text.length < SENTENCE && stems.some((stem) => text.startsWith(stem));
  }

  /** Whether `element` is part of the running text and no value of its own. */
  private isWoven(element: Element): boolean {
    if (!INLINE.has(element.name)) return false;
    if (this.isHighlight(element)) return true;
    const plain = EMPHASIS.has(element.name) && !mainClass(element) && !element.attribs.itemprop;
    if (plain && this.text.trim() !== '' && withoutSeparators(clean(this.text)) !== '') return true;
    const after = element.next && isText(element.next) ? element.next.data : '';
    if (plain && /^[\p{L}\p{N}]/u.test(after) && element.children.length === 1) return true;
    return hasWords(this.text) && hasWords(after) && clean(this.text + after).length > SENTENCE;
  }

  private placeOf(element: Element, column: number): Place {
    if (isCell(element)) {
      const wide = this.column - column > 1;
      return this.place.child(`${element.name}:${column}${wide ? '+' : ''}`);
    }
    const { itemprop } = element.attribs;
    const unnamed = !itemprop && (EMPHASIS.has(element.name) || element.name === 'a') && !mainClass(element);
    const fillsCell = isCell(this.parent) && INLINE.has(element.name) && this.parent.children.length === 1;
    if (fillsCell || (unnamed && this.pieces === 0 && hasWords(seenText(element)))) return this.nextPiece();
    const first = this.place.child(itemprop ? `[${itemprop}]` : stepOf(element));
    const count = ((this.counts ??= new Map<Place, number>()).get(first) ?? 0) + 1;
    this.counts.set(first, count);
    return first.copy(count);
  }

  private nextPiece(): Place {
    return ++this.pieces === 1 ? this.place : this.place.child('text').copy(this.pieces - 1);
  }

  private noteLink(element: Element, { path }: Place): void {
    const href = hrefOf(element);
    if (!href) return;
    if (!this.parts.links.has(path)) this.parts.links.set(path, href);
    if (DOCUMENT.test(href) || element.attribs.download !== undefined) this.parts.files.push(href);
  }

  /** Ends the current run of text. `whole` says that it fills an element, so that nothing in it is a separator. */
  private flush(whole = false): void {
    const { label, text } = this;
    this.label = this.valueElement = undefined;
    this.lineStart = 0;
    if (text === '') return;
    this.text = '';
    const loose = this.divided && !whole;
    const value = loose ? withoutSeparators(clean(text)) : clean(text);
    if (value === '' || (loose && label === undefined && !hasWords(value))) return;
    const place = label === undefined ? this.nextPiece() : this.reading.root.child(`${label}:`);
    this.parts.values.push({ place, value, element: this.parent });
  }
}
