import type { Element } from 'domhandler';
import type { Query } from '../../forms/model.js';
import { childElements } from '../../page/dom.js';
import { type Page, resolveUrl } from '../../page/page.js';
import type { HtmlList } from '../layout.js';
import { freeName } from '../values.js';
import type { Row } from '../view.js';
import { stemsOf } from './inline.js';
import { clean, seenText, stepOf } from './markup.js';
import { type Matcher, matcherOf } from './matcher.js';
import { headingRow, nameOf } from './naming.js';
import { type Part, type Parts, partsOf, type Reading } from './parts.js';
import { Place } from './place.js';
import { type Item, itemFrom } from './regions.js';

/** Keeps the layout small where markup differs from record to record. Further values go to one last field. */
const MOST_FIELDS = 200;
const OVERFLOW = 'other';
const FILES = 'files';

export function readingOf({ fields, lists, copies, labels, folded }: HtmlList): Reading {
  const [names, kinds] = [new Map(Object.entries(fields)), new Map(Object.entries(copies))];
  return {
    root: new Place((path) => ({ field: names.get(path), repeats: lists.includes(path), kinds: kinds.get(path) })),
    isLabel: (words) => labels.includes(words),
    unfolds: (element) => folded.includes(stepOf(element)),
    stems: [],
  };
}

/** A pager in a row of the list itself: page numbers in one cell, or in a table within it. */
export const isPager = (element: Element, { values }: Parts): boolean =>
  values.length > 1 &&
  values.every(({ value }) => value.length < 5 && !/\p{L}/u.test(value)) &&
  (element.name !== 'tr' || childElements(element).length === 1);

/** Reads the records that a learned list describes. It adds to `list.fields` as new places turn up. */
export class ListReader {
  private readonly reading: Reading;
  private readonly matches: Matcher;
  private readonly shape: ReadonlySet<string>;

  constructor(private readonly list: HtmlList) {
    this.reading = readingOf(list);
    this.matches = matcherOf(list.selector);
    this.shape = new Set(list.shape);
  }

  read({ root, base }: Page, query: Query): { items: Item[]; rows: Row[] } {
    const reading = { ...this.reading, stems: stemsOf(query) };
    const starts = new Map<Element, Parts>();
    for (const element of this.matches(root)) {
      const parts = partsOf([element], reading);
      if (this.isRecord(element, parts)) starts.set(element, parts);
    }
    const { span, follows } = this.list;
    const lastStarts = span > 1 ? new Map([...starts.keys()].map((start) => [start.parent, start])) : undefined;
    const items: Item[] = [];
    const rows: Row[] = [];
    for (const [start, parts] of starts) {
      const isLast = lastStarts?.get(start.parent) === start;
      const item = itemFrom(
        start,
        span,
        (element) => starts.has(element) || (isLast && !follows.includes(stepOf(element))),
      );
      items.push(item);
      rows.push(this.rowOf(item.length > 1 ? partsOf(item, reading) : parts, start, base));
    }
    return { items, rows };
  }

  private isRecord(element: Element, parts: Parts): boolean {
    const { least, skip, advert } = this.list;
    let fit = 0;
    let last: Place | undefined;
    for (const { place } of parts.values) {
      if (place.path === advert) return false;
      if (place !== last && this.shape.has(place.path)) fit++;
      last = place;
    }
    if (!last || fit < least || isPager(element, parts)) return false;
    return skip.length === 0 || !skip.includes(clean(seenText(element)));
  }

  private rowOf({ values, links, files }: Parts, start: Element, base: string): Row {
    const fields: Record<string, string | string[]> = {};
    for (const part of values) {
      const { place, element } = part;
      const name = (place.known.field ??= this.newField(part, start));
      const value = element.name === 'img' ? (resolveUrl(part.value, base) ?? part.value) : part.value;
      const held = Object.hasOwn(fields, name) ? fields[name] : undefined;
      if (held === undefined) fields[name] = place.inList ? [value] : value;
      else if (typeof held === 'string') fields[name] = place.label ? [held, value] : `${held} ${value}`;
      else held.push(value);
    }
    if (files.length > 0) fields[FILES] ??= [...new Set(files.map((href) => resolveUrl(href, base) ?? href))];
    return { fields, links };
  }

  private newField(part: Part, start: Element): string {
    const { fields } = this.list;
    const taken = Object.values(fields);
    if (taken.length >= MOST_FIELDS) return OVERFLOW;
    const name = nameOf([part], { start, headings: headingRow(start), isTitle: false });
    return (fields[part.place.path] = freeName(name, (other) => taken.includes(other)));
  }
}
