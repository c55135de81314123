import type { Element } from 'domhandler';
import type { HtmlList } from '../layout.js';
import { frequent, groupBy, tally } from '../../collections.js';
import { words } from '../../text/lexicon.js';
import { kindOf } from '../../text/values.js';
import { isPlain } from './inline.js';
import { clean, seenText, stepOf } from './markup.js';
import { type Part, partsOf, type Reading } from './parts.js';
import type { Item } from './regions.js';

const FEWEST = 3;
const NEARLY_ALL = 0.85;

/**
 * The settings in which an inline element among words is a value of its own: nearly every record has one there.
 * Emphasis within a text comes and goes.
 */
export function standingSettings(items: readonly Item[], reading: Reading): string[] {
  const seen: { setting: string; item: Item; element: Element }[] = [];
  for (const item of items) {
    const standsAlone = (setting: string, element: Element, echoesQuery: boolean): boolean =>
      !echoesQuery && !isQuantity(element) && seen.push({ setting, item, element }) > 0;
    partsOf(item, { ...reading, standsAlone });
  }
  return [...groupBy(seen, ({ setting }) => setting)].flatMap(([setting, uses]) => {
    const isUsual = new Set(uses.map(({ item }) => item)).size >= Math.max(FEWEST, items.length * NEARLY_ALL);
    return isUsual && new Set(uses.map(({ element }) => seenText(element))).size > 1 ? setting : [];
  });
}

/** The 5 of "weighs 5 kg" means nothing without its words. */
const isQuantity = (element: Element): boolean => isPlain(element) && kindOf(clean(seenText(element))) === 'number';

/**
 * The places whose children have classes that come from the data, such as `span.open` and `span.closed`. Every record
 * has the same number of those, so they are one field. `paths` are each record's places.
 */
export function varyingClasses(paths: readonly (readonly string[])[]): HtmlList['varying'] {
  const records = paths.map((own) => [...new Set(own.flatMap(lineageOf))]);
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
    const [each = 0, ...others] = new Set(
      holders.map((own) => variants.filter(({ path }) => own.includes(path)).length),
    );
    if (holders.length < FEWEST || each === 0 || others.length > 0) continue;
    (varying[parent] ??= {})[tag] = kin.filter(({ path }) => steady.includes(path)).map(({ step }) => step);
  }
  return varying;
}

/** The same words on each record's own link, such as "Read more". */
export function linkCaptions(records: readonly (readonly Part[])[]): HtmlList['captions'] {
  if (records.length < FEWEST || records.some(({ length }) => length < 2)) return {};
  const captions = records.flat().filter(({ element, value }) => element.name === 'a' && words.details.is(value));
  const everywhere = frequent(
    captions.map(({ value }) => value),
    records.length,
  );
  return Object.fromEntries(
    captions.flatMap(({ place, value }) => (everywhere.includes(value) ? [[place.path, value]] : [])),
  );
}

/** Elements of one kind that say the same in every record, each before a value that does not: labels without a colon. */
export function bareLabels(records: readonly (readonly Part[])[]): string[] {
  const always = new Set(
    frequent(
      records.flatMap((parts) => [...new Set(parts.map(({ value }) => value))]),
      records.length,
    ),
  );
  const [sample = []] = records.length < FEWEST ? [] : records;
  const leading = sample.filter(({ element, value, place }, i) => {
    const next = sample[i + 1];
    const isWhole = element.name !== 'a' && !place.label && clean(seenText(element)) === value;
    return isWhole && always.has(value) && /^\p{L}.{0,39}$/u.test(value) && next && !always.has(next.value);
  });
  const kinds = groupBy(leading, ({ element }) => stepOf(element));
  return [...kinds].flatMap(([step, labels]) =>
    labels.length > 1 ? labels.map(({ value }) => `${step} ${value}`) : [],
  );
}

/** A place and those around it. */
const lineageOf = (path: string): string[] => path.split(' > ').map((_, i, steps) => steps.slice(0, i + 1).join(' > '));
