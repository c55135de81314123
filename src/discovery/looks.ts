// What markup suggests about an input. Looks decide what is tried first; answers decide what is believed.
import { splitIdentifiers } from '../forms/elements.js';
import type { Input, Option } from '../forms/model.js';
import { type Wording, words } from '../text/lexicon.js';
import { runsOf } from '../text/words.js';
import { best } from '../collections.js';
import { shownDateFormats } from './ranges/scale.js';

/** Values that programmers give to "no choice". */
const SENTINEL = /^(?:0+|-1|\*|%|_*(?:all|any|none|null|default)_*)$/i;

const wordingOf = ({ name, label, placeholder = '' }: Input): string =>
  `${splitIdentifiers(name)} ${label} ${placeholder}`.toLowerCase();

export const isSentinel = ({ value }: Option): boolean => SENTINEL.test(value);

/** "All Saints" is a value, so a longer label must be backed by a value that names nothing. */
const says = (wording: Wording, option: Option): boolean =>
  wording.is(option.label)
    ? !/\d/.test(option.label) || standsForNothing(option)
    : wording.test(option.label) && standsForNothing(option);

const standsForNothing = (option: Option): boolean => option.value === '' || isSentinel(option);

/** "Any", "please choose", or a row of dashes: an option that stands for no value. */
export const looksBlank = (option: Option): boolean =>
  option.value === '' || says(words.any, option) || says(words.choose, option) || /^[-–—\s.]*$/.test(option.label);

/** The option that seems to leave a list open. A spoken "all" goes before a silent default. */
export function openOption({ options, initial }: Input): Option | undefined {
  const held = options.find(({ value }) => value === initial) ?? { value: initial, label: '' };
  const spoken = [held, ...options].find((option) => says(words.any, option));
  return (
    spoken ??
    [held, ...options].find(
      (option) => looksBlank(option) && (option !== held || options.includes(held) || initial === ''),
    )
  );
}

export const looksRequired = ({ required, options, initial }: Input): boolean =>
  required || options.some((option) => option.value === initial && says(words.choose, option));

const signsOfSort = (input: Input): number =>
  input.kind === 'list'
    ? Number(words.sort.test(wordingOf(input))) +
      Number(input.options.filter(({ label }) => words.sort.test(label.toLowerCase())).length > 1)
    : 0;

export const looksLikeSort = (input: Input): boolean => signsOfSort(input) > 0;

/** Both its label and its options say so. */
export const plainlySorts = (input: Input): boolean => signsOfSort(input) > 1;

/** A list of "=", "<" and their like says how the input after it is compared, and selects nothing while that is blank. */
export const looksLikeOperator = ({ options }: Input, next: Input | undefined): boolean =>
  next?.initial === '' && options.filter(({ label }) => /^[!<=>≠≤≥]{1,2}$/.test(label)).length > 1;

export const looksLikePrefix = (input: Input): boolean => words.prefix.test(wordingOf(input));

export const looksLikePageSize = (input: Input): boolean => words.pageSize.test(wordingOf(input));

export const sizeOf = ({ label }: Option): number => Number(/^\D*(\d+)\D*$/.exec(label)?.[1]);

/** The largest choice of a list that seems to set the page size. */
export function largestPageSize(input: Input): Option | undefined {
  const sizes = input.options.filter((option) => !looksBlank(option));
  const isPlausible = (option: Option): boolean =>
    sizeOf(option) % 5 === 0 || sizeOf(option) % 4 === 0 || sizeOf(option) % 3 === 0;
  if (input.kind !== 'list' || sizes.length < 2 || !sizes.every(isPlausible)) return undefined;
  const preset = sizes.some(({ value }) => value === input.initial);
  return preset || looksLikePageSize(input) ? best(sizes, sizeOf) : undefined;
}

/** What makes two neighbouring inputs the bounds of a range. */
const PAIR_FEATURES: readonly (readonly [weight: number, test: (lower: Input, upper: Input) => boolean])[] = [
  [2, (lower) => lower.kind !== 'text'],
  [1, (lower) => words.from.test(wordingOf(lower))],
  [2, (_, upper) => words.to.test(wordingOf(upper))],
  [2, (lower, upper) => lower.placeholder !== undefined && lower.placeholder === upper.placeholder],
  [1, (lower, upper) => lower.pattern !== undefined && lower.pattern === upper.pattern],
  [1, (lower, upper) => /\d/.test(lower.initial) && /\d/.test(upper.initial)],
  [1, (lower, upper) => lower.label === upper.label || runsOf(upper.label).length === 0],
];

export const pairScore = (lower: Input, upper: Input): number =>
  PAIR_FEATURES.reduce((score, [weight, test]) => score + (test(lower, upper) ? weight : 0), 0);

export const looksDated = (input: Input): boolean =>
  input.kind !== 'number' && (shownDateFormats(input).length > 0 || words.date.test(wordingOf(input)));
