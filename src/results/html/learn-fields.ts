import { type Element, isTag } from 'domhandler';
import type { Query } from '../../forms/model.js';
import { findElements } from '../../page/dom.js';
import type { HtmlList } from '../layout.js';
import { best, frequent, groupBy, sum, tally } from '../tally.js';
import { freeName, kindOf } from '../values.js';
import { stemsOf } from './inline.js';
import { leadingLabel } from './labels.js';
import { readingOf } from './list.js';
import { clean, isFolded, seenText, stepOf } from './markup.js';
import { headingRow, nameOf, titleLikeness } from './naming.js';
import { type Part, partsOf, plainReading } from './parts.js';
import type { Item, Region } from './regions.js';

/** A part, and the first element of its record. */
type Owned = Part & { readonly start: Element };
type Places = ReadonlyMap<string, readonly Owned[]>;

/** A list that reads `region`'s items into named fields. It has no selector yet. */
export function learnFields({ items, span }: Region, query: Query, headings?: Element): HtmlList {
  const follows = [...new Set(items.flatMap((item) => item.slice(1).filter(isTag).map(stepOf)))];
  const list: HtmlList = {
    kind: 'html',
    selector: '',
    span,
    follows,
    shape: [],
    least: 0,
    skip: [],
    folded: foldedData(items),
    labels: [],
    lists: [],
    copies: {},
    fields: {},
  };
  // Each step changes how the records are read, so the next one reads them again.
  const places = (): Places => {
    const reading = { ...readingOf(list), stems: stemsOf(query) };
    const parts = items.flatMap((item) => partsOf(item, reading).values.map((part) => ({ ...part, start: item[0] })));
    return groupBy(parts, ({ place }) => place.path);
  };
  list.labels = [...new Set([...lonelyLabels(items, query), ...sharedLabels(places())])];
  Object.assign(list, repetitions(places()));
  return { ...list, ...fieldNames(places(), items.length, headings) };
}

/** Hidden blocks whose text differs from record to record: details that a click would open. */
function foldedData(items: readonly Item[]): string[] {
  const blocks = items.flatMap((item) =>
    item.filter(isTag).flatMap((element) => [element, ...findElements(element)].filter(isFolded)),
  );
  const varies = (group: readonly Element[]): boolean =>
    new Set(group.map(({ children }) => clean(children.map(seenText).join('')))).size > Math.max(1, items.length / 2);
  return [...groupBy(blocks, stepOf)].flatMap(([step, group]) => (varies(group) ? step : []));
}

/** Words before a colon and an element, in a good share of the records. */
function lonelyLabels(items: readonly Item[], query: Query): string[] {
  const labels = items.flatMap((item) => {
    const seen = new Set<string>();
    const isLabel = (words: string, alone: boolean): boolean => alone && Boolean(seen.add(words));
    partsOf(item, { ...plainReading(), isLabel, stems: stemsOf(query) });
    return [...seen];
  });
  return frequent(labels, Math.min(items.length, Math.max(2, items.length / 4)));
}

/** A colon can be part of a value, so words before one are a label only where every value in that place has some. */
function sharedLabels(places: Places): string[] {
  return [...places.values()].flatMap((parts) => {
    const lines = parts.map(({ value, element }) =>
      [value, ...linesIn(element)].flatMap((line) => leadingLabel(line)?.[0] ?? []),
    );
    const labels = lines.flatMap((found) => [...new Set(found)]);
    return lines.every(({ length }) => length > 0) ? frequent(labels, Math.max(3, parts.length / 5)) : [];
  });
}

/** The texts that follow a line break in `element`. */
const linesIn = ({ children }: Element): string[] =>
  children
    .filter(({ prev }) => prev && isTag(prev) && prev.name === 'br')
    .filter((node) => !isTag(node))
    .map(seenText);

/** Repeated list items, links and properties are one field. Other repeated elements are as many fields. */
function repetitions(places: Places): Pick<HtmlList, 'lists' | 'copies'> {
  const paths = [...places.keys()];
  const stems = new Set(
    paths.flatMap((path) =>
      [...path.matchAll(/(?<!(?:^| )(?:t[dh]|text)):\d+(?= |$)/g)].map(({ index }) => path.slice(0, index)),
    ),
  );
  const lists: string[] = [];
  const copies: Record<string, string[]> = {};
  for (const stem of stems) {
    const inside = paths.flatMap((path) => {
      const [, copy = '1', rest] =
        (path.startsWith(stem) && /^(?::(\d+))?((?: > .*)?)$/.exec(path.slice(stem.length))) || [];
      return rest === undefined ? [] : (places.get(path) ?? []).map((part) => ({ ...part, copy: Number(copy), rest }));
    });
    const records = [...groupBy(inside, ({ start }) => start).values()];
    const counts = records.map((parts) => parts.at(-1)?.copy ?? 0);
    const most = counts.reduce((a, b) => Math.max(a, b), 0);
    const full = records.filter((_, i) => counts[i] === most).flat();
    const kinds = Array.from({ length: most }, (_, i) => usualKind(full.filter(({ copy }) => copy === i + 1)));
    const isUniform = new Set(inside.map(({ rest }) => rest)).size === 1 && new Set(kinds).size === 1;
    const isEnumeration = /(?:^| )(?:li|a)(?:\.[\w-]+)?$|\]$/.test(stem) || new Set(counts).size > 2;
    if (isUniform && isEnumeration) lists.push(stem);
    else copies[stem] = kinds;
  }
  return { lists, copies };
}

const usualKind = (parts: readonly Part[]): string =>
  best(tally(parts.map(({ value }) => kindOf(value) ?? 'text')), ([, count]) => count)?.[0] ?? 'text';

function fieldNames(places: Places, records: number, headings?: Element): Pick<HtmlList, 'fields' | 'title'> {
  const usual = [...places.values()].filter((parts) => parts.length > records / 2);
  const variety = (parts: readonly Owned[]): number => new Set(parts.map(({ value }) => value)).size / parts.length;
  const likeness = (parts: readonly Owned[]): number =>
    Math.round(sum(parts, (part) => titleLikeness(part, part.start)) / parts.length);
  // A link that reads "Details" in every record names none of them.
  const varying = usual.filter((parts) => parts.length < 3 || variety(parts) > 1 / parts.length);
  const title = best(
    varying.filter((parts) => likeness(parts) > 0),
    (parts) => likeness(parts) * (variety(parts) > 0.5 ? 1 : 0.3),
  );
  const names = new Map<string, string>();
  // Usual fields choose their names first.
  for (const [first, ...rest] of new Set([...(title ? [title] : []), ...usual, ...places.values()])) {
    if (!first) continue;
    const { start, place } = first;
    const name = nameOf([first, ...rest], {
      start,
      headings: headings ?? headingRow(start),
      isTitle: title?.[0] === first,
    });
    names.set(
      place.path,
      freeName(name, (taken) => [...names.values()].includes(taken)),
    );
  }
  return { fields: Object.fromEntries(names), ...(title?.[0] && { title: names.get(title[0].place.path) }) };
}
