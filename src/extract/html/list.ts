import type { Element } from 'domhandler';
import { best, frequent, groupBy, share } from '../../collections.js';
import { handlerOf } from '../../forms/links.js';
import type { Query } from '../../forms/model.js';
import { childElements, closest } from '../../page/dom.js';
import { type Page, resolveUrl } from '../../page/page.js';
import { DOCUMENT, FILES, isFileLink, LINKS } from '../files.js';
import { recordAddressIn } from '../identity/address.js';
import type { HtmlList, LinkRule } from '../layout.js';
import { TUNING } from '../tuning.js';
import { freeName, own } from '../values.js';
import type { Listing, Row } from '../view.js';
import { Columns, rearranged } from './columns.js';
import { dataIn } from './cuts.js';
import { stemsOf } from './inline.js';
import { leadingLabel } from './labels.js';
import { isUnseen, type Item, itemFrom, stepOf, textIn } from './markup.js';
import { type Matcher, matcherOf } from './matcher.js';
import { firstFree, namesFor, titleLikeness } from './naming.js';
import { type Parts, partsOf } from './parts.js';
import { type ItemPart, Place } from './place.js';
import { type Rules, rulesOf } from './rules.js';
import { isSetApart } from './surroundings.js';
import { columnsOf, headingsIn, markedHeadings } from './table.js';

/** Keeps the layout small where markup differs from record to record. Further values go to one last field. */
const MOST_FIELDS = 200;
const OVERFLOW = 'other';

/** A pager in a row of the list itself: page numbers in one cell, or in a table within it. */
export const isPager = (element: Element, { values }: Parts): boolean =>
  values.length > 1 &&
  values.every(({ value }) => value.length < 5 && !/\p{L}/u.test(value)) &&
  (element.name !== 'tr' || childElements(element).length === 1);

/** An element that may begin a record, with its values. */
interface Match extends Parts {
  readonly start: Element;
  /** How many places of the shape hold a value, or -1 for what is known to be no record. */
  readonly fit: number;
  readonly headings?: readonly string[];
  readonly cells?: readonly Element[];
}

/** The matches under one parent. */
interface Group {
  readonly matches: readonly Match[];
  readonly isFurther: boolean;
}

/** Leaves out the records that a shorter list features again. They would otherwise count as twins. */
function withoutFeatured(groups: readonly Group[]): Match[] {
  const textOf = ({ values }: Match): string => values.map(({ value }) => value).join('\n');
  const main = best(groups, ({ matches, isFurther }) => (isFurther ? 0 : matches.length))?.matches ?? [];
  const listed = new Set(main.map(textOf));
  const linksOf = ({ links }: Match): string => [...links.values()].join('\n');
  const isLinkedInMain = (match: Match): boolean =>
    match.links.size > 0 && main.some((other) => linksOf(other) === linksOf(match));
  const mainAt = groups.findIndex(({ matches }) => matches === main);
  return groups.flatMap(({ matches, isFurther }, at) => {
    const own = matches.filter((match) => !listed.has(textOf(match)));
    // Twins may stand in two rows of a grid, or under two headings. But not above a longer row, with the same links.
    const isNoTwin = new Set(matches.map(textOf)).size > 1 || (at < mainAt && matches.every(isLinkedInMain));
    const isExcerpt = own.length === 0 && matches.length < main.length && isNoTwin;
    return matches !== main && (isFurther || isExcerpt) ? own : matches;
  });
}

/** Reads the records that a learned list describes. It adds to `list.fields` as new places turn up. */
export class ListReader {
  private readonly rules: Rules;
  private readonly matches: Matcher;
  private readonly further?: Matcher;
  private readonly shape: ReadonlySet<string>;
  private readonly columns: Columns;

  constructor(
    private readonly list: HtmlList,
    private readonly link?: LinkRule,
  ) {
    this.rules = rulesOf(list, {});
    this.matches = matcherOf(list.selector);
    this.further = list.further === undefined ? undefined : matcherOf(`${list.selector}, ${list.further}`);
    this.shape = new Set(list.shape);
    this.columns = new Columns(list);
  }

  read(page: Page, query: Query): Required<Listing> {
    const { link } = this;
    const { span, follows, least } = this.list;
    const rules = { ...this.rules, stems: stemsOf(query) };
    const isRecordLink = (href: string): boolean => Boolean(link && recordAddressIn([href], page.base, link));
    const hasLink = (links: Row['links']): boolean =>
      link?.path === undefined || [...links.values()].some(isRecordLink);
    const matched = this.matchesIn(page, rules, hasLink);
    const fitting = matched.filter(({ fit }) => fit >= least);
    const kept = span === 1 ? this.withOtherKinds(fitting, rules, isRecordLink) : fitting;
    if (this.learnsLabels(kept)) return this.read(page, query);
    const starts = new Set(kept.map(({ start }) => start));
    const lastStarts = new Map(kept.map(({ start }) => [start.parent, start]));
    const items: Item[] = [];
    const rows: Row[] = [];
    for (const match of kept) {
      const { start } = match;
      const isLast = lastStarts.get(start.parent) === start;
      const item = itemFrom(start, span, (next) => starts.has(next) || (isLast && !follows.includes(stepOf(next))));
      const whole = item.length > 1 ? partsOf(item, rules, match.cells) : match;
      // Where records are a heading and its siblings, a heading with neither them nor a link is the page's own.
      if (span > 1 && link?.path && whole.values.length < 2 && whole.links.size === 0) continue;
      const row = this.rowOf(whole, match, page.base);
      if (isPlaceholder(row)) continue;
      items.push(item);
      rows.push(row);
    }
    const isFamiliar = ({ fields, links }: Row): boolean =>
      (span === 1 || Object.keys(fields).length > 1) && hasLink(links);
    const foreign = !matched.some(({ fit }) => fit >= this.shape.size) || !rows.some(isFamiliar);
    return { rows, foreign, markup: { page, items } };
  }

  /** What the selector matches, and the further lists whose headings, or else whose fields and links, are the same. */
  private matchesIn({ root }: Page, rules: Rules, hasLink: (links: Row['links']) => boolean): Match[] {
    const { columns } = this;
    const found = (this.further ?? this.matches).all(root);
    const groups: Group[] = [];
    let headings: readonly string[] | undefined;
    for (const group of groupBy(found, ({ parent }) => parent).values()) {
      const selected = this.further ? group.filter(this.matches.test) : group;
      const isFurther = selected.length === 0;
      const [first] = group;
      const starts = isFurther ? group : selected;
      const over = columns.headingsOver(starts);
      const isSameTable = over !== undefined && columns.agrees(over);
      const isOtherTable = isFurther && !isSameTable;
      if (!first || (isOtherTable && (markedHeadings(first) ?? !found.some(this.matches.test)))) continue;
      const matches = this.matchGroup(starts, rules, isOtherTable ? headings : (over ?? headings));
      const width = (over ?? headings)?.length;
      const isLike = ({ start, fit, links }: Match): boolean =>
        (isSameTable || (fit >= this.shape.size && hasLink(links))) && (!width || columnsOf(start).length === width);
      if (isFurther && (share(matches, isLike) < 0.5 || isSetApart(first) || closest(first, this.matches.test)))
        continue;
      headings = over ?? headings;
      groups.push({ matches, isFurther });
    }
    const kept =
      this.list.version && groups.length > 1 ? withoutFeatured(groups) : groups.flatMap(({ matches }) => matches);
    const matched = new Map(kept.map((match) => [match.start, match]));
    return found.map((element) => matched.get(element)).filter((match) => match !== undefined);
  }

  private matchGroup(starts: readonly Element[], rules: Rules, headings?: readonly string[]): Match[] {
    const order = headings && this.columns.orderUnder(headings);
    return starts.map((start) => {
      const cells = order && rearranged(start, order);
      const parts = partsOf([start], rules, cells);
      const isHeadings =
        headings?.includes(parts.values[0]?.value ?? '') && headingsIn(start).join() === headings.join();
      // Spreading `parts` here would take a tenth of the time of reading a page.
      const { values, links, anchors } = parts;
      return { values, links, anchors, start, headings, cells, fit: isHeadings ? -1 : this.fitOf(start, parts) };
    });
  }

  private fitOf(element: Element, parts: Parts): number {
    const { skip, advert } = this.list;
    let fit = 0;
    let last: Place | undefined;
    for (const { place } of parts.values) {
      if (place.path === advert) return -1;
      if (place !== last && this.shape.has(place.path)) fit++;
      last = place;
    }
    return !last || isPager(element, parts) || (skip.length > 0 && skip.includes(textIn(element))) ? -1 : fit;
  }

  /** Adds the siblings in markup of their own, such as a sold-out item's, that link to one record which no other does. */
  private withOtherKinds(matches: Match[], rules: Rules, isRecordLink: (href: string) => boolean): Match[] {
    const { list } = this;
    const last = matches.at(-1);
    // A selector that names adverts leaves them out on purpose.
    if (!this.link?.path || !last?.start.parent || list.shape.length === 0 || list.selector.includes(':not(.'))
      return matches;
    const siblings = childElements(last.start.parent).filter(
      (other) => other.name === last.start.name && !isUnseen(other),
    );
    const known = new Map(matches.map((match) => [match.start, match]));
    if (siblings.every((sibling) => known.has(sibling))) return matches;
    const isOwn = (match: Match): boolean => {
      const [link, ...others] = new Set([...match.links.values()].filter(isRecordLink));
      if (!link || others.length > 0 || match.values.length < 2 || match.fit < 0) return false;
      return !matches.some(({ links }) => [...links.values()].includes(link));
    };
    const all = siblings.flatMap(
      (sibling) => known.get(sibling) ?? this.matchGroup([sibling], rules, last.headings).filter(isOwn),
    );
    return [...matches.filter((match) => !all.includes(match)), ...all];
  }

  /** Where every record has grown by a line, its label is learned before the line can take another value's place. */
  private learnsLabels(matches: readonly Match[]): boolean {
    const { version, labels } = this.list;
    const hasGrown = ({ values }: Match): boolean =>
      dataIn(values).some(({ place }) => place.known.field === undefined);
    if (!version || matches.length < TUNING.fewest || !matches.every(hasGrown)) return false;
    const leading = matches.flatMap(({ values }) => values.flatMap(({ value }) => leadingLabel(value)?.[0] ?? []));
    const added = frequent(leading, matches.length).filter((label) => !labels.includes(label));
    labels.push(...added);
    return added.length > 0;
  }

  private rowOf({ values, links, anchors }: Parts, match: Match, base: string): Row {
    const fields: Record<string, string | string[]> = {};
    const parts = dataIn(values);
    const absolute = (href: string): string => resolveUrl(href, base) ?? href;
    for (const part of parts) {
      const { place, element } = part;
      const name = (place.known.field ??= this.newField(part, parts, match));
      const value = element.name === 'img' ? absolute(part.value) : part.value;
      const held = own(fields, name);
      if (held === undefined) fields[name] = place.inList ? [value] : value;
      else if (name !== OVERFLOW && parts.find((other) => other.place.known.field === name)?.place !== place)
        fields[freeName(name, (other) => Object.hasOwn(fields, other))] = value;
      else if (typeof held === 'string') fields[name] = place.label ? [held, value] : `${held} ${value}`;
      else held.push(value);
    }
    const { version, links: handlers } = this.list;
    const ownHref = this.link && links.get(this.link.from);
    const isFile = ([link, href]: Parts['anchors'][number]): boolean =>
      version ? isFileLink(link, href, href === ownHref) : DOCUMENT.test(href) || link.attribs.download !== undefined;
    const files = anchors.filter(isFile);
    if (files.length > 0) fields[FILES] ??= [...new Set(files.map(([, href]) => absolute(href)))];
    const further =
      handlers &&
      anchors.map(([, href]) => URL.parse(href, base)).filter((url) => url && handlers.includes(handlerOf(url)));
    if (further?.length) fields[LINKS] ??= [...new Set(further.map(String))];
    return { fields, links };
  }

  /** A record that lacks the title's place is of another kind, and takes the usual names for what it has. */
  private newField(part: ItemPart, row: readonly ItemPart[], { start, headings }: Match): string {
    const { fields, title, version } = this.list;
    if (Object.keys(fields).length >= MOST_FIELDS) return OVERFLOW;
    const titlePlace = Object.keys(fields).find((path) => fields[path] === title);
    const isOtherKind = title !== undefined && !row.some(({ place }) => place.path === titlePlace);
    const taken = isOtherKind ? row.flatMap(({ place }) => place.known.field ?? []) : Object.values(fields);
    const isTitle = isOtherKind && !taken.includes(title) && titleLikeness(part, start) > 1;
    const names = isTitle ? [title] : namesFor([part], { version, start, headings: headings ?? markedHeadings(start) });
    return (fields[part.place.path] = firstFree(names, (name) => taken.includes(name)));
  }
}

/** Dots or bars that stand in for a record while it loads. */
const isPlaceholder = ({ fields, links }: Row): boolean =>
  links.size === 0 && Object.values(fields).every((value) => typeof value === 'string' && !/[\p{L}\p{N}]/u.test(value));
