import type { Element } from 'domhandler';
import { frequent, median, share } from '../../collections.js';
import { childElements, closest, findElement, findElements, parentElement, textOf } from '../../page/dom.js';
import { kindOf } from '../../text/values.js';
import { TUNING } from '../tuning.js';
import { freeName } from '../values.js';
import { isReference, PIECE } from './cuts.js';
import { ancestorsOf, hasWords, isHeading, isStyling, lastingClasses, linkIn, mainClass, textIn } from './markup.js';
import type { ItemPart } from './place.js';
import { columnsOf } from './table.js';

const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** Words for what a field holds. A class that has one is a better name than a guess from the values. */
const SUBJECTS =
  wordSet(`address age amount area author authors availability badge brand byline category categories city code
  color colour comments company condition count country date deadline description discount distance duration email excerpt format
  genre id language location mileage model name number organization owner phone place price published publisher quantity rating
  reference region reviews salary score section seller shipping size sku snippet source state status stock subtitle summary tag tags
  time title type updated url user venue views website weight year`);
/** Words that tell two such fields apart: "old price". */
const QUALIFIERS = wordSet('old original regular sale start end first last min max unit total company author job');
/** Words that say where an element sits or how it looks. */
const FILLER =
  wordSet(`field item result results search product card list listing views content inner wrapper wrap container
  box block cell value data row col column entry link span div body main meta info details left right top bottom text label icon
  only offscreen hidden nowrap align inline center upper lower grey gray muted light dark big tiny caption header footer`);

/** What a whole value of this form is called. */
const FORMS: Readonly<Record<string, RegExp>> = {
  position: /^#?\d{1,4}[.)]$/,
  time: /^\d\d? ?: ?\d\d\b.{0,10}$/,
  year: /^(?:1[89]|20)\d\d$/,
  size: /^.{0,6}?\d[\d.,]* ?[KMG]i?B\b/i,
  phone: /^(?:\+|\(?0|\(?\d{3}[-)])[\d ()/.-]{7,}$/,
  address: /^\d+\w? .*\p{L}{2}.*, |\p{L}.*, .*\b\d{5}\b|, \d{4,5} \p{Lu}/u,
};

const PROPER_NAME = /^\p{Lu}\D* \p{Lu}\D*$/u;

export interface Naming {
  readonly version?: number;
  /** The first element of the record that the first part comes from. */
  readonly start: Element;
  /** By column. In a grid without rows, a record's columns are `start` and its siblings. */
  readonly headings?: readonly string[];
  readonly isGrid?: boolean;
  readonly isTitle?: boolean;
}

/** The heading of the column that `element` is in. */
export function headingOf(element: Element, { start, headings, isGrid }: Naming): string | undefined {
  const row = isGrid ? parentElement(start) : start;
  const cell = closest(element, ({ parent }) => parent === row);
  if (!row || !cell) return undefined;
  const cells = columnsOf(row);
  const column = cells.indexOf(cell) - (isGrid ? cells.indexOf(start) : 0);
  return cell.attribs['data-label'] || headings?.[column] || undefined;
}

const wordsOfClass = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[-_ ]+/);

function subjectOf(element: Element): string | undefined {
  for (const name of lastingClasses(element).filter((one) => !isStyling(one))) {
    const words = wordsOfClass(name.replace(/^views-/, ''));
    const subject = words.findLast((word) => SUBJECTS.has(word));
    const qualifier = words.find((word) => word !== subject && QUALIFIERS.has(word));
    if (subject) return qualifier ? `${qualifier} ${subject}` : subject;
  }
  return undefined;
}

/** The main class as words, unless a build tool made it up. */
function classWords(element: Element): string | undefined {
  const main = mainClass(element);
  if (isStyling(main) || /\d|^_|^(?:css|sc|jsx)-/.test(main)) return undefined;
  const words = wordsOfClass(main).filter((word) => word.length > 3 && /[aeiouy]/.test(word) && !FILLER.has(word));
  return words.slice(-2).join(' ') || undefined;
}

/** `element` and the wrappers around it that hold nothing else, or nothing but the list that it is in. */
function holdersOf({ element, place }: ItemPart, start: Element): Element[] {
  // A class says nothing of one piece of a text, or where it comes from the data.
  if (place.path.includes(PIECE) || place.path.includes('*')) return [];
  const around = ancestorsOf(element, 3);
  const isOutside = (at: Element, i: number): boolean =>
    at === start || at === start.parent || (i > 0 && !place.inList && childElements(at).length > 1);
  return around.slice(0, [...around, start].findIndex(isOutside));
}

/** The word that a link's address has for its kind: "author" in /author/12 and in ?author=12. */
function linkWord({ element }: ItemPart): string | undefined {
  const href = closest(element, ({ name }) => name === 'a')?.attribs.href ?? linkIn(element) ?? '';
  return href
    .toLowerCase()
    .match(/[a-z]+(?=[/=])/g)
    ?.map((word) => word.replace(/(?<!s|u)s$/, ''))
    .findLast((word) => SUBJECTS.has(word));
}

/** What the search form calls the list that offers `values`. */
function filterFor(values: readonly string[], start: Element): string | undefined {
  const body = closest(start, ({ name }) => name === 'body') ?? start;
  const offers = (list: Element): boolean => {
    const options = new Set(findElements(list).map(textOf));
    return share(values, (value) => options.has(value)) > TUNING.most;
  };
  const { id, name } = findElement(body, (element) => element.name === 'select' && offers(element))?.attribs ?? {};
  const label = id && findElement(body, ({ attribs }) => attribs.for === id);
  return (label ? textIn(label).replace(/[\s:*]+$/, '') : /^[a-z]{3,}$/i.exec(name ?? '')?.[0]) || undefined;
}

const tooltipOf = (part: ItemPart, start: Element): string | undefined =>
  holdersOf(part, start)
    .map(({ attribs }) => attribs.title ?? attribs['aria-label'] ?? '')
    .find((text) => text !== part.value && /^\p{L}\D{2,24}$/u.test(text));

const repeat = (values: readonly string[]): boolean => new Set(values).size <= values.length / 2;

function textName(values: readonly string[], isLong: boolean): string | undefined {
  if (isLong) return 'details';
  if (repeat(values) && new Set(values).size > 1) return 'category';
  return share(values, (value) => PROPER_NAME.test(value)) > TUNING.most ? 'name' : undefined;
}

/** The names that a person might give to the field whose values are `parts`, the best first. */
export function namesFor(parts: readonly [ItemPart, ...ItemPart[]], naming: Naming): string[] {
  const [first] = parts;
  const { place, element } = first;
  if (place.label) return [place.label];
  if (element.name === 'img') return ['image'];
  const holders = holdersOf(first, naming.start);
  const values = parts.map(({ value }) => value);
  const mostly = (test: (value: string) => boolean): boolean => share(values, test) > TUNING.most;
  /** What most of the parts agree on. */
  const usual = (find: (part: ItemPart) => string | undefined): string | undefined =>
    frequent(parts.map(find), Math.max(2, parts.length * TUNING.most))[0];
  const isLong = median(values.map(({ length }) => length)) > TUNING.longText && !place.inList;
  const isNumber = mostly((value) => kindOf(value) === 'number');
  const isCode = mostly((value) => /^\S*\d\S*$/.test(value));
  const heading = headingOf(element, naming);
  const stated = [
    /\[([^\]]+)\]$/.exec(place.path)?.[1],
    naming.isTitle && 'title',
    ...holders.map(subjectOf),
    ...(['price', 'date', 'email'] as const).map((kind) => mostly((value) => kindOf(value) === kind) && kind),
    holders.some(({ name }) => name === 'time') && 'date',
    holders.some(({ name }) => name === 'address') && 'address',
    mostly((value) => /^(?:https?:\/\/|www\.|\/)\S+$/.test(value)) && 'url',
    isLong && 'description',
    ...holders.map(classWords),
  ].filter((name) => typeof name === 'string');
  const plain = isNumber ? 'number' : isCode ? 'code' : place.inList ? 'tags' : 'text';
  if (!naming.version) return [heading ?? stated[0] ?? plain];
  const guessed = [
    usual((part) => tooltipOf(part, naming.start)),
    plain === 'text' && filterFor(values, naming.start),
    usual(linkWord),
    ...Object.entries(FORMS).map(([name, form]) => mostly((value) => form.test(value)) && name),
    // The unit of "12 reviews".
    usual(({ value }) => /^[\d.,]+[kK+]? (\p{L}{3,})$/u.exec(value)?.[1]),
    !repeat(values) && mostly(isReference) && 'reference',
    plain === 'text' && textName(values, isLong),
  ].filter((name) => typeof name === 'string');
  const names = [...stated, ...guessed, plain];
  // A second value in a column is told from the first by what it holds.
  return heading ? [...(values.some(hasWords) ? [heading] : []), ...names.map((name) => `${heading} ${name}`)] : names;
}

/** The first of `names` that is free, or the best one with a number. */
export const firstFree = (names: readonly string[], isTaken: (name: string) => boolean): string =>
  freeName(names.find((name) => !isTaken(name)) ?? names[0] ?? '', isTaken);

/** How much a part looks like its record's title: in a heading, called so, a link, or in bold. */
export function titleLikeness({ element, place, value }: ItemPart, start: Element): number {
  if (element.name === 'img' || place.inList || kindOf(value) || !hasWords(value)) return 0;
  const within = (test: (ancestor: Element) => boolean): boolean => {
    const found = closest(element, (ancestor) => test(ancestor) || ancestor === start);
    return found !== undefined && test(found);
  };
  return (
    4 * Number(within(isHeading)) +
    3 * Number(within((ancestor) => ancestor !== start && /title|name|headline/i.test(mainClass(ancestor)))) +
    2 * Number(within(({ name }) => name === 'a')) +
    Number(within(({ name }) => name === 'b' || name === 'strong' || name === 'dt'))
  );
}
