import { actionAt } from '../../forms/links.js';
import { childElements, findElements, textOf } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { hrefOf } from '../html/markup.js';
import { headingRow } from '../html/table.js';
import { asAddressPart, webAddress } from '../identity/address.js';
import { distinctness, fieldNames } from '../identity/samples.js';
import type { LinkRule } from '../layout.js';
import { best, tally } from '../../collections.js';
import { printOf } from '../values.js';
import type { Row } from '../view.js';

const SAMPLED = 30;

/** How the page makes a record's address from one of its fields. */
export function drawnLink(all: readonly Row[], drawn: Page): LinkRule | undefined {
  const rows = all.slice(0, SAMPLED);
  const addresses = findElements(drawn.root).flatMap((element) => {
    const href = hrefOf(element);
    return (href && webAddress(href, drawn.base)) || [];
  });
  const rules = fieldNames(rows).flatMap((from) => {
    if (distinctness(rows, ({ fields }) => printOf(fields, from)) < 0.9) return [];
    const templates = rows.flatMap(({ fields }) => [
      ...new Set(addresses.flatMap((url) => templatesOf(url, printOf(fields, from)))),
    ]);
    // Without its other parameters a template fits more links, so at a tie the fuller one wins.
    const [template, count = 0] = best(tally(templates), ([form, times]) => times + form.length / 1e4) ?? [];
    return template && count >= Math.min(rows.length * 0.6, 5) ? [{ from, template, count }] : [];
  });
  const rule = best(rules, ({ count }) => count);
  if (!rule) return undefined;
  const own = addresses.filter((url) =>
    rows.some(({ fields }) => templatesOf(url, printOf(fields, rule.from)).includes(rule.template)),
  );
  const action = actionAt(drawn, own.map(String));
  return { from: rule.from, template: rule.template, ...(action && { action }) };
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

/** Names for the values of rows that are arrays: the headings of the columns that the page draws them in. */
export function drawnColumns(rows: readonly Row[], drawn: Page): string[] | undefined {
  const valuesOf = ({ fields }: Row): string[] => Object.keys(fields).map((name) => printOf(fields, name));
  const lines = findElements(drawn.root, ({ name }) => name === 'tr').map((line) => ({
    line,
    cells: childElements(line).map(textOf),
  }));
  const pairs = rows.slice(0, SAMPLED).flatMap((row) => {
    const values = valuesOf(row);
    const shown = best(lines, ({ cells }) => values.filter((value) => value && cells.includes(value)).length);
    return shown && values.some((value) => value && shown.cells.includes(value)) ? [{ values, ...shown }] : [];
  });
  const [first] = pairs;
  const heading = first && headingRow(first.line);
  if (!heading) return undefined;
  const headings = childElements(heading).map(textOf);
  return first.values.map((_, i) => {
    const columns = pairs.flatMap(({ values, cells }) =>
      cells.flatMap((cell, column) => (cell && cell === values[i] ? [column] : [])),
    );
    const [column] = best(tally(columns), ([, times]) => times) ?? [headings.length === first.values.length ? i : -1];
    return headings[column] || `column ${i + 1}`;
  });
}
