import type { Fields, Json } from './answer.js';

const CURRENCY =
  /\p{Sc}|\b(?:USD|EUR|GBP|CHF|CAD|AUD|INR|RUB|PLN|SEK|NOK|DKK|CZK|CNY|JPY|BRL|Rs|kr|Ft|lei)\b|zł|Kč|руб|грн|元|円/u;
const AMOUNT = /^\D{0,6}\d[\d\s.,'’-]*\D{0,6}$/;
const DATE =
  /^(?:\d{4}[-/.年]\s?\d\d?[-/.月]\s?\d\d?日?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d\d?\.?[ -](?:de )?\p{L}{3,10}\.?,?[ -](?:de )?\d{4}|\p{L}{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})(?:[T ,].{0,22})?$/u;

/** What a value is, where its form tells. */
export function kindOf(text: string): 'price' | 'date' | 'number' | 'email' | undefined {
  if (text.length > 50) return undefined;
  if (DATE.test(text)) return 'date';
  if (CURRENCY.test(text) && AMOUNT.test(text)) return 'price';
  if (/^[-+]?\d[\d\s.,]*$/.test(text)) return 'number';
  return /^[^\s@]+@[^\s@]+\.\w+$/.test(text) ? 'email' : undefined;
}

export const isList = (value: Json | undefined): value is readonly Json[] => Array.isArray(value);

export const isObject = (value: Json | undefined): value is Readonly<Record<string, Json>> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A field's value as text, equal for equal values; '' if there is none. */
export function printOf(fields: Fields, name: string): string {
  // Names come from the site, and so may be those of an object's inherited members.
  const value = Object.hasOwn(fields, name) ? fields[name] : undefined;
  return typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
}

/** `name`, or `name 2` and so on where that is taken. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let n = 2; free === '__proto__' || isTaken(free); n++) free = `${name} ${n}`;
  return free;
}
