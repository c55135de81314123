import { compile, selectAll } from 'css-select';
import type { AnyNode, Element } from 'domhandler';
import type { Query } from '../../forms/model.js';
import { type Page, resolveUrl } from '../../page/page.js';
import { runsOf } from '../../page/words.js';
import type { HtmlList } from '../layout.js';
import { freeName } from '../values.js';
import type { Row } from '../view.js';
import { clean, seenText, stepOf } from './markup.js';
import { headingRow, nameOf } from './naming.js';
import { type Parts, partsOf, type Reading } from './parts.js';
import { Place } from './place.js';
import { type Item, itemFrom } from './regions.js';

/** Keeps the layout small where markup differs from record to record. Further values go to one last field. */
const MOST_FIELDS = 200;
const OVERFLOW = 'other';
const FILES = 'files';

export const stemsOf = (query: Query): string[] =>
  Object.values(query)
    .flatMap(runsOf)
    .map((word) => word.slice(0, 4));

/** Reads the records that a learned list describes. It adds to `list.fields` as new places turn up. */
export class ListReader {
  private readonly root: Place;
  private readonly labels: ReadonlySet<string>;
  private readonly shape: ReadonlySet<string>;
  private matches: ((node: AnyNode) => boolean) | undefined;

  constructor(private readonly list: HtmlList) {
    this.labels = new Set(list.labels);
    this.shape = new Set(list.shape);
    this.root = new Place('', undefined, (place) => {
      place.repeats = list.lists.includes(place.path);
    });
  }

  reading(query: Query): Reading {
    return { root: this.root, isLabel: (words) => this.labels.has(words), stems: stemsOf(query) };
  }

  read(page: Page, query: Query): { items: Item[]; rows: Row[] } {
    const reading = this.reading(query);
    const starts = new Map<Element, Parts>();
    for (const element of selectAll<AnyNode, Element>((this.matches ??= compile(this.list.selector)), page.root)) {
      const parts = partsOf([element], reading);
      if (this.isRecord(element, parts)) starts.set(element, parts);
    }
    const items: Item[] = [];
    const rows: Row[] = [];
    const { span, follows } = this.list;
    const lastStarts = span > 1 ? new Map([...starts.keys()].map((start) => [start.parent, start])) : undefined;
    for (const [start, parts] of starts) {
      const isLast = lastStarts?.get(start.parent) === start;
      const item = itemFrom(
        start,
        span,
        (element) => starts.has(element) || (isLast && !follows.includes(stepOf(element))),
      );
      items.push(item);
      rows.push(this.rowOf(item.length > 1 ? partsOf(item, reading) : parts, start, page.base));
    }
    return { items, rows };
  }

  /** How many places of the records' shape hold a value. */
  fit({ values }: Parts): number {
    let fit = 0;
    let last: Place | undefined;
    for (const { place } of values) {
      if (place !== last && this.shape.has(place.path)) fit++;
      last = place;
    }
    return fit;
  }

  private rowOf({ values, links, files }: Parts, start: Element, base: string): Row {
    const fields: Record<string, string | string[]> = {};
    for (const part of values) {
      const { place, element } = part;
      const name = (place.field ??= this.fieldAt(place, () =>
        nameOf([part], { start, headings: headingRow(start), isTitle: false }),
      ));
      const value = element.name === 'img' ? (resolveUrl(part.value, base) ?? part.value) : part.value;
      const held = Object.hasOwn(fields, name) ? fields[name] : undefined;
      if (held === undefined) fields[name] = place.inList ? [value] : value;
      else if (typeof held === 'string') fields[name] = place.label ? [held, value] : `${held} ${value}`;
      else held.push(value);
    }
    if (files.length > 0) fields[FILES] ??= [...new Set(files.map((href) => resolveUrl(href, base) ?? href))];
    return { fields, links };
  }

  private isRecord(element: Element, parts: Parts): boolean {
    const { least, skip, advert } = this.list;
    if (advert !== undefined && parts.values.some(({ place }) => place.path === advert)) return false;
    if (parts.values.length === 0 || this.fit(parts) < least) return false;
    return skip.length === 0 || !skip.includes(clean(seenText(element)));
  }

  private fieldAt({ path }: Place, suggest: () => string): string {
    const { fields } = this.list;
    const known = Object.hasOwn(fields, path) ? fields[path] : undefined;
    if (known !== undefined) return known;
    const taken = Object.values(fields);
    if (taken.length >= MOST_FIELDS) return OVERFLOW;
    return (fields[path] = freeName(suggest(), (name) => taken.includes(name)));
  }
}
