import type { Element } from 'domhandler';
import { childElements, closest, parentElement } from '../../page/dom.js';
import { median, share } from '../../collections.js';
import { kindOf } from '../../text/values.js';
import { PIECE } from './cuts.js';
import { clean, isCell, isHeading, isStyling, lastingClasses, mainClass, seenText } from './markup.js';
import type { Part } from './parts.js';
import { columnOf } from './table.js';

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
const LONG_TEXT = 30;

/** In a grid without rows, the heading that stands `span` cells before the first record's. */
function gridHeading(element: Element, { start, headings, span = 0 }: Naming): string | undefined {
  const cells = headings?.parent === start.parent && start.parent ? childElements(start.parent) : [];
  const cell = closest(element, ({ parent }) => parent === start.parent);
  const heading = cell && cells[cells.indexOf(cell) % span];
  return heading && clean(seenText(heading));
}

function columnHeading(element: Element, { start, headings }: Naming): string | undefined {
  const cell = closest(element, (candidate) => candidate.parent === start);
  if (cell?.attribs['data-label']) return cell.attribs['data-label'];
  if (!cell || !(isCell(cell) || (headings && headings.name !== 'tr'))) return undefined;
  const heading = headings && childElements(headings).findLast((other) => columnOf(other) <= columnOf(cell));
  const text = heading && clean(seenText(heading));
  return text?.slice(0, 80).replace(/[\s:▲▼△▽↑↓⇅↕]{1,6}$/, '');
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
function holdersOf({ element, place }: Part, start: Element): Element[] {
  const holders: Element[] = [];
  // A class says nothing of one piece of a text, or where it comes from the data.
  if (place.path.includes(PIECE) || place.path.includes('*')) return holders;
  for (let at: Element | undefined = element; at && at !== start && holders.length < 3; at = parentElement(at)) {
    holders.push(at);
    if (!place.inList && at.parent && childElements(at.parent).length > 1) break;
  }
  return holders;
}

export interface Naming {
  /** The first element of the record that the first part comes from. */
  readonly start: Element;
  readonly headings?: Element;
  /** Set in a grid without rows, whose `headings` is then its first cell. */
  readonly span?: number;
  readonly isTitle: boolean;
}

/** The name that a person would give to the field whose values are `parts`. */
export function nameOf(parts: readonly [Part, ...Part[]], naming: Naming): string {
  const { start, span, isTitle } = naming;
  const [first] = parts;
  const { place, element } = first;
  if (place.label) return place.label;
  if (element.name === 'img') return 'image';
  const stated = (span ? gridHeading : columnHeading)(element, naming) || /\[([^\]]+)\]$/.exec(place.path)?.[1];
  if (stated) return stated;
  if (isTitle) return 'title';
  const holders = holdersOf(first, start);
  const mostly = (test: (value: string) => boolean): boolean => share(parts, ({ value }) => test(value)) > 0.7;
  const guesses = [
    ...holders.map(subjectOf),
    ...(['price', 'date', 'email'] as const).map((kind) => mostly((value) => kindOf(value) === kind) && kind),
    holders.some(({ name }) => name === 'time') && 'date',
    holders.some(({ name }) => name === 'address') && 'address',
    mostly((value) => /^(?:https?:\/\/|www\.|\/)\S+$/.test(value)) && 'url',
    median(parts.map(({ value }) => value.length)) > LONG_TEXT && !place.inList && 'description',
    ...holders.map(classWords),
    mostly((value) => kindOf(value) === 'number') && 'number',
    mostly((value) => /^\S*\d\S*$/.test(value)) && 'code',
  ];
  return guesses.find((guess) => typeof guess === 'string') ?? (place.inList ? 'tags' : 'text');
}

/** How much a part looks like its record's title: in a heading, called so, a link, or in bold. */
export function titleLikeness({ element, place, value }: Part, start: Element): number {
  if (element.name === 'img' || place.inList || kindOf(value)) return 0;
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
