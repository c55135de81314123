import type { Element } from 'domhandler';
import { best, median, share, tally } from '../../collections.js';
import { actionAt } from '../../forms/links.js';
import { findElement, findElements } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { plainNumbers } from '../../text/numbers.js';
import { runsOf } from '../../text/words.js';
import type { Json } from '../answer.js';
import { hrefOf, textIn } from '../html/markup.js';
import { columnsOf, headingRow, headingsIn, isHeadingCell, isRow, rowsAbove } from '../html/table.js';
import { asAddressPart, webAddress } from '../identity/address.js';
import { distinctness, fieldNames, tellingFields } from '../identity/samples.js';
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
  const addresses = findElements(drawn.root).flatMap((element) => {
    const href = hrefOf(element);
    return (href && webAddress(href, drawn.base)) || [];
  });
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
    if (distinctness(rows, ({ fields }) => printOf(fields, from)) < 0.9) return [];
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
  const valuesAt = (key: string): Json[] =>
    sample.map(
      (member) => own(Object.fromEntries(entriesOf(member, (outer) => key.startsWith(`${outer}.`))), key) ?? null,
    );
  // An object that has other keys in each record is a table of its own.
  const isFlat = (key: string): boolean => {
    const sizes = valuesAt(key)
      .filter(isObject)
      .map((object) => Object.keys(object));
    return (
      key.split('.').length < 4 &&
      sizes.length > 0 &&
      new Set(sizes.flat()).size <= 2 * median(sizes.map(({ length }) => length))
    );
  };
  const flat = new Map<string, boolean>();
  const keys = new Set(
    sample.flatMap((member) =>
      entriesOf(member, (key) => flat.get(key) ?? Boolean(flat.set(key, isFlat(key)).get(key))).map(([key]) => key),
    ),
  );
  const list: JsonList = {
    kind: 'json',
    version: 2,
    path,
    fields: Object.fromEntries([...keys].map((key) => [key, key])),
  };
  const rowOf = jsonRowReader(list);
  const headings = drawn
    ? drawnHeadings(
        sample.map((member) => rowOf(member, url)),
        drawn,
      )
    : new Map<string, string>();
  const named = [...keys].map((key): [string, string] => {
    const heading = headings.get(key);
    return [key, heading && !keys.has(heading) ? heading : key];
  });
  return { ...list, fields: Object.fromEntries(named) };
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
  const pairs = rows.flatMap(({ fields }) => {
    const found = lines.map(({ line, cells }) => {
      const fills = (cell: ReadonlySet<string>, value: string): boolean =>
        shows(cell, value) && cell.size <= tokensOf(value).length + 1;
      return {
        line,
        hits: cells.flatMap((cell, column) =>
          names.filter((name) => fills(cell, printOf(fields, name))).map((name) => `${column} ${name}`),
        ),
      };
    });
    return (
      best(
        found.filter(({ hits }) => hits.length > 1),
        ({ hits }) => hits.length,
      ) ?? []
    );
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
  const rows = all
    .slice(0, SAMPLED)
    .filter(({ fields }) =>
      telling.some((name) => /\p{L}/u.test(printOf(fields, name)) && isShown(printOf(fields, name))),
    );
  return Object.entries(names).flatMap(([key, name]) => {
    const filled = rows
      .map(({ fields }) => own(fields, name) ?? '')
      .filter((value) => value === true || value === false || leavesOf(value).some(Boolean));
    return name === key &&
      !LOCATES.test(key) &&
      filled.length > 0 &&
      share(filled, (value) => leavesOf(value).some(isShown)) < 0.5
      ? name
      : [];
  });
}
