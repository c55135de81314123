import type { Element } from 'domhandler';
import type { Query } from '../../forms/model.js';
import { childElements } from '../../page/dom.js';
import { type Page, resolveUrl } from '../../page/page.js';
import type { HtmlList } from '../layout.js';
import { freeName } from '../values.js';
import type { Row } from '../view.js';
import { cutUp } from './cuts.js';
import { stemsOf } from './inline.js';
import { clean, isUnseen, seenText, stepOf } from './markup.js';
import { type Matcher, matcherOf } from './matcher.js';
import { nameOf, titleLikeness } from './naming.js';
import { type Part, type Parts, partsOf, type Reading } from './parts.js';
import { Place } from './place.js';
import { type Item, itemFrom } from './regions.js';
import { headingRow } from './table.js';

/** Keeps the layout small where markup differs from record to record. Further values go to one last field. */
const MOST_FIELDS = 200;
const OVERFLOW = 'other';
const FILES = 'files';

export function readingOf(list: HtmlList): Reading {
  const { fields, lists, copies, cuts, captions, varying, labels, bareLabels, standing, folded } = list;
  const at = <T>(table: Readonly<Record<string, T>>, path: string): T | undefined =>
    Object.hasOwn(table, path) ? table[path] : undefined;
  return {
    root: new Place((path) => ({
      field: at(fields, path),
      repeats: lists.includes(path),
      kinds: at(copies, path),
      cut: at(cuts, path),
      caption: at(captions, path),
      varying: at(varying, path),
    })),
    standsAlone: (setting) => standing.includes(setting),
    isLabel: (words) => labels.includes(words),
    ...(bareLabels.length > 0 && {
      isBareLabel: (element, words) => bareLabels.includes(`${stepOf(element)} ${words}`),
    }),
    unfolds: (element) => folded.includes(stepOf(element)),
    stems: [],
  };
}

/** The values in `parts`, without captions. */
export const dataIn = (parts: readonly Part[]): readonly Part[] =>
  parts.some(({ place: { known } }) => known.cut ?? known.caption)
    ? parts.flatMap(cutUp).filter(({ place, value }) => value !== place.known.caption)
    : parts;

/** A pager in a row of the list itself: page numbers in one cell, or in a table within it. */
export const isPager = (element: Element, { values }: Parts): boolean =>
  values.length > 1 &&
  values.every(({ value }) => value.length < 5 && !/\p{L}/u.test(value)) &&
  (element.name !== 'tr' || childElements(element).length === 1);

/** Whether a link, as written, leads to a record's own page. */
export type RecordLinkTest = (href: string, base: string) => boolean;

export interface Listed {
  readonly items: Item[];
  readonly rows: Row[];
  /** No row has every part that the learned records had, or their kind of link. */
  readonly foreign: boolean;
}

/** Reads the records that a learned list describes. It adds to `list.fields` as new places turn up. */
export class ListReader {
  private readonly reading: Reading;
  private readonly matches: Matcher;
  private readonly shape: ReadonlySet<string>;

  constructor(
    private readonly list: HtmlList,
    private readonly isRecordLink?: RecordLinkTest,
  ) {
    this.reading = readingOf(list);
    this.matches = matcherOf(list.selector);
    this.shape = new Set(list.shape);
  }

  read({ root, base }: Page, query: Query): Listed {
    const { span, follows, least } = this.list;
    const reading = { ...this.reading, stems: stemsOf(query) };
    let starts = new Map<Element, Parts>();
    let bestFit = 0;
    for (const element of this.matches(root)) {
      const parts = partsOf([element], reading);
      const fit = this.fitOf(element, parts);
      if (fit >= least) starts.set(element, parts);
      bestFit = Math.max(bestFit, fit);
    }
    if (span === 1) starts = this.withOtherKinds(starts, reading, base);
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
      const whole = item.length > 1 ? partsOf(item, reading) : parts;
      // Where records are a heading and its siblings, a heading with neither them nor a link is the page's own.
      if (span > 1 && this.isRecordLink && whole.values.length < 2 && whole.links.size === 0) continue;
      items.push(item);
      rows.push(this.rowOf(whole, start, base));
    }
    const isFamiliar = ({ fields, links }: Row): boolean =>
      (span === 1 || Object.keys(fields).length > 1) &&
      (!this.isRecordLink || [...links.values()].some((href) => this.isRecordLink?.(href, base)));
    return { items, rows, foreign: bestFit < this.shape.size || !rows.some(isFamiliar) };
  }

  /** How many places of the shape hold a value, or -1 for what is known to be no record. */
  private fitOf(element: Element, parts: Parts): number {
    const { skip, advert } = this.list;
    let fit = 0;
    let last: Place | undefined;
    for (const { place } of parts.values) {
      if (place.path === advert) return -1;
      if (place !== last && this.shape.has(place.path)) fit++;
      last = place;
    }
    return !last || isPager(element, parts) || (skip.length > 0 && skip.includes(clean(seenText(element)))) ? -1 : fit;
  }

  /** Adds the siblings in markup of their own, such as a sold-out item's, that link to one record which no other does. */
  private withOtherKinds(starts: Map<Element, Parts>, reading: Reading, base: string): Map<Element, Parts> {
    const { isRecordLink, list } = this;
    const last = [...starts.keys()].at(-1);
    // A selector that names adverts leaves them out on purpose.
    if (!isRecordLink || !last?.parent || list.shape.length === 0 || list.selector.includes(':not(.')) return starts;
    const siblings = childElements(last.parent).filter((element) => element.name === last.name && !isUnseen(element));
    if (siblings.every((element) => starts.has(element))) return starts;
    const recordLinks = ({ links }: Parts): string[] => [...links.values()].filter((href) => isRecordLink(href, base));
    const all = new Map<Element, Parts>();
    for (const element of siblings) {
      const parts = starts.get(element) ?? partsOf([element], reading);
      const [link, ...others] = starts.has(element) ? [] : new Set(recordLinks(parts));
      const isOwn = link && others.length === 0 && ![...starts.values()].flatMap(recordLinks).includes(link);
      if (starts.has(element) || (isOwn && parts.values.length > 1 && this.fitOf(element, parts) >= 0))
        all.set(element, parts);
    }
    return new Map([...[...starts].filter(([start]) => !all.has(start)), ...all]);
  }

  private rowOf({ values, links, files }: Parts, start: Element, base: string): Row {
    const fields: Record<string, string | string[]> = {};
    const parts = dataIn(values);
    for (const part of parts) {
      const { place, element } = part;
      const name = (place.known.field ??= this.newField(part, parts, start));
      const value = element.name === 'img' ? (resolveUrl(part.value, base) ?? part.value) : part.value;
      const held = Object.hasOwn(fields, name) ? fields[name] : undefined;
      if (held === undefined) fields[name] = place.inList ? [value] : value;
      else if (name !== OVERFLOW && parts.find((other) => other.place.known.field === name)?.place !== place)
        fields[freeName(name, (other) => Object.hasOwn(fields, other))] = value;
      else if (typeof held === 'string') fields[name] = place.label ? [held, value] : `${held} ${value}`;
      else held.push(value);
    }
    if (files.length > 0) fields[FILES] ??= [...new Set(files.map((href) => resolveUrl(href, base) ?? href))];
    return { fields, links };
  }

  /** A record that lacks the title's place is of another kind, and takes the usual names for what it has. */
  private newField(part: Part, row: readonly Part[], start: Element): string {
    const { fields, title } = this.list;
    if (Object.keys(fields).length >= MOST_FIELDS) return OVERFLOW;
    const titlePlace = Object.keys(fields).find((path) => fields[path] === title);
    const isOtherKind = title !== undefined && !row.some(({ place }) => place.path === titlePlace);
    const taken = isOtherKind ? row.flatMap(({ place }) => place.known.field ?? []) : Object.values(fields);
    const isTitle = isOtherKind && !taken.includes(title) && titleLikeness(part, start) > 1;
    const name = isTitle ? title : nameOf([part], { start, headings: headingRow(start), isTitle });
    return (fields[part.place.path] = freeName(name, (other) => taken.includes(other)));
  }
}
