import { findElement, textOf } from '../../page/dom.js';
import { type Page, parsePage } from '../../page/page.js';
import type { Json } from '../answer.js';
import { hrefOf } from '../html/markup.js';
import type { JsonList } from '../layout.js';
import { freeName, isList, isObject } from '../values.js';
import type { Row } from '../view.js';
import { valueAt } from './paths.js';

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
  (isList(value) ? value : isObject(value) ? Object.values(value) : []).filter(
    (member) => typeof member === 'object' && member !== null,
  );

function entriesOf(member: Json, columns: readonly string[] = []): [string, Json][] {
  if (isList(member)) return member.map((value, i) => [columns[i] ?? `column ${i + 1}`, value]);
  if (!isObject(member)) return [];
  return Object.entries(member).flatMap(([key, value]): [string, Json][] =>
    WRAPPERS.has(key) && isObject(value) ? Object.entries(value) : [[key, value]],
  );
}

export function jsonRows(root: Json, { path, columns }: JsonList, url: string): Row[] {
  return membersOf(valueAt(root, path)).map((member) => {
    const fields: Record<string, Json> = {};
    const links = new Map<string, string>();
    for (const [key, value] of entriesOf(member, columns)) {
      const name = freeName(key, (taken) => Object.hasOwn(fields, taken));
      fields[name] = value;
      if (typeof value !== 'string') continue;
      if (ADDRESS.test(value) && !PICTURE.test(value)) links.set(name, value);
      else if (isMarkup(value)) {
        const fragment = fragmentPage(value, url).root;
        const link = findElement(fragment, (element) => hrefOf(element) !== undefined);
        if (link?.attribs.href) links.set(name, link.attribs.href);
        fields[name] = textOf(fragment);
      }
    }
    return { fields, links };
  });
}
