/** Control characters, and the marks that reorder text on screen. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** One line that a terminal shows as it is, whatever a site put into it. */
export const printable = (text: string): string => text.replace(UNPRINTABLE, ' ');

/** JSON leaves some control characters unescaped, and a terminal would obey them. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value).replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** 1,234. `toLocaleString` would cost more to load than the whole command line. */
export const figure = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${figure(count)} ${count === 1 ? one : many}`;

export type Row = readonly [heading: string, text: string];

/** Rows under their headings, as in a run's closing summary. */
export const table = (rows: readonly Row[]): string =>
  rows.map(([heading, text]) => `${heading.padEnd(10)} ${printable(text)}`).join('\n');

const VALUE_WIDTH = 60;

/** A field's value, cut short for a glance. */
export function valueText(value: unknown): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value ?? null);
  return text.length > VALUE_WIDTH ? `${text.slice(0, VALUE_WIDTH - 1)}…` : text;
}

export const fieldsText = (fields: object): string =>
  Object.entries(fields)
    .map(([name, value]) => `${name}: ${valueText(value)}`)
    .join(' · ');
