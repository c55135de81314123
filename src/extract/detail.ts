import type { Element } from 'domhandler';
import { best, groupBy } from '../collections.js';
import { webUrl } from '../page/canonical.js';
import { childElements, closest, contains, findElement, findElements, isMain, parentElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Fields, Json } from './answer.js';
import { FILES, isFileLink } from './files.js';
import { leadingLabel } from './html/labels.js';
import { ancestorsOf, elementsOf, hrefOf, isCell, isHeading, stepOf, textIn } from './html/markup.js';
import { partsOf } from './html/parts.js';
import { type ItemPart, Place } from './html/place.js';
import { isAround } from './html/surroundings.js';
import { cellsByRow } from './html/table.js';
import { linkedData } from './json/linked-data.js';
import { type SubTable, subTable } from './sub-tables.js';
import { freeName } from './values.js';

const LONGEST_LABEL = 40;
const SHORTEST_PARAGRAPH = 40;

const isLabel = (words: string): boolean => words.split(' ').length <= 3;

/** The fields on a record's own page. Without `version`, they are those of release 0.1: no tables and no files. */
export function readDetail(page: Page, version?: number): Fields {
  const content = findElement(page.root, isMain) ?? findElement(page.root, ({ name }) => name === 'body');
  if (!content) return {};
  // Menus, adverts and related items are not the record's.
  const leftOut = new Set([...findElements(content, isAround), ...teasersIn(content)]);
  const all = findElements(content, (element) => !closest(element, (outer) => leftOut.has(outer)));
  const headings = all.filter((element) => isHeading(element) && textIn(element));
  const heading = best(headings, ({ name }) => -Number(name[1]));
  const partsBeside = (tables: readonly SubTable[]): ItemPart[] => {
    const inTables = tables.flatMap(({ element, namedBy }) => [element, namedBy ?? element]);
    return partsOf([content], { root: new Place(), isLabel, stems: [], leftOut: new Set([...leftOut, ...inTables]) })
      .values;
  };
  const found = version ? all.flatMap((element) => subTable(element, heading) ?? []) : [];
  // A page with no other facts has them in its one row.
  const hasFacts = (): boolean =>
    partsBeside(found).some(({ place }) => place.label) ||
    all.some((other) => tableFacts(other).length > 0 && !found.some(({ element }) => element === other));
  const tables = found.filter(({ name, rows }) => name !== undefined || rows.length !== 1 || hasFacts());
  const kept = all.filter((element) => !tables.some((table) => contains(table.element, element)));
  const labelled = [...partsBeside(tables).flatMap(labelledValue), ...kept.flatMap(tableFacts)];
  const facts = [...groupBy(labelled, ([label]) => label)].map(([label, pairs]): [string, Json] => {
    const distinct = [...new Set(pairs.map(([, value]) => value))];
    return [label, distinct.length > 1 ? distinct : (distinct[0] ?? '')];
  });
  const description = paragraphsAfter(heading, kept)
    .filter((text) => !labelled.some(([, value]) => text.endsWith(value)))
    .join('\n');
  const shown: Record<string, Json> = {
    ...(heading && { title: textIn(heading) }),
    ...(description && { description }),
    ...Object.fromEntries(facts),
  };
  const add = (name: string, value: Json[]): void => {
    if (value.length > 0) shown[freeName(name, (other) => other in shown)] = value;
  };
  // Without a caption, the first heading keeps a table's name the same on pages that lack another table.
  for (const { name, rows, columns } of tables) add(name ?? `${columns[0] ?? ''} list`, [...rows]);
  if (version) add(FILES, filesIn(content, page));
  const taken = new Set(Object.keys(shown).map((name) => name.toLowerCase()));
  const stated = Object.entries(linkedData(page)).filter(([name]) => !taken.has(name.toLowerCase()));
  return { ...shown, ...Object.fromEntries(stated) };
}

function filesIn(content: Element, { base }: Page): string[] {
  const files = findElements(content).flatMap((link) => {
    const href = hrefOf(link);
    return (href && isFileLink(link, href) && !ancestorsOf(link).some(isAround) && webUrl(href, base)?.href) || [];
  });
  return [...new Set(files)];
}

/** Three or more like siblings that each lead elsewhere: other records, adverts or a menu. */
function teasersIn(content: Element): Element[] {
  const isTeaser = (element: Element): boolean => {
    if (/^(?:tr|dd|p)$/.test(element.name) || findElement(element, ({ name }) => /^(?:h1|dt|table)$/.test(name)))
      return false;
    const link = findElement(element, (inner) => hrefOf(inner) !== undefined);
    const [label] = leadingLabel(textIn(element)) ?? [];
    // "Town: Ayr" is a fact, though its value is a link.
    return link !== undefined && (!label || label.includes(textIn(link)));
  };
  const runs = elementsOf([content]).flatMap((parent) => [...groupBy(childElements(parent), stepOf).values()]);
  const isInFact = (element = content): boolean => closest(element, ({ name }) => name === 'dd') !== undefined;
  return runs.filter((run) => run.length >= 3 && !isInFact(run[0]) && run.every(isTeaser)).flat();
}

function labelledValue({ place, value, element }: ItemPart): [string, string][] {
  const name = place.label ?? element.attribs.itemprop;
  return name ? [[name, value]] : [];
}

/** A table of two plain columns, or of one row under its headings. */
function tableFacts(table: Element): [string, string][] {
  const rows = cellsByRow(table).map((row) => row.filter(isCell));
  const [head = [], body = []] = rows;
  const isHeaded = head.length > 1 && head.every(({ name }) => name === 'th');
  if (isHeaded && rows.length !== 2) return [];
  const pairs = isHeaded ? head.map((cell, i) => [cell, body[i]]) : rows.filter((row) => row.length === 2);
  return pairs.flatMap(([label, value]): [string, string][] => {
    const [name, text] = [label && textIn(label).replace(/\s*[:：]$/, ''), value && textIn(value)];
    return pairs.length > 1 && name && text && name.length <= LONGEST_LABEL && /^\D/.test(name) ? [[name, text]] : [];
  });
}

function paragraphsAfter(heading: Element | undefined, kept: readonly Element[]): string[] {
  const following = heading ? kept.slice(kept.indexOf(heading)) : kept;
  const paragraphs = following.filter((element) => element.name === 'p' && parentElement(element)?.name !== 'dd');
  return paragraphs.map(textIn).filter((text, i) => text.length >= SHORTEST_PARAGRAPH || (i === 0 && text !== ''));
}
