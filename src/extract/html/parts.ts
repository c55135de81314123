import { type ChildNode, type Element, isTag, isText } from 'domhandler';
import { findElement, INLINE, parentElement, tidy } from '../../page/dom.js';
import {
  continuesText,
  emphasisesQuery,
  hasStressedNeighbour,
  isGlued,
  isPlain,
  opensText,
  sharesWord,
  textAfter,
  withoutSeparators,
} from './inline.js';
import { hasColon, labelIn, LEADING_COLON, leadingLabel, NEXT_LABEL, wordsBeforeColon } from './labels.js';
import { leafValue, lockedValue } from './leaf.js';
import {
  hasWords,
  hrefOf,
  isCell,
  isFolded,
  isHeading,
  isMarkedHighlight,
  isUnseen,
  type Item,
  seenText,
  stepOf,
  textIn,
} from './markup.js';
import { type ItemPart, type Place, Placer } from './place.js';
import type { Rules } from './rules.js';
import { filledRow } from './table.js';

export interface Parts {
  readonly values: ItemPart[];
  /** Place → the first link there. */
  readonly links: Map<string, string>;
  /** Every link, with its address as written. */
  readonly anchors: (readonly [link: Element, href: string])[];
}

/** Stands for a line break in gathered text. It is white space, so tidying removes it. */
const BREAK = '\u2028';

/** The values and links of a record. `cells` stand in for its first element's children. */
export function partsOf([first, ...rest]: Item, rules: Rules, cells?: readonly Element[]): Parts {
  const parts: Parts = { values: [], links: new Map(), anchors: [] };
  readElement(first, rules.root, rules, parts, cells);
  if (rest.length > 0) new Splitter(first, rules.root.child('+'), rules, parts).read(rest);
  return parts;
}

function readElement(element: Element, place: Place, rules: Rules, parts: Parts, cells?: readonly Element[]): void {
  noteLink(element, place, rules, parts);
  const value = leafValue(element);
  if (value === undefined)
    new Splitter(element, place, rules, parts).read(cells ?? filledRow(element) ?? element.children);
  else if (value !== '') parts.values.push({ place, value, element });
}

function noteLink(element: Element, { path }: Place, { version }: Rules, { links, anchors }: Parts): void {
  const href = hrefOf(element, Boolean(version));
  if (!href) return;
  if (!links.has(path)) links.set(path, href);
  anchors.push([element, href]);
}

/** A button is an action, unless it is the heading that opens the record. */
const isAction = ({ name, attribs, parent }: Element): boolean =>
  name === 'button' && !(parent && isTag(parent) && isHeading(parent)) && !attribs.class?.includes('accordion');

/** Splits one element's children into values: runs of text, labelled values, and elements that stand for themselves. */
class Splitter {
  private text = '';
  private lineStart = 0;
  private label: string | undefined;
  /** The element that gave the pending label its value. */
  private valueElement: Element | undefined;
  private divided = false;
  private readonly placer: Placer;
  /** How many elements have stood alone in each setting. */
  private settings: Map<string, number> | undefined;

  constructor(
    private readonly parent: Element,
    private readonly place: Place,
    private readonly rules: Rules,
    private readonly parts: Parts,
  ) {
    this.placer = new Placer(parent, place, rules.version);
  }

  read(nodes: readonly ChildNode[]): void {
    for (const node of nodes) {
      if (isTag(node)) this.addElement(node);
      else if (isText(node) && parentElement(node)?.name === 'pre') this.addLines(node.data.split('\n'));
      else if (isText(node)) this.addText(node.data, node.next);
    }
    this.flush();
  }

  private addLines(lines: readonly string[]): void {
    for (const [i, line] of lines.entries()) {
      if (i > 0) this.breakLine();
      this.addText(line, null);
    }
  }

  private addText(text: string, next: ChildNode | null): void {
    const [label, rest = ''] = (hasColon(text) && this.takesLabels() && leadingLabel(text)) || [];
    if (label && this.rules.isLabel(label, rest === '' && next !== null && isTag(next) && !this.beginsText(next))) {
      this.startLabel(label);
      const [value = '', ...further] = rest.split(NEXT_LABEL);
      this.text = value;
      for (const [i, part] of further.entries()) this.addText(part, i === further.length - 1 ? next : null);
    } else this.text += this.label !== undefined && this.text === '' ? text.replace(LEADING_COLON, '') : text;
  }

  /** Whether `element` is the first word of a text, stressed because it was asked for. */
  private beginsText(element: Element): boolean {
    return isMarkedHighlight(element) || (this.isHighlight(element) && hasWords(textAfter(element)));
  }

  /** A colon in a title, or after words on the same line, is punctuation. */
  private takesLabels(): boolean {
    if (this.parent.name === 'a' || isHeading(this.parent)) return false;
    return this.label === undefined ? !hasWords(this.text.slice(this.lineStart)) : hasWords(this.text);
  }

  private addElement(element: Element): void {
    const { rules } = this;
    if (isCell(element)) this.placer.passCell(element);
    const locked = lockedValue(element);
    if (locked) this.text += ` ${locked} `;
    if (isUnseen(element) && !(isFolded(element) && rules.unfolds?.(element))) return;
    if ((isAction(element) && !rules.unfolds?.(element)) || rules.leftOut?.has(element)) return;
    const label = isHeading(this.parent)
      ? undefined
      : (labelIn(element) ?? this.labelBeforeColon(element) ?? this.bareLabel(element));
    if (element.name === 'br' || element.name === 'hr') this.breakLine();
    else if (label) this.startLabel(label);
    else if (this.label === undefined || !this.addLabelled(element, this.label)) this.addUnlabelled(element);
  }

  /** A title may stand before a colon too, so these words must be known as a label. */
  private labelBeforeColon(element: Element): string | undefined {
    const words = wordsBeforeColon(element);
    const isLabel = words && this.takesLabels() && !this.isHighlight(element) && this.rules.isLabel(words, true);
    return isLabel ? words : undefined;
  }

  private bareLabel(element: Element): string | undefined {
    const { isBareLabel } = this.rules;
    const words = isBareLabel && element.next && textIn(element);
    return words && isBareLabel(element, words) ? words : undefined;
  }

  private addUnlabelled(element: Element): void {
    if (INLINE.has(element.name) && this.isInText(element)) {
      this.text += seenText(element);
      noteLink(element, this.place, this.rules, this.parts);
      return;
    }
    this.divided = true;
    this.flush();
    const { values } = this.parts;
    const from = values.length;
    readElement(element, this.placer.placeOf(element), this.rules, this.parts);
    if (this.rules.version) this.placer.noteRead(element, values, from);
  }

  /** Whether an inline element is a part of the text around it. */
  private isInText(element: Element): boolean {
    const [before, after] = [this.text.slice(this.lineStart), textAfter(element)];
    const isAmongText = before.trim() !== '' || after.trim() !== '';
    if (isMarkedHighlight(element) || sharesWord(element)) return true;
    // A value that stands by itself equals the query whenever a list selects by it.
    if (!isAmongText && this.text.trim() === '')
      return this.isHighlight(element) && hasStressedNeighbour(element, this.rules.stems);
    if (isAmongText && !isGlued(element, before, this.rules.version) && this.standsAlone(element, before, after))
      return false;
    const isWithin = this.place.isColumn || this.parent.name === 'a';
    if (this.rules.version && (opensText(element, isWithin) || (isPlain(element) && /^-\d/.test(after)))) return true;
    return (isAmongText && this.isHighlight(element)) || continuesText(element, before);
  }

  private standsAlone(element: Element, before: string, after: string): boolean {
    const { standsAlone, stems } = this.rules;
    const { path } = this.place.child(stepOf(element));
    const setting = `${hasWords(before) ? '… ' : ''}${path}${hasWords(after) ? ' …' : ''}`;
    const nth = (this.settings?.get(setting) ?? 0) + 1;
    if (!standsAlone?.(`${setting} #${nth}`, element, emphasisesQuery(element, stems))) return false;
    (this.settings ??= new Map()).set(setting, nth);
    return true;
  }

  private breakLine(): void {
    if (this.label !== undefined && hasWords(this.text)) this.flush();
    else this.lineStart = (this.text += BREAK).length;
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
    const value = this.valueElement;
    const isComplete = value && stepOf(value) !== stepOf(element) && tidy(this.text) === textIn(value);
    if (isComplete && !this.isHighlight(element) && !this.isHighlight(value)) return false;
    this.valueElement = element;
    const link = element.name === 'a' ? element : findElement(element, ({ name }) => name === 'a');
    if (link) noteLink(link, this.rules.root.child(`${label}:`), this.rules, this.parts);
    this.text += seenText(element);
    if (!inline) this.flush();
    return true;
  }

  private isHighlight(element: Element): boolean {
    if (isMarkedHighlight(element)) return true;
    // A title in bold that equals the query is still a title.
    const leads = this.placer.awaitsTitle && !hasWords(this.text);
    return !leads && emphasisesQuery(element, this.rules.stems);
  }

  /** Ends the current run of text. */
  private flush(): void {
    const { label, text, valueElement } = this;
    this.label = this.valueElement = undefined;
    this.text = '';
    this.lineStart = 0;
    const all = text.trim() && tidy(text);
    if (all === '') return;
    const trimmed = this.divided ? withoutSeparators(all) : all;
    // A dash or a comma within the value's own element is the value's.
    const inner = valueElement && trimmed !== all ? textIn(valueElement) : '';
    const value = inner.includes(trimmed) ? inner : trimmed;
    if (value === '' || (this.divided && label === undefined && !hasWords(value))) return;
    const place = label === undefined ? this.placer.nextPiece() : this.rules.root.child(`${label}:`);
    const lines = text.includes(BREAK) ? text.split(BREAK).map(tidy).map(withoutSeparators).filter(hasWords) : [];
    this.parts.values.push({ place, value, element: this.parent, lines: lines.length > 1 ? lines : undefined });
  }
}
