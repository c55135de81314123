import type { Option } from '../../forms/model.js';
import { words } from '../../text/lexicon.js';
import type { BoundInput } from '../recipe.js';
import type { BindingKind } from './kind.js';

const UNITS = ['year', 'month', 'day'] as const;
type Unit = (typeof UNITS)[number];

const numberOf = ({ label }: Option): number => Number(/\d+/.exec(label)?.[0]);
const two = (number: number): string => String(number).padStart(2, '0');

/** A list's options without its prompt, which stands first. */
function choicesOf({ options }: BoundInput, unit: Unit): readonly Option[] {
  return unit === 'month' ? options.slice(-12) : options.filter((option) => numberOf(option) > 0);
}

function isUnit(input: BoundInput, unit: Unit): boolean {
  if (input.kind !== 'list') return words[unit].test(`${input.name} ${input.label}`.toLowerCase());
  const numbers = choicesOf(input, unit).map(numberOf);
  if (input.options.length - numbers.length > 1) return false;
  if (unit === 'year') return numbers.length > 1 && numbers.every((year) => year > 1000 && year < 2200);
  return unit === 'month' ? numbers.length === 12 : numbers.length >= 28 && numbers.every((day, i) => day === i + 1);
}

/** The number that a part holds when it is left alone, or NaN. */
function heldBy(part: BoundInput, unit: Unit): number {
  if (part.kind !== 'list') return Number(part.initial || Number.NaN);
  const choices = choicesOf(part, unit);
  const at = choices.findIndex(({ value }) => value === part.initial);
  const held = choices[at];
  return !held ? Number.NaN : unit === 'month' ? at + 1 : numberOf(held);
}

/** `parts` are in the order of `UNITS`. `second`: it is the second date of the form, and so ends a period. */
function dateOf(parts: readonly [BoundInput, BoundInput, BoundInput], second: boolean): BoundInput {
  const [year] = parts;
  const years = choicesOf(year, 'year').map(numberOf);
  const held = UNITS.map((unit, i) => heldBy(parts[i] ?? year, unit));
  return {
    name: `${year.name} (date)`,
    label: second ? 'Date to' : 'Date from',
    kind: 'date',
    initial: held.some(Number.isNaN) ? '' : held.map(two).join('-'),
    options: [],
    required: parts.some(({ required }) => required),
    ...(years.length > 0 && { min: `${Math.min(...years)}-01-01`, max: `${Math.max(...years)}-12-31` }),
    binding: { kind: 'date-lists', parts: [...parts], format: second ? 'to' : 'from' },
  };
}

/** A date that is given as day, month and year, each in a list or a box of its own. */
export const dateLists: BindingKind = {
  find(inputs) {
    const found: BoundInput[] = [];
    for (let at = 0, dates = 0; at < inputs.length; at++) {
      const three = inputs.slice(at, at + 3).filter(({ binding }) => !binding);
      const [year, month, day] = UNITS.map((unit) => three.find((input) => isUnit(input, unit)));
      if (year && month && day && new Set([year, month, day]).size === 3) {
        found.push(dateOf([year, month, day], dates++ % 2 === 1));
        at += 2;
      } else found.push(...inputs.slice(at, at + 1));
    }
    return found;
  },

  write({ name, initial, min = '', max = '9', binding: { parts = [], format } }, query, { controls }) {
    // Lists that start on a date cannot be left blank, so the widest date stands in.
    const date = query[name] || (initial && (format === 'to' ? max : min));
    const offered = date && (date < min ? min : date > max ? max : date);
    const numbers = offered.split('-').map(Number);
    parts.forEach((part, i) => {
      const [unit = 'day', number = 0] = [UNITS[i], numbers[i]];
      const choices = choicesOf(part, unit);
      const choice = unit === 'month' ? choices[number - 1] : choices.find((option) => numberOf(option) === number);
      controls[part.name] = !offered ? part.initial : part.kind === 'list' ? (choice?.value ?? '') : two(number);
    });
  },
};
