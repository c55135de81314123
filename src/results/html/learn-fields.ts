import { type Element, isTag } from 'domhandler';
import type { Query } from '../../forms/model.js';
import type { HtmlList } from '../layout.js';
import { best, frequent, groupBy, share, sum } from '../tally.js';
import { freeName } from '../values.js';
import { leadingLabel } from './labels.js';
import { ListReader, stemsOf } from './list.js';
import { stepOf } from './markup.js';
import { headingRow, nameOf, titleLikeness } from './naming.js';
import { type Part, partsOf } from './parts.js';
import { Place } from './place.js';
import type { Item, Region } from './regions.js';

/** A part, and the first element of its record. */
type Owned = Part & { readonly start: Element };

/** A list that reads `region`'s items into named fields. It has no selector yet. */
export function learnFields({ items, span }: Region, query: Query, headings?: Element): HtmlList {
  const list: HtmlList = {
    kind: 'html',
    selector: '',
    span,
    follows: [...new Set(items.flatMap((item) => item.slice(1).filter(isTag).map(stepOf)))],
    shape: [],
    least: 0,
    skip: [],
    lists: [],
    labels: [],
    fields: {},
  };
  list.labels = [...new Set([...lonelyLabels(items, query), ...sharedLabels(partsByPlace(items, list, query))])];
  list.lists = repeatedPlaces(partsByPlace(items, list, query));
  return { ...list, ...fieldNames(partsByPlace(items, list, query), items.length, headings) };
}

function partsByPlace(items: readonly Item[], list: HtmlList, query: Query): Map<string, Owned[]> {
  const reading = new ListReader(list).reading(query);
  const parts = items.flatMap((item) => partsOf(item, reading).values.map((part) => ({ ...part, start: item[0] })));
  return groupBy(parts, ({ place }) => place.path);
}

/** Words before a colon and an element, in a good share of the records. */
function lonelyLabels(items: readonly Item[], query: Query): string[] {
  const labels = items.flatMap((item) => {
    const seen = new Set<string>();
    const isLabel = (words: string, alone: boolean): boolean => alone && Boolean(seen.add(words));
    partsOf(item, { root: new Place(), isLabel, stems: stemsOf(query) });
    return [...seen];
  });
  return frequent(labels, Math.min(items.length, Math.max(2, items.length / 4)));
}

/** A colon can be part of a value, so words before one are a label only where every value in that place has some. */
function sharedLabels(places: ReadonlyMap<string, readonly Owned[]>): string[] {
  return [...places.values()].flatMap((parts) => {
    const leading = parts.flatMap(({ value }) => leadingLabel(value)?.[0] ?? []);
    return leading.length === parts.length ? frequent(leading, Math.max(3, parts.length / 5)) : [];
  });
}

/** Repeated list items and links are one field. Other repeated elements are as many fields. */
function repeatedPlaces(places: ReadonlyMap<string, readonly Owned[]>): string[] {
  const seconds = [...places.keys()].flatMap((path) => /^(.*(?:^| )(?:li|a)(?:\.[\w-]+)?):2$/.exec(path)?.[1] ?? []);
  return seconds.filter(
    (path) => places.has(path) && ![...places.keys()].some((other) => other.startsWith(`${path} >`)),
  );
}

function fieldNames(
  places: ReadonlyMap<string, Owned[]>,
  records: number,
  given?: Element,
): Pick<HtmlList, 'fields' | 'title'> {
  const usual = [...places.values()].filter((parts) => parts.length > records / 2);
  const varied = usual.filter((parts) => records < 2 || new Set(parts.map(({ value }) => value)).size > 1);
  const likeness = (parts: readonly Owned[]): number =>
    Math.round(sum(parts, (part) => titleLikeness(part, part.start)) / parts.length);
  const title = best(varied, likeness);
  const fields: Record<string, string> = {};
  // Usual fields choose their names first.
  for (const [first, ...rest] of new Set([...(title ? [title] : []), ...usual, ...places.values()])) {
    if (!first) continue;
    const isTitle = title?.[0] === first && share(title, (part) => titleLikeness(part, part.start) > 0) > 0.5;
    const name = nameOf([first, ...rest], { start: first.start, headings: given ?? headingRow(first.start), isTitle });
    fields[first.place.path] = freeName(name, (taken) => Object.values(fields).includes(taken));
  }
  return { fields, ...(title?.[0] && { title: fields[title[0].place.path] }) };
}
