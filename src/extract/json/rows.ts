import { findElement, textOf } from '../../page/dom.js';
import { type Page, parsePage } from '../../page/page.js';
import type { Json } from '../answer.js';
import { hrefOf } from '../html/markup.js';
import type { JsonList } from '../layout.js';
import { freeName, isList, isNested, isObject, own } from '../values.js';
import type { Row } from '../view.js';
import { valueAt, valuesIn } from './paths.js';

/** Keys under which search engines, GraphQL and JSON:API put the record proper. */
const WRAPPERS = new Set(['node', '_source', 'attributes', 'fields', 'document', 'properties']);
const ADDRESS = /^(?:https?:\/\/|\/)\S+$/;
const PICTURE = /\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|\?)/i;

export const isMarkup = (text: string): boolean =>
  text.includes('</') && /<([a-z][a-z\d]*)[\s>]/i.test(text) && /<\/[a-z][a-z\d]*>/i.test(text);

/** A piece of markup as a page. Rows need a table around them to be parsed as rows. */
export const fragmentPage = (markup: string, url: string): Page =>
  parsePage(/^\s*<(?:tr|tbody)[\s>]/i.test(markup) ? `<table>${markup}</table>` : markup, url);

/** The members of an array of records, or of an object that holds them by id. */
export const membersOf = (value: Json | undefined): readonly Json[] =>
  isNested(value) ? Object.values(value).filter(isNested) : [];

type Entry = [key: string, value: Json];

/** A record's values under their keys. A nested object is flattened if `isFlat` says so of its key. */
export function entriesOf(member: Json, isFlat: (key: string) => boolean, columns: readonly string[] = []): Entry[] {
  if (isList(member)) return member.map((value, i) => [columns[i] ?? `column ${i + 1}`, value]);
  const flatten = ([key, value]: Entry): Entry[] => {
    if (!isFlat(key) || !(isObject(value) || value === null || value === '')) return [[key, value]];
    return Object.entries(isObject(value) ? value : {}).flatMap(([inner, held]) => flatten([`${key}.${inner}`, held]));
  };
  const unwrap = ([key, value]: Entry): Entry[] =>
    WRAPPERS.has(key) && isObject(value) ? Object.entries(value) : [[key, value]];
  return isObject(member) ? Object.entries(member).flatMap(unwrap).flatMap(flatten) : [];
}

/** Reads the members of a list as rows. */
export function jsonRowReader({ columns, fields: names }: JsonList): (member: Json, url: string) => Row {
  const flat = new Set(
    Object.keys(names ?? {}).flatMap((key) => [...key.matchAll(/\./g)].map(({ index }) => key.slice(0, index))),
  );
  const isFlat = (key: string): boolean => flat.has(key);
  return (member, url) => {
    const fields: Record<string, Json> = {};
    const links = new Map<string, string>();
    for (const [key, value] of entriesOf(member, isFlat, columns)) {
      const name = freeName(own(names, key) ?? key, (taken) => Object.hasOwn(fields, taken));
      fields[name] = value;
      if (typeof value !== 'string') continue;
      if (ADDRESS.test(value) && !PICTURE.test(value)) links.set(name, value);
      else if (isMarkup(value)) {
        const fragment = fragmentPage(value, url).root;
        const link = findElement(fragment, (element) => hrefOf(element, false) !== undefined);
        if (link?.attribs.href) links.set(name, link.attribs.href);
        fields[name] = textOf(fragment);
      }
    }
    return { fields, links };
  };
}

/** The names of what a reply may hold beside its records. */
export const BESIDE_RECORDS =
  /facet|aggregation|bucket|filter|suggest|option|column|menu|breadcrumb|error|trending|recommend|^links$|^ads$/i;

/** The records at `path`. A list of one may come as a lone object, there or elsewhere, which `isRecord` tells. */
export function recordsAt(root: Json, path: readonly string[], isRecord: (member: Json) => boolean): readonly Json[] {
  const list = valueAt(root, path);
  if (isObject(list) && isRecord(list)) return [list];
  const members = membersOf(list);
  if (members.length > 0) return members;
  const isAside = (key: string): boolean => BESIDE_RECORDS.test(key) || /^\d+$/.test(key);
  const lone = valuesIn(root).find(
    (found) => isObject(found.value) && !found.path.some(isAside) && isRecord(found.value),
  );
  return lone ? [lone.value] : [];
}
