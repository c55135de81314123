import type { Fields, Json } from '../extract/answer.js';
import type { StoredDocument } from '../store/documents.js';

const LONGEST_TITLE = 200;
const ADDRESS = /^(https?:)?\/\S*$/;

/** A field's value for one cell of a table. */
export function flatText(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'object') return String(value);
  const isList = Array.isArray(value) && value.every((item) => typeof item !== 'object');
  return isList ? value.join('; ') : JSON.stringify(value);
}

/** Values only: a field's name is in every record. */
function leavesOf(value: Json): string[] {
  if (value === null || typeof value === 'boolean') return [];
  return typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [String(value)];
}

const wordsIn = (fields: Fields): string[] => leavesOf(fields).filter((value) => value && !ADDRESS.test(value));

/** A record's first short value in words, or failing that its first with a letter. */
export function recordTitle(fields: Fields): string {
  const short = wordsIn(fields).filter((value) => value.length <= LONGEST_TITLE);
  const inWords = short.find((value) => /^\P{N}*\p{L}{2}\P{N}*(\s|$)/u.test(value));
  return inWords ?? short.find((value) => /\p{L}/u.test(value)) ?? '';
}

export const textOf = (document: StoredDocument): { title: string; text: string } =>
  document.kind === 'page'
    ? { title: document.title, text: document.text }
    : { title: recordTitle(document.fields), text: wordsIn(document.fields).join('\n') };
