import { type Element, isTag } from 'domhandler';
import { frequent, greatest, median, share } from '../../collections.js';
import type { Query } from '../../forms/model.js';
import { childElements, findElements } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import type { HtmlList } from '../layout.js';
import { TUNING } from '../tuning.js';
import { learnFields } from './learn-fields.js';
import { isPager } from './list.js';
import {
  followersIn,
  hasWords,
  isFolded,
  type Item,
  itemFrom,
  linkFormIn,
  linkIn,
  seenText,
  stepOf,
  textIn,
} from './markup.js';
import { matcherOf } from './matcher.js';
import { partsOf } from './parts.js';
import type { Region } from './regions.js';
import { plainRules, type Rules, rulesOf } from './rules.js';
import { distinction, exclusion, selectorFor } from './selector.js';
import { headingsIn, isBold, markedHeadings, rowsAbove } from './table.js';

/** A description of `found` that finds the records on the site's other result pages too. */
export function learnList(page: Page, found: Region, query: Query, chosen?: string): HtmlList {
  const all = chosen ? found.items : found.items.map((item) => onlyRowIn(item) ?? item);
  const grid = gridOf(found);
  const plain = grid ? undefined : plainHeadings(all.map(([start]) => start));
  const skip = [plain, chosen ? undefined : introIn(all)].flatMap((element) => (element ? textIn(element) : []));
  const width = median(all.map(([start]) => childElements(start).length));
  // A row of a few cells heads a group of records.
  const isBanner = (start: Element): boolean =>
    start.name === 'tr' && found.span === 1 && width > 3 && childElements(start).length * 2 <= width;
  const isRecord = ([start]: Item): boolean =>
    !skip.includes(textIn(start)) &&
    (chosen !== undefined || !(isBanner(start) || isPager(start, partsOf([start], plainRules()))));
  const region = withFoldedRows({ ...found, items: all.filter(isRecord) });
  const { adverts = [], leaders = 0 } = region;
  const starts = region.items.map(([start]) => start);
  const columns = plain ? headingsIn(plain) : starts.map(markedHeadings).find(Boolean);
  const list = {
    ...learnFields(region, query, grid ? { headings: grid.headings, isGrid: true } : { headings: columns }),
    skip,
    ...(columns && { columns }),
  };
  if (chosen) return { ...list, selector: chosen };
  const rules = rulesOf(list, query);
  const placesOf = (element: Element): string[] => [...new Set(placesIn(element, rules))];

  const places = starts.flatMap(placesOf);
  const usual = frequent(places, starts.length * 0.8);
  // Records of several kinds may have no place in common.
  const shape = usual.length > 0 ? usual : frequent(places, starts.length * 0.3);
  const fit = (element: Element): number => placesOf(element).filter((place) => shape.includes(place)).length;
  const weakest = starts.reduce((least, start) => Math.min(least, fit(start)), Infinity);
  const path = selectorFor(starts.slice(leaders), page);
  const matched = new Set(matcherOf(path).all(page.root));
  const lookalikes = region.items.flatMap(followersIn).filter((other) => matched.has(other) && fit(other) >= weakest);
  const selector = [
    ...(leaders > 0 ? [selectorFor(starts.slice(0, leaders), page)] : []),
    path + (grid?.selector ?? exclusion(starts, adverts) + distinction(starts, lookalikes, page)),
  ].join(', ');
  const listed = new Set(starts);
  const strangers = matcherOf(selector)
    .all(page.root)
    .filter((element) => !listed.has(element));
  // As lenient as the strangers allow: a record that is left out is lost without a trace.
  const needed = strangers.map((stranger) => fit(stranger) + 1).filter((least) => least <= weakest);
  const least = Math.min(weakest, Math.max(greatest(needed), Math.ceil(shape.length / 3)));
  const advert = frequent(adverts.flatMap(placesOf), adverts.length).find((place) => !places.includes(place));
  // Without headings or a class, nothing says that another list holds the same kind of thing.
  const further = selector === path && (columns || path.includes('.', path.lastIndexOf(' '))) && path.split(' ').at(-1);
  return { ...list, selector, shape, least, ...(advert !== undefined && { advert }), ...(further && { further }) };
}

const placesIn = (element: Element, rules: Rules): string[] =>
  partsOf([element], rules).values.map(({ place }) => place.path);

/** A first paragraph that introduces the rest, whose links all have a form that its own lack. */
function introIn(items: readonly Item[]): Element | undefined {
  const [first, ...rest] = items.map(([start]) => start);
  const formOf = (start: Element): string =>
    `${linkFormIn(start) ?? ''} ${/\.\w{3,4}$/.exec(linkIn(start) ?? '')?.[0] ?? ''}`;
  if (first?.name !== 'p' || rest.length < TUNING.fewest || !rest.every(linkIn)) return undefined;
  const forms = new Set(rest.map(formOf));
  return forms.size === 1 && !forms.has(formOf(first)) ? first : undefined;
}

/** Some sites make a table of each row. */
function onlyRowIn([start, ...rest]: Item): Item | undefined {
  const [row, ...others] =
    start.name === 'table' && rest.length === 0 ? findElements(start, ({ name }) => name === 'tr') : [];
  return row && others.length === 0 ? [row] : undefined;
}

/** Where only counting tells a record's first cell from its others: the end of a selector, and the headings. */
function gridOf({ items, span }: Region): { selector: string; headings?: string[] } | undefined {
  const [start, ...rest] = items[0] ?? [];
  if (!start?.parent || rest.some((node) => isTag(node) && node.name === 'hr')) return undefined;
  const markupOf = (cell: Element): string => `${stepOf(cell)} ${placesIn(cell, plainRules()).join()}`;
  if (!rest.some((node) => isTag(node) && markupOf(node) === markupOf(start))) return undefined;
  const cells = childElements(start.parent);
  const first = cells.indexOf(start);
  if (!items.every(([each], i) => cells[first + i * span] === each)) return undefined;
  const headings = first === span ? cells.slice(0, span).map(textIn) : undefined;
  return { selector: `:nth-child(${span}n+${first + 1})`, headings };
}

/** Where each record is followed by a hidden element that a click opens, that element belongs to it. */
function withFoldedRows(region: Region): Region {
  const items = region.items.map(([start]) => itemFrom(start, 2, (next) => !isFolded(next)));
  return region.span === 1 && items.every((item) => followersIn(item).length > 0)
    ? { ...region, items, span: 2 }
    : region;
}

/** A row of ordinary cells that names the columns: it is styled apart, or has words where the rest have numbers. */
function plainHeadings(starts: readonly Element[]): Element | undefined {
  const [first] = starts;
  if (!first || starts.length < 2 || starts.some(markedHeadings)) return undefined;
  const width = median(starts.map((start) => childElements(start).length));
  const classesOf = (row: Element): string =>
    [row, childElements(row)[0]].map((each) => [each?.attribs.class, each?.attribs.role]).join();
  const isHeadings = (row: Element): boolean => {
    const texts = childElements(row).map(textIn);
    const areNames = texts.filter(hasWords).length > 1 && texts.every((text) => !/\d/.test(text) && text.length <= 40);
    if (texts.length !== width || !areNames) return false;
    const rest = starts.filter((other) => childElements(other).length === width && textIn(other) !== textIn(row));
    const standsOut = (test: (other: Element) => boolean): boolean => test(row) && !rest.some(test);
    // Tables are also built from other elements. Those may be cards, so their headings must be marked as such.
    if (first.name !== 'tr') return standsOut((other) => /head(?!line)|hdr/i.test(classesOf(other)));
    const isOverNumbers = (text: string, i: number): boolean =>
      hasWords(text) && share(rest, (other) => /\d/.test(seenText(childElements(other)[i] ?? row))) === 1;
    const isNamed = (other: Element): boolean => /head|hdr|title|caption/i.test(classesOf(other));
    return standsOut(isBold) || standsOut(isNamed) || texts.some(isOverNumbers);
  };
  const full = starts.find((start) => childElements(start).length === width) ?? first;
  return [...rowsAbove(full).slice(0, 1), full].find(isHeadings);
}
