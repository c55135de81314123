import { median, share, sharedBy } from '../../collections.js';
import { words } from '../../text/lexicon.js';
import { kindOf } from '../../text/values.js';
import { type Cut, CUTS } from '../layout.js';
import { TUNING } from '../tuning.js';
import { hasWords, isHeading } from './markup.js';
import { copyFor, type ItemPart } from './place.js';

/** The step that leads from a place to the values that are cut from it. */
export const PIECE = 'piece';
const ORDINAL = /^(\d{1,6})[.)] (\S.*)$/;
const BRACKETED = /^(?:\((.+)\)|\[(.+)\]|“(.+)”|„(.+)“|«(.+)»|"(.+)"|（(.+)）|【(.+)】|「(.+)」)$/;

/** Each gives the values within a part, or nothing where it does not apply. */
const CUTTERS: Record<Cut, (part: ItemPart) => readonly string[]> = {
  ordinal: ({ value }) => ORDINAL.exec(value)?.slice(2) ?? [],
  brackets: ({ value }) => BRACKETED.exec(value)?.slice(1).filter(Boolean) ?? [],
  lines: ({ lines = [] }) => lines,
  bars: ({ value }) => several(value.split(/ [|·•] /)),
  dashes: ({ value }) => several(value.split(/ [-–—/] /)),
};

const several = (pieces: string[]): string[] => (pieces.length > 1 ? pieces.filter(hasWords) : []);
const divides = (cut: Cut): boolean => cut !== 'ordinal' && cut !== 'brackets';

/** The values in `parts`: taken apart as their places call for, and without captions. */
export const dataIn = (parts: readonly ItemPart[]): readonly ItemPart[] =>
  parts.some(({ place: { known } }) => known.cut ?? known.patterns ?? known.caption)
    ? parts
        .flatMap(cutUp)
        .flatMap(matchPatterns)
        .filter(({ place, value }) => value !== place.known.caption)
    : parts;

function matchPatterns(part: ItemPart): ItemPart[] {
  const { place, element } = part;
  let { value } = part;
  const [before, after]: [ItemPart[], ItemPart[]] = [[], []];
  for (const [i, pattern] of (place.known.patterns ?? []).entries()) {
    const { part: taken, value: rest = value } = pattern.exec(value)?.groups ?? {};
    if (taken) {
      const piece = { place: place.child(`${PIECE}${i + 1}`), element, value: taken.replace(/^\(([^()]*)\)$/, '$1') };
      (value.startsWith(taken) ? before : after).push(...matchPatterns(piece));
    }
    value = rest;
  }
  return [...before, { ...part, value }, ...after];
}

function cutUp(part: ItemPart): ItemPart[] {
  const { place, element } = part;
  const { cut } = place.known;
  if (!cut) return [part];
  const found = CUTTERS[cut](part);
  const pieces = found.length > 0 ? found : [part.value];
  if (!divides(cut)) return pieces.map((value) => ({ place, element, value: value.trim() }));
  const first = place.child(PIECE);
  let copy = 0;
  return pieces.flatMap((value, i) => {
    copy = copyFor(value, copy + 1, pieces.length - i, first.known.kinds);
    return cutUp({ place: first.copy(copy), element, value });
  });
}

/** The cut that the values at one place call for. `isHeaded`: the site has given them one name. */
export function cutFor(parts: readonly ItemPart[], isHeaded: boolean): Cut | undefined {
  const [first] = parts;
  if (!first || parts.length < TUNING.fewest || first.place.inList || first.element.name === 'img') return undefined;
  const isName = first.element.name === 'a' || isHeading(first.element) || first.place.label !== undefined;
  const applies = (cut: Cut): boolean => share(parts, (part) => CUTTERS[cut](part).length > 0) >= TUNING.nearlyAll;
  // Prose has dashes and line breaks too, so there must be a date or a price in the same position throughout.
  const hasFact = (cut: Cut): boolean => {
    const rows = parts.map(CUTTERS[cut]);
    const isFact = (text = ''): boolean => kindOf(text) === 'date' || kindOf(text) === 'price';
    return (
      rows.every(({ length }) => length === rows[0]?.length) &&
      (rows[0] ?? []).some((_, i) => rows.every((row) => isFact(row[i])))
    );
  };
  const tests: Record<Cut, () => boolean> = {
    ordinal: () => parts.every(({ value }, i) => Number(ORDINAL.exec(value)?.[1]) === i + 1),
    brackets: () => parts.every(({ value }) => BRACKETED.test(value)),
    lines: () => (isHeaded ? hasFact('lines') : applies('lines')),
    bars: () => !isName && applies('bars'),
    dashes: () => !isName && hasFact('dashes'),
  };
  return CUTS.find((cut) => tests[cut]());
}

const isDate = (text: string): boolean => kindOf(text) === 'date';
/** A reference has three digits or more, and no word but a short one. */
export const isReference = (text: string): boolean =>
  /(?:\d.*){3}/.test(text) && !/\p{Ll}{4}/u.test(text) && kindOf(text) !== 'price';
const isDateOrReference = (text: string): boolean => isDate(text) || isReference(text);

/** Ways to set a date or a reference beside a text, each with a test of what it takes off. */
const PATTERNS: readonly (readonly [RegExp, (part: string) => boolean])[] = [
  [/^(?<part>.{4,24}?) [-–—|] (?<value>.+)$/u, isDateOrReference],
  [/^(?<value>.+) [-–—|] (?<part>.{4,24})$/u, isDateOrReference],
  [/^(?<part>(?=\S{6})\S*\d\S*?)[:_]? (?<value>\p{Lu}.+)$/u, isDateOrReference],
  [/^(?<part>\S*\d\S*) \((?<value>[^()]+)\)$/u, isDateOrReference],
  [/^(?<value>.+?),? (?<part>\([^()]*\d[^()]*\)(?: \([^()]*\))*)$/u, () => true],
  [/^(?<value>.+?), (?<part>\d{4} [^,]*\d)$/u, isReference],
];

/** The patterns that take a date or a reference off nearly all of `values`. */
export function patternsFor(values: readonly string[]): string[] {
  if (values.length < TUNING.fewest || median(values.map(({ length }) => length)) > TUNING.longestTitle) return [];
  for (const [pattern, test] of PATTERNS) {
    const found = values.map((whole) => ({ whole, part: '', value: whole, ...pattern.exec(whole)?.groups }));
    const fitting = found.filter(
      ({ whole, part, value }) =>
        part && test(part) && /\p{L}{3}/u.test(value) && !kindOf(value) && (isDate(part) || !kindOf(whole)),
    );
    // The same words throughout are a part of the text, and perhaps what was searched for.
    const varies = sharedBy(fitting, ({ part }) => [part], values.length * TUNING.most).every(isDate);
    if (fitting.length >= values.length * TUNING.nearlyAll && varies)
      return [pattern.source, ...patternsFor(found.map(({ value }) => value))];
  }
  return [];
}

/** The words that stand before a date in all of `values`, or that call each a number: "Filed", "Case No.". */
export function openingLabel(values: readonly string[]): { label: string; source: string } | undefined {
  const [, label] = /^((?:\p{L}+\.? ){1,3}?)(?:\S*\d|\p{L}+\.? \d\d?,? \d{4})/u.exec(values[0] ?? '') ?? [];
  if (!label || values.length < TUNING.fewest || !values.every((value) => value.startsWith(label) && !kindOf(value)))
    return undefined;
  const rests = values.map((value) => value.slice(label.length));
  const isNumbered = words.code.is(label.trim().split(' ').at(-1) ?? '') && rests.every((rest) => /\d/.test(rest));
  const source = `^${label.replaceAll('.', '\\.')}(?<value>.+?):?$`;
  return isNumbered || rests.every(isDate) ? { label: label.trim(), source } : undefined;
}
