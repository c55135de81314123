import type { Element } from 'domhandler';
import { best, median, share, tally } from '../../collections.js';
import { actionAt } from '../../forms/links.js';
import { webAddress } from '../../page/canonical.js';
import { findElement, findElements } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { plainNumbers } from '../../text/numbers.js';
import { runsOf } from '../../text/words.js';
import type { Json } from '../answer.js';
import { hrefsIn, textIn } from '../html/markup.js';
import { columnsOf, headingRow, headingsIn, isHeadingCell, isRow, rowsAbove } from '../html/table.js';
import { asAddressPart } from '../identity/address.js';
import { distinctness, field, fieldNames, tellingFields } from '../identity/samples.js';
import type { JsonList, LinkRule } from '../layout.js';
import { isObject, own, printOf } from '../values.js';
import type { Row } from '../view.js';
import { shownText } from './choose.js';
import { leavesOf } from './paths.js';
import { entriesOf, jsonRowReader } from './rows.js';

const SAMPLED = 30;
/** A scrolling grid wraps its rows in several panes, and keeps its headings outside them. */
const GRID_LEVELS = 9;

/** How the page makes a record's address from one of its fields. */
export function drawnLink(all: readonly Row[], drawn: Page): LinkRule | undefined {
  const rows = all.slice(0, SAMPLED);
  const addresses = hrefsIn(drawn.root).flatMap((href) => webAddress(href, drawn.base) ?? []);
  const rule = linkTemplate(rows, () => addresses);
  if (!rule) return undefined;
  const linked = addresses.filter((url) =>
    rows.some(({ fields }) => templatesOf(url, printOf(fields, rule.from)).includes(rule.template)),
  );
  const action = actionAt(drawn, linked.map(String));
  return { ...rule, ...(action && { action }) };
}

/** The field that stands in the rows' addresses, and the address with `{}` in its place. */
export function linkTemplate(rows: readonly Row[], addressesOf: (row: Row) => readonly URL[]): LinkRule['fromField'] {
  const rules = fieldNames(rows).flatMap((from) => {
    if (distinctness(rows, field(from)) < 0.9) return [];
    const templates = rows.flatMap((row) => [
      ...new Set(addressesOf(row).flatMap((url) => templatesOf(url, printOf(row.fields, from)))),
    ]);
    // Without its other parameters a template fits more links, so at a tie the fuller one wins.
    const [template, count = 0] = best(tally(templates), ([form, times]) => times + form.length / 1e4) ?? [];
    return template && count >= Math.min(rows.length * 0.6, 5) ? [{ from, template, count }] : [];
  });
  const rule = best(rules, ({ count }) => count);
  return rule && { from: rule.from, template: rule.template };
}

/** `url` with `{}` where `value` stands as a whole part of it: once as it is, once without other parameters. */
function templatesOf(url: URL, value: string): string[] {
  const rest = url.href.slice(url.origin.length);
  const part = asAddressPart(value);
  const at = part ? rest.lastIndexOf(part) : -1;
  if (at < 0 || /[a-z\d]/i.test(rest.charAt(at + part.length)) || (/\d/.test(rest.charAt(at - 1)) && /^\d/.test(part)))
    return [];
  const full = `${url.origin}${rest.slice(0, at)}{}${rest.slice(at + part.length)}`;
  const [path = '', query = ''] = full.split('?');
  const own = query.split('&').find((parameter) => parameter.includes('{}'));
  return [full, own ? `${path}?${own}` : path];
}

/** A list that flattens the nested objects of `members`, and names their values by the table that the page draws. */
export function learnJsonList(path: string[], members: readonly Json[], url: string, drawn?: Page): JsonList {
  const sample = members.slice(0, SAMPLED);
  const flat = new Map<string, boolean>();
  const isFlat = (key: string): boolean => {
    if (!flat.has(key)) flat.set(key, key.split('.').length < 4 && haveSameKeys(sample, key));
    return flat.get(key) === true;
  };
  const keys = new Set(sample.flatMap((member) => entriesOf(member, isFlat).map(([key]) => key)));
  const fields = Object.fromEntries([...keys].map((key) => [key, key]));
  const list: JsonList = { kind: 'json', version: 2, path, fields };
  const rowOf = jsonRowReader(list);
  const rows = sample.map((member) => rowOf(member, url));
  for (const [key, heading] of drawn ? drawnHeadings(rows, drawn) : [])
    if (keys.has(key) && !keys.has(heading)) fields[key] = heading;
  return list;
}

/** Whether `members` have like objects under `key`. One that has other keys in each record is a table of its own. */
function haveSameKeys(members: readonly Json[], key: string): boolean {
  const isOuter = (outer: string): boolean => key.startsWith(`${outer}.`);
  const objects = members.map((member) => new Map(entriesOf(member, isOuter)).get(key)).filter(isObject);
  const keys = objects.map((object) => Object.keys(object));
  return keys.length > 0 && new Set(keys.flat()).size <= 2 * median(keys.map(({ length }) => length));
}

/** The words and numbers of a text, such that 1234.5 and "$1,234.50" have the same. */
const tokensOf = (text: string): string[] =>
  runsOf(
    plainNumbers(text.replace(/(?<=\d)[.,]\d+|(?<=-\d\d)T.*/g, (tail) => (/^[.,]\d{3}$/.test(tail) ? tail : ''))),
  ).map((run) => run.replace(/^0+(?=\d)/, ''));

/** Whether `text` shows `value`, perhaps cut short or in the page's own format. A date needs its year and its day. */
function shows(text: ReadonlySet<string>, value: string): boolean {
  const tokens = tokensOf(value);
  const wanted = /^\d{4}-\d\d-\d\d/.test(value) ? tokens.filter((_, i) => i !== 1) : tokens;
  return wanted.length > 0 && wanted.slice(0, 3).every((token) => text.has(token));
}

/** Field → the heading of the column that draws it and nothing else. */
function drawnHeadings(rows: readonly Row[], drawn: Page): Map<string, string> {
  const lines = findElements(drawn.root, isRow)
    .slice(0, SAMPLED * 4)
    .map((line) => ({ line, cells: columnsOf(line).map((cell) => new Set(tokensOf(textIn(cell)))) }));
  const names = fieldNames(rows);
  const fills = (cell: ReadonlySet<string>, value: string): boolean =>
    shows(cell, value) && cell.size <= tokensOf(value).length + 1;
  // Each row with the line that draws most of its fields, and "column field" for each of those.
  const pairs = rows.flatMap(({ fields }) => {
    const hitsIn = (cell: ReadonlySet<string>, column: number): string[] =>
      names.filter((name) => fills(cell, printOf(fields, name))).map((name) => `${column} ${name}`);
    const found = lines.map(({ line, cells }) => ({ line, hits: cells.flatMap(hitsIn) }));
    const likeliest = best(found, ({ hits }) => hits.length);
    return likeliest && likeliest.hits.length > 1 ? likeliest : [];
  });
  const first = pairs[0]?.line;
  const isHeaded = (row: Element): boolean => findElement(row, isHeadingCell) !== undefined;
  const top = first && (headingRow(first) ?? rowsAbove(first, GRID_LEVELS).find(isHeaded));
  const free = top ? headingsIn(top) : [];
  const headings = new Map<string, string>();
  for (const [hit, times] of [...tally(pairs.flatMap(({ hits }) => hits))].sort((a, b) => b[1] - a[1])) {
    const [column, name] = [parseInt(hit), hit.slice(hit.indexOf(' ') + 1)];
    const heading = free[column];
    if (!heading || headings.has(name) || times < pairs.length / 2) continue;
    headings.set(name, heading);
    free[column] = '';
  }
  return headings;
}

const LOCATES =
  /^(?:_?id|u?uid|guid|key|url|href|link)$|(?:^|[._])(?:lat|latitude|lon|lng|longitude|x|y)$|coord|geo|location|address|street|city|zip|post_?code|postal/i;

/** The fields that the page never shows, but for those that locate a record. */
export function undrawnFields(all: readonly Row[], { fields: names = {} }: JsonList, drawn: Page): string[] {
  const sources = findElements(drawn.root)
    .flatMap(({ attribs }) => attribs.src ?? attribs.href ?? [])
    .join(' ');
  const text = new Set(tokensOf(shownText(drawn)));
  const isShown = (value: string): boolean => shows(text, value) || (value.includes('/') && sources.includes(value));
  // A virtual list draws only its first rows.
  const telling = tellingFields(all, fieldNames(all));
  const isDrawn = (value: string): boolean => /\p{L}/u.test(value) && isShown(value);
  const rows = all.slice(0, SAMPLED).filter(({ fields }) => telling.some((name) => isDrawn(printOf(fields, name))));
  return Object.keys(names).filter((key) => {
    if (names[key] !== key || LOCATES.test(key)) return false;
    const filled = rows
      .map(({ fields }) => own(fields, key))
      .filter((value) => typeof value === 'boolean' || leavesOf(value).some(Boolean));
    return filled.length > 0 && share(filled, (value) => leavesOf(value).some(isShown)) < 0.5;
  });
}
