/** Control characters, the marks that reorder text on screen, and the two that XML forbids. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;
const LISTED = 3;

/** One line that a terminal shows as it is, whatever a site put into it. */
export const printable = (text: string): string => text.replace(UNPRINTABLE, ' ');

/** JSON leaves some control characters unescaped, and a terminal would obey them. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value).replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** 1,234. `toLocaleString` would cost more to load than the whole command line. */
export const figure = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${figure(count)} ${count === 1 ? one : many}`;

export const capitalised = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());

export type SummaryRow = readonly [heading: string, text: string];

/** Rows under their headings, as in a run's closing summary. */
export const table = (rows: readonly SummaryRow[]): string =>
  rows.map(([heading, text]) => `${heading.padEnd(10)} ${printable(text)}`).join('\n');

type Text = string | false | 0 | null | undefined;

/** The rows that have something to say. */
export const present = (rows: readonly (readonly [string, Text])[]): SummaryRow[] =>
  rows.flatMap(([heading, text]): SummaryRow[] => (text ? [[heading, text]] : []));

export const joined = (parts: readonly Text[], separator: string): string => parts.filter(Boolean).join(separator);

/** The first few, and how many more there are. */
export const some = (items: readonly string[], separator = '; '): string =>
  items.slice(0, LISTED).join(separator) + (items.length > LISTED ? ` and ${figure(items.length - LISTED)} more` : '');

/** 1 added, 0 changed, 2 removed */
export const changesText = (counts: Readonly<Record<string, number>>): string =>
  Object.entries(counts)
    .map(([change, count]) => `${figure(count)} ${change}`)
    .join(', ');

/** At most `length` UTF-16 units, and never half a character. */
export const shortened = (text: string, length = 240): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

/** A field's value, cut short for a glance. */
export const valueText = (value: unknown): string =>
  shortened(typeof value === 'string' ? value : JSON.stringify(value ?? null), 60);

export const fieldsText = (fields: object): string =>
  Object.entries(fields)
    .map(([name, value]) => `${name}: ${valueText(value)}`)
    .join(' · ');
