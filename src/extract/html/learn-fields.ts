import type { Element } from 'domhandler';
import { best, commonest, greatest, groupBy, median, sharedBy, sum } from '../../collections.js';
import type { Query } from '../../forms/model.js';
import { tidy } from '../../page/dom.js';
import { kindOf } from '../../text/values.js';
import type { HtmlList } from '../layout.js';
import { TUNING } from '../tuning.js';
import { own } from '../values.js';
import { cutFor, dataIn, openingLabel, patternsFor } from './cuts.js';
import { leadingLabel, NEXT_LABEL } from './labels.js';
import { bareLabels, isCaption, standingSettings, varyingClasses } from './learn-structure.js';
import { elementsOf, followersIn, isFolded, type Item, linkFormIn, stepOf, textOfAll } from './markup.js';
import { firstFree, headingOf, namesFor, type Naming, titleLikeness } from './naming.js';
import { partsOf } from './parts.js';
import type { ItemPart } from './place.js';
import type { Region } from './regions.js';
import { type Rules, rulesOf } from './rules.js';

/** A part, and the first element of its record. */
type Owned = ItemPart & { readonly start: Element };
type Table = Pick<Naming, 'headings' | 'isGrid'>;
type Places = ReadonlyMap<string, readonly Owned[]>;

/** How deep varying classes and cuts may lie within each other. */
const NESTING = 2;

/** A list that reads `region`'s items into named fields. It has no selector yet. */
export function learnFields({ items, span }: Region, query: Query, table: Table = {}): HtmlList {
  const follows = [...new Set(items.flatMap(followersIn).map(stepOf))];
  const list: HtmlList = {
    kind: 'html',
    version: 2,
    selector: '',
    span,
    follows,
    shape: [],
    least: 0,
    skip: [],
    folded: foldedData(items),
    labels: [],
    bareLabels: [],
    lists: [],
    copies: {},
    standing: [],
    varying: {},
    cuts: {},
    captions: {},
    fields: {},
  };
  // Each step changes how the records are read, so the next one reads them again.
  const records = (rules = rulesOf(list, query)): Owned[][] =>
    items.map((item) => dataIn(partsOf(item, rules).values).map((part) => ({ ...part, start: item[0] })));
  const places = (): Places => groupBy(records().flat(), ({ place }) => place.path);
  const isNamed = ([first]: readonly Owned[]): boolean =>
    first !== undefined &&
    (first.place.label ?? headingOf(first.element, { ...table, start: first.start })) !== undefined;
  list.labels = lonelyLabels(items, rulesOf(list, query));
  for (let depth = 0; depth < NESTING; depth++)
    Object.assign(list.varying, varyingClasses(records().map((parts) => parts.map(({ place }) => place.path))));
  list.standing = standingSettings(items, rulesOf(list, query));
  list.labels = [...new Set([...list.labels, ...sharedLabels(places())])];
  list.bareLabels = table.headings ? [] : bareLabels(records(), query);
  for (let depth = 0; depth < NESTING; depth++)
    for (const [path, parts] of places()) {
      const cut = own(list.cuts, path) ?? cutFor(parts, isNamed(parts) && !parts[0]?.place.label);
      if (cut) list.cuts[path] = cut;
    }
  learnRepetitions(list, places(), items.length);
  const labels = new Map<string, string>();
  for (let depth = 0; depth < NESTING; depth++)
    for (const [path, parts] of places()) {
      const values = parts.map(({ value }) => value);
      if (isCaption(parts, items.length, query, isNamed(parts))) list.captions[path] = values[0] ?? '';
      // What the site has given one name stays one value.
      if (isNamed(parts) || parts[0]?.place.inList || own(list.patterns, path) || own(list.captions, path)) continue;
      const opening = openingLabel(values);
      const patterns = opening ? [opening.source] : patternsFor(values);
      if (opening) labels.set(path, opening.label);
      if (patterns.length > 0) (list.patterns ??= {})[path] = patterns;
    }
  return { ...list, ...nameFields(places(), items.length, table, labels) };
}

/** Hidden details that a click opens, and the buttons that open them, where their text differs between records. */
function foldedData(items: readonly Item[]): string[] {
  const folds = (element: Element): boolean =>
    isFolded(element) || (element.name === 'button' && 'aria-expanded' in element.attribs);
  const blocks = items.flatMap(elementsOf).filter(folds);
  const varies = (group: readonly Element[]): boolean =>
    new Set(group.map(({ children }) => tidy(textOfAll(children)))).size > Math.max(1, items.length / 2);
  return [...groupBy(blocks, stepOf)].flatMap(([step, group]) => (varies(group) ? step : []));
}

/** Words before a colon and an element, in a good share of the records. */
function lonelyLabels(items: readonly Item[], rules: Rules): string[] {
  const labelsIn = (item: Item): string[] => {
    const seen: string[] = [];
    partsOf(item, { ...rules, isLabel: (words, alone) => alone && seen.push(words) > 0 });
    return seen;
  };
  return sharedBy(items, labelsIn, Math.min(items.length, Math.max(2, items.length / 4)));
}

/** A colon can be part of a value, so words before one are a label only where every value in that place has some. */
function sharedLabels(places: Places): string[] {
  const labelsIn = (texts: readonly string[]): string[] => texts.flatMap((text) => leadingLabel(text)?.[0] ?? []);
  const leading = ({ value, lines = [value] }: ItemPart): string[] => labelsIn(lines);
  const inner = ({ value }: ItemPart): string[] => labelsIn(value.split(NEXT_LABEL).slice(1));
  return [...places.values()]
    .filter((parts) => parts.every((part) => leading(part).length > 0))
    .flatMap((parts) => [
      ...sharedBy(parts, leading, Math.max(3, parts.length / 5)),
      ...sharedBy(parts, inner, Math.max(3, parts.length / 2)),
    ]);
}

/** The number of a repeated element in a place. Cells and runs of text are numbered too, but are no copies. */
const COPY = /(?<!(?:^| )(?:t[dh]|text)):\d+(?= |$)/g;

/** Repeated list items, links, properties and paragraphs are one field. Other repeated elements are as many fields. */
function learnRepetitions(list: HtmlList, places: Places, total: number): void {
  list.joined = {};
  const paths = [...places.keys()];
  const stems = new Set(paths.flatMap((path) => [...path.matchAll(COPY)].map(({ index }) => path.slice(0, index))));
  for (const stem of stems) {
    const inside = paths.flatMap((path) => {
      const [, copy = '1', rest] =
        (path.startsWith(stem) && /^(?::(\d+))?((?: > .*)?)$/.exec(path.slice(stem.length))) || [];
      return rest === undefined ? [] : (places.get(path) ?? []).map((part) => ({ ...part, copy: Number(copy), rest }));
    });
    const records = [...groupBy(inside, ({ start }) => start).values()];
    const counts = records.map((parts) => parts.at(-1)?.copy ?? 0);
    const most = greatest(counts);
    const full = records.filter((_, i) => counts[i] === most).flat();
    const kinds = Array.from({ length: most }, (_, i) => usualKind(full.filter(({ copy }) => copy === i + 1)));
    const isUniform = new Set(inside.map(({ rest }) => rest)).size === 1 && new Set(kinds).size === 1;
    const isEnumeration = /(?:^| )(?:li|a)(?:\.[\w-]+)?$|\]$/.test(stem) || new Set(counts).size > 2;
    const isUneven = new Set(counts).size > 3 && /(?:^| )li\b[^ ]*$/.test(stem);
    const isProse = (copy: number): boolean =>
      median(inside.filter((part) => part.copy === copy).map(({ value }) => value.length)) > TUNING.longText * 2;
    const usual = median([...counts, ...Array<number>(Math.max(0, total - counts.length)).fill(0)]);
    const prose = kinds.findIndex((_, i) => i + 1 >= usual && isProse(i + 1) && isProse(i + 2)) + 1;
    if (prose > 0 && /(?:^| )p$/.test(stem)) list.joined[stem] = prose;
    else if (((isUniform && isEnumeration) || isUneven) && !startsApart(full)) list.lists.push(stem);
    else list.copies[stem] = kinds;
  }
}

/** Whether the first copy links to another kind of page than the second, as a title before its tags does. */
const startsApart = ([first, second]: readonly ItemPart[]): boolean =>
  first !== undefined && second !== undefined && linkFormIn(first.element) !== linkFormIn(second.element);

const usualKind = (parts: readonly ItemPart[]): string =>
  commonest(parts.map(({ value }) => kindOf(value) ?? 'text')) ?? 'text';

/** `labels`: place → the words that stood before each of its values. */
function nameFields(places: Places, records: number, table: Table, labels: ReadonlyMap<string, string>) {
  const all = [...places.values()];
  const usual = all.filter((parts) => parts.length >= records / 2);
  // Records of two kinds have the same field in two places.
  const completes = (a: readonly Owned[], b: readonly Owned[]): boolean =>
    a.length + b.length === records && new Set([...a, ...b].map(({ start }) => start)).size === records;
  const title = titleAmong(usual);
  const titles = title ? [title, titleAmong(all.filter((parts) => completes(parts, title))) ?? title] : [];
  const names = new Map<readonly Owned[], string>();
  // Usual fields choose their names first.
  for (const parts of new Set([...titles, ...usual, ...all])) {
    const [first, ...rest] = parts;
    if (!first) continue;
    const label = labels.get(first.place.path);
    const naming = { ...table, version: 2, start: first.start, isTitle: titles.includes(parts) };
    const isTaken = (wanted: string): boolean =>
      [...names].some(([other, taken]) => taken === wanted && !completes(parts, other));
    names.set(parts, firstFree(label ? [label] : namesFor([first, ...rest], naming), isTaken));
  }
  const fields = Object.fromEntries([...names].map(([[first], name]) => [first?.place.path ?? '', name]));
  return { fields, ...(title && { title: names.get(title) }) };
}

function titleAmong(places: readonly (readonly Owned[])[]): readonly Owned[] | undefined {
  const variety = (parts: readonly Owned[]): number => new Set(parts.map(({ value }) => value)).size / parts.length;
  const likeness = (parts: readonly Owned[]): number =>
    Math.round(sum(parts, (part) => titleLikeness(part, part.start)) / parts.length);
  // A link that reads "Details" in every record names none of them.
  const varying = places.filter((parts) => parts.length < 3 || variety(parts) > 1 / parts.length);
  const likely = varying.filter((parts) => likeness(parts) > 0);
  return best(likely, (parts) => likeness(parts) * (variety(parts) > 0.5 ? 1 : 0.3));
}
