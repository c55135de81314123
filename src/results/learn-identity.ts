import { parametersOf } from '../page/canonical.js';
import { linkOf } from './address.js';
import type { Layout, LinkRule } from './layout.js';
import { best, share } from './tally.js';
import { kindOf, printOf } from './values.js';
import type { Row } from './view.js';

export interface Rows {
  readonly answer: readonly Row[];
  readonly repeat: readonly Row[];
  readonly others: readonly (readonly Row[])[];
  readonly base: string;
}

const counts = (values: readonly string[]): boolean =>
  values.length > 1 &&
  values.every((value, i) => parseInt(value) === parseInt(values[0] ?? '') + i) &&
  parseInt(values[0] ?? '') <= 1;

export function learnIdentity(
  { answer, repeat, base }: Rows,
  drawn?: LinkRule,
): Pick<Layout, 'link' | 'identity' | 'volatile'> {
  const moves = (valueOf: (row: Row) => string): boolean =>
    counts(answer.map(valueOf)) ||
    share(repeat.slice(0, answer.length), (row, i) => valueOf(row) !== valueOf(answer[i] ?? row)) > 0.5;
  const distinct = (valueOf: (row: Row) => string): number =>
    new Set(answer.map(valueOf).filter(Boolean)).size / answer.length;
  const names = [...new Set(answer.flatMap(({ fields }) => Object.keys(fields)))];
  const fields = names.filter((name) => moves((row) => printOf(row.fields[name])));
  const stable = names.filter((name) => !fields.includes(name));
  const key = stable.find(
    (name) =>
      distinct((row) => printOf(row.fields[name])) === 1 &&
      answer.every((row) => /^\S*\d\S*$/.test(printOf(row.fields[name])) && !kindOf(printOf(row.fields[name]))),
  );
  const from = best(new Set(answer.flatMap(({ links }) => [...links.keys()])), (place) =>
    distinct(({ links }) => links.get(place) ?? ''),
  );
  const link =
    drawn ?? (from !== undefined && distinct(({ links }) => links.get(from) ?? '') > 0.8 ? { from } : undefined);
  const parametersIn = (row: Row): Map<string, string> => {
    const url = link && linkOf(row, link, base);
    return new Map(url ? parametersOf(url) : []);
  };
  const all = [...new Set(answer.flatMap((row) => [...parametersIn(row).keys()]))];
  const parameters = all.filter((name) => moves((row) => parametersIn(row).get(name) ?? ''));
  const telling = all.filter(
    (name) => !parameters.includes(name) && distinct((row) => parametersIn(row).get(name) ?? '') > 1 / answer.length,
  );
  return {
    ...(link && { link: { ...link, parameters: telling } }),
    identity: { link: link !== undefined, fields: key ? [key] : stable },
    volatile: { fields, parameters },
  };
}
