// What markup suggests about an input. Looks decide what is tried first; answers decide what is believed.
// The word lists are model-labelled.
import { splitIdentifiers } from '../forms/elements.js';
import type { Input, Option } from '../forms/model.js';
import { ANY, anyOf } from '../forms/vocabulary.js';
import { runsOf } from '../text/words.js';
import { best } from '../collections.js';
import { shownDateFormats } from './scale.js';

const CHOOSE = anyOf({
  stems:
    'choose|please|wählen|auswahl|choisi|s[eé]lect|selecc|selezion|elija|elige|escolh|scegli|kies|wybierz|vyberte|välj|выбер|выбрать|обер|选择|選擇|選択|선택|اختر',
});
const SORT = anyOf({
  stems:
    'sort|order|ordem|orden|ordin|reihenfolge|trier|relevan|pertinen|newest|oldest|ascending|descending|сортир|сортув|排序|並び|정렬|ترتيب',
  words: 'tri|asc|desc|a ?[-–] ?z',
});
const PAGE_SIZE = anyOf({
  stems: 'page|seite|p[aá]gina|stron|result|treffer|entries|limit|length|страниц|показ|每页|每頁|件数|表示',
  words: 'rows|size|show|count|num|hits|rpp|pp',
});
const PREFIX = anyOf({
  stems: 'start|begin|prefix|anfang|commen[cç]|empie[zc]|comien|come[cç]|inizia|начина|начало|开头|前方',
});

/** Values that programmers give to "no choice". */
const SENTINEL = /^(?:0+|-1|\*|%|_*(?:all|any|none|null|default)_*)$/i;

const wordingOf = ({ name, label, placeholder = '' }: Input): string =>
  `${splitIdentifiers(name)} ${label} ${placeholder}`.toLowerCase();

export const isSentinel = ({ value }: Option): boolean => SENTINEL.test(value);

/** "All Saints" is a value, so a longer label must be backed by a value that names nothing. */
const says = (words: RegExp, option: Option): boolean =>
  words.test(option.label.toLowerCase()) &&
  (option.value === '' || isSentinel(option) || runsOf(option.label.toLowerCase().replace(words, '')).length === 0);

/** "Any", "please choose", or a row of dashes: an option that stands for no value. */
export const looksBlank = (option: Option): boolean =>
  option.value === '' || says(ANY, option) || says(CHOOSE, option) || /^[-–—\s.]*$/.test(option.label);

/** The option that seems to leave a list open. A spoken "all" goes before a silent default. */
export function openOption({ options, initial }: Input): Option | undefined {
  const held = options.find(({ value }) => value === initial) ?? { value: initial, label: '' };
  const spoken = [held, ...options].find((option) => says(ANY, option));
  return (
    spoken ??
    [held, ...options].find(
      (option) => looksBlank(option) && (option !== held || options.includes(held) || initial === ''),
    )
  );
}

export const looksRequired = ({ required, options, initial }: Input): boolean =>
  required || options.some((option) => option.value === initial && says(CHOOSE, option));

const signsOfSort = (input: Input): number =>
  input.kind === 'list'
    ? Number(SORT.test(wordingOf(input))) +
      Number(input.options.filter(({ label }) => SORT.test(label.toLowerCase())).length > 1)
    : 0;

export const looksLikeSort = (input: Input): boolean => signsOfSort(input) > 0;

/** Both its label and its options say so. */
export const plainlySorts = (input: Input): boolean => signsOfSort(input) > 1;

export const looksLikePrefix = (input: Input): boolean => PREFIX.test(wordingOf(input));

export const looksLikePageSize = (input: Input): boolean => PAGE_SIZE.test(wordingOf(input));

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

const LOWER = anyOf({
  stems:
    'from|min|start|begin|after|since|desde|debut|début|dall?(?![a-z])|alka|kezd|başlang|από|من|起|开始|から|시작|부터',
  words: 'low|lower|lo|gte?|von|ab|de|du|da|van|od|från|fra|nuo|dari|từ|от|с|з|від|从',
});
const UPPER = anyOf({
  stems: 'max|until|before|hasta|jusqu|asti|vége|bitiş|sampai|hingga|έως|μέχρι|إلى|至|结束|まで|종료|까지',
  words: 'to|end|till|high|upper|hi|lte?|and|bis|à|au|al?|até|fin|tot|do|til|iki|până|đến|до|по|到',
});

/** What makes two neighbouring inputs the bounds of a range. */
const PAIR_FEATURES: readonly (readonly [weight: number, test: (lower: Input, upper: Input) => boolean])[] = [
  [2, (lower) => lower.kind !== 'text'],
  [1, (lower) => LOWER.test(wordingOf(lower))],
  [2, (_, upper) => UPPER.test(wordingOf(upper))],
  [2, (lower, upper) => lower.placeholder !== undefined && lower.placeholder === upper.placeholder],
  [1, (lower, upper) => lower.pattern !== undefined && lower.pattern === upper.pattern],
  [1, (lower, upper) => /\d/.test(lower.initial) && /\d/.test(upper.initial)],
  [1, (lower, upper) => lower.label === upper.label || runsOf(upper.label).length === 0],
];

export const pairScore = (lower: Input, upper: Input): number =>
  PAIR_FEATURES.reduce((score, [weight, test]) => score + (test(lower, upper) ? weight : 0), 0);

const DATED = anyOf({
  stems: 'date|datum|fecha|period|zeitraum|since|until|after|before|дат|период|日期|时间|日付|날짜',
  words: 'data|day',
});

export const looksDated = (input: Input): boolean =>
  input.kind !== 'number' && (shownDateFormats(input).length > 0 || DATED.test(wordingOf(input)));
