import type { Element } from 'domhandler';
import { best, frequent, groupBy, sharedBy, tally } from '../../collections.js';
import type { Query } from '../../forms/model.js';
import { closest, findElement, findElements } from '../../page/dom.js';
import { words } from '../../text/lexicon.js';
import { kindOf } from '../../text/values.js';
import type { HtmlList } from '../layout.js';
import { TUNING } from '../tuning.js';
import { holdsStem, isPlain, stemsOf, textAfter } from './inline.js';
import { hrefOf, isCell, isHeading, type Item, nextElement, seenText, stepOf, textIn } from './markup.js';
import { partsOf } from './parts.js';
import type { ItemPart } from './place.js';
import type { Rules } from './rules.js';

/**
 * The settings in which an inline element among words is a value of its own: nearly every record has one there.
 * Emphasis within a text comes and goes.
 */
export function standingSettings(items: readonly Item[], rules: Rules): string[] {
  const seen: { setting: string; item: Item; element: Element }[] = [];
  for (const item of items) {
    const standsAlone = (setting: string, element: Element, echoesQuery: boolean): boolean =>
      !echoesQuery && !isQuantity(element) && seen.push({ setting, item, element }) > 0;
    partsOf(item, { ...rules, standsAlone });
  }
  return [...groupBy(seen, ({ setting }) => setting)].flatMap(([setting, uses]) => {
    const isUsual =
      new Set(uses.map(({ item }) => item)).size >= Math.max(TUNING.fewest, items.length * TUNING.nearlyAll);
    return isUsual && new Set(uses.map(({ element }) => seenText(element))).size > 1 ? setting : [];
  });
}

/** The 5 of "weighs 5 kg" means nothing without its words. */
const isQuantity = (element: Element): boolean => isPlain(element) && kindOf(textIn(element)) === 'number';

/**
 * The places whose children have classes that come from the data, such as `span.open` and `span.closed`. Every record
 * has the same number of those, so they are one field. `paths` are each record's places.
 */
export function varyingClasses(paths: readonly (readonly string[])[]): HtmlList['varying'] {
  const records = paths.map((own) => [...new Set(own.flatMap(withOuterPlaces))]);
  const counts = tally(records.flat());
  const children = [...counts.keys()].flatMap((path) => {
    const [, parent = '', step = '', tag] = /^(?:(.*) > )?(([a-z][\w-]*)\.[\w-]+)$/.exec(path) ?? [];
    return tag ? { path, parent, step, tag } : [];
  });
  const varying: HtmlList['varying'] = {};
  for (const kin of groupBy(children, ({ parent, tag }) => `${parent} > ${tag}`).values()) {
    const [{ parent, tag } = { parent: '', tag: '' }] = kin;
    const holders = records.filter((own) => parent === '' || own.includes(parent));
    const steady = frequent(holders.flat(), holders.length);
    const variants = kin.filter(({ path }) => !steady.includes(path));
    const countIn = (own: readonly string[]): number => variants.filter(({ path }) => own.includes(path)).length;
    const [each = 0, ...others] = new Set(holders.map(countIn));
    if (holders.length < TUNING.fewest || each === 0 || others.length > 0) continue;
    (varying[parent] ??= {})[tag] = kin.filter(({ path }) => steady.includes(path)).map(({ step }) => step);
  }
  return varying;
}

const ICON = /icon|material-symbols|sr-only|visually-?hidden|screen-?reader/i;

/** A search makes its own words the same in every record. */
const repeatsQuery = (text: string, query: Query): boolean => holdsStem(text, stemsOf(query));

/** Whether the values at one place are a button or an icon, which shows the same in every record that has it. */
export function isCaption(parts: readonly ItemPart[], records: number, query: Query, isNamed: boolean): boolean {
  const [first] = parts;
  if (!first || parts.length < Math.max(TUNING.fewest, records / 4) || parts.some(({ value }) => value !== first.value))
    return false;
  const { element, value } = first;
  const linkAround = (part: ItemPart) =>
    closest(part.element, ({ name, attribs }) => name === 'a' || attribs.role === 'button');
  if (element.name === 'img' || ICON.test(element.attribs.class ?? '')) return true;
  const link = linkAround(first);
  if (!link || textIn(link) !== value) return false;
  if (words.details.is(value) || words.command.is(value)) return true;
  // A link that is the same in every record is a value, such as their category.
  const links = parts.map((part) => linkAround(part) ?? element);
  const acts = new Set(links.map(({ attribs }) => JSON.stringify(attribs))).size > 1 || hrefOf(link) === undefined;
  if (!acts || closest(element, isHeading) || value.length >= TUNING.longText || repeatsQuery(value, query))
    return false;
  // Under a heading, other pages may have other words here, as they do for a document's kind.
  const cell = closest(link, isCell);
  const isAmongButtons = cell !== undefined && findElements(cell, ({ name }) => name === 'a').length > 1;
  const isIcon = ({ name, attribs }: Element): boolean =>
    /^(?:img|svg|i)$/.test(name) || ICON.test(attribs.class ?? '');
  const isButton = /btn|button/i.test(`${link.attribs.class ?? ''} ${link.attribs.role ?? ''}`);
  const isCommand = words.edit.is(value) || words.change.is(value);
  return !isNamed || isAmongButtons || isButton || isCommand || findElement(link, isIcon) !== undefined;
}

/** Labels without a colon: like elements that say the same in nearly every record, each before a value that does not. */
export function bareLabels(records: readonly (readonly ItemPart[])[], query: Query): string[] {
  const valuesOf = (parts: readonly ItemPart[]): string[] => parts.map(({ value }) => value);
  const always = new Set(sharedBy(records, valuesOf, Math.max(TUNING.fewest, records.length * TUNING.nearlyAll)));
  const sample = best(records, (parts) => parts.filter(({ value }) => always.has(value)).length) ?? [];
  const labels = sample.flatMap(({ element, value, place }, i) => {
    const next = sample[i + 1];
    const isWords = always.has(value) && element.name !== 'a' && !place.label && /^\p{L}.{0,39}$/u.test(value);
    if (!isWords || !next || always.has(next.value) || repeatsQuery(value, query)) return [];
    const holder = closest(element, (outer) => nextElement(outer) !== undefined || textAfter(outer).trim() !== '');
    return holder && textIn(holder) === value ? { step: stepOf(holder), value } : [];
  });
  const steps = tally(labels.map(({ step }) => step));
  return labels.filter(({ step }) => steps.get(step) !== 1).map(({ step, value }) => `${step} ${value}`);
}

/** A place and those around it. */
const withOuterPlaces = (path: string): string[] =>
  path.split(' > ').map((_, i, steps) => steps.slice(0, i + 1).join(' > '));
