import { UsageError } from '../errors.js';
import type { Input, Option, SearchForm } from '../forms/model.js';

const SHOWN_CHOICES = 12;

/** Letter case, spacing, a label's colon or star and an option's count are not worth an error. */
const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/\(\d[\d,. ]*\)$|[:* ]+$/, '')
    .trim();

function listed(choices: readonly string[]): string {
  const more = choices.length - SHOWN_CHOICES;
  return choices.slice(0, SHOWN_CHOICES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Those that match exactly by id, else exactly by label, else loosely by either. */
function matching<T extends { readonly label: string }>(items: readonly T[], idOf: (item: T) => string, given: string) {
  const tests = [
    (item: T) => idOf(item) === given,
    (item: T) => item.label === given,
    (item: T) => [idOf(item), item.label].some((text) => plain(text) === plain(given)),
  ];
  return tests.map((test) => items.filter(test)).find((found) => found.length > 0) ?? [];
}

export const inputTitle = ({ name, label }: Pick<Input, 'name' | 'label'>): string =>
  label && label !== name ? `${label} (${name})` : name;

export function findInput(form: SearchForm, given: string, flag = '--set'): Input | undefined {
  const found = matching(form.inputs, ({ name }) => name, given);
  if (found.length < 2) return found[0];
  throw new UsageError(`${flag} ${given} could mean ${listed(found.map(inputTitle))}. Give the name in brackets.`);
}

export function requireInput(form: SearchForm, given: string, flag = '--set'): Input {
  const input = findInput(form, given, flag);
  if (input) return input;
  throw new UsageError(`${flag}: the form has no input "${given}". It has ${listed(form.inputs.map(inputTitle))}.`);
}

/** What the form sends for the user's `given`, which for a list may be an option's value or its label. */
export function valueFor(input: Input, given: string, options: readonly Option[] = input.options): string {
  if (input.kind !== 'list' && input.kind !== 'checkbox') return given;
  const values = new Set(matching(options, ({ value }) => value, given).map(({ value }) => value));
  const [value] = values;
  if (values.size > 1) {
    throw new UsageError(
      `--set: "${given}" fits several options of ${inputTitle(input)}. Give one of ${listed([...values])}.`,
    );
  }
  if (value !== undefined) return value;
  const ticked = input.kind === 'checkbox' && options.find((option) => option.value)?.value;
  if (ticked && /^(on|yes|true|1)$/i.test(given)) return ticked;
  if (ticked && /^(off|no|false|0)$/i.test(given)) return '';
  const offered = ticked ? 'yes, no' : listed(options.map((option) => option.label || option.value).filter(Boolean));
  throw new UsageError(`--set: ${inputTitle(input)} has no option "${given}". It offers ${offered}.`);
}
