import type { Element } from 'domhandler';
import { best, groupBy } from '../collections.js';
import { childElements, closest, findElement, findElements, parentElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Fields, Json } from './answer.js';
import { leadingLabel } from './html/labels.js';
import { hrefOf, isCell, isHeading, stepOf, textIn } from './html/markup.js';
import { partsOf } from './html/parts.js';
import { type Part, Place } from './html/place.js';
import { isAround } from './html/surroundings.js';
import { linkedData } from './json/linked-data.js';

const LONGEST_LABEL = 40;
const SHORTEST_PARAGRAPH = 40;

/** The fields on a record's own page, without its menus, adverts and related items. */
export function readDetail(page: Page): Fields {
  const main = findElement(page.root, ({ name, attribs }) => name === 'main' || attribs.role === 'main');
  const content = main ?? findElement(page.root, ({ name }) => name === 'body');
  if (!content) return {};
  const leftOut = new Set([...findElements(content, isAround), ...teasersIn(content)]);
  const kept = findElements(content, (element) => !closest(element, (ancestor) => leftOut.has(ancestor)));
  const heading = best(
    kept.filter((element) => isHeading(element) && textIn(element)),
    ({ name }) => -Number(name[1]),
  );
  const { values } = partsOf([content], {
    root: new Place(),
    isLabel: (words) => words.split(' ').length <= 3,
    stems: [],
    leftOut,
  });
  const labelled = [
    ...values.flatMap(labelledValue),
    ...kept.filter(({ name }) => name === 'table').flatMap(tableFacts),
  ];
  const facts = [...groupBy(labelled, ([label]) => label)].map(([label, pairs]): [string, Json] => {
    const distinct = [...new Set(pairs.map(([, value]) => value))];
    return [label, distinct.length > 1 ? distinct : (distinct[0] ?? '')];
  });
  const description = paragraphsAfter(heading, kept)
    .filter((text) => !labelled.some(([, value]) => text.endsWith(value)))
    .join('\n');
  const shown = {
    ...(heading && { title: textIn(heading) }),
    ...(description && { description }),
    ...Object.fromEntries(facts),
  };
  const taken = new Set(Object.keys(shown).map((name) => name.toLowerCase()));
  const stated = Object.entries(linkedData(page)).filter(([name]) => !taken.has(name.toLowerCase()));
  return { ...shown, ...Object.fromEntries(stated) };
}

/** Three or more like siblings that each lead elsewhere: other records, adverts or a menu. */
function teasersIn(content: Element): Element[] {
  const isTeaser = (element: Element): boolean => {
    if (/^(?:tr|dd|p)$/.test(element.name) || findElement(element, ({ name }) => /^(?:h1|dt|table)$/.test(name)))
      return false;
    const [link] = findElements(element, (inner) => hrefOf(inner) !== undefined);
    const [label] = leadingLabel(textIn(element)) ?? [];
    // "Town: Ayr" is a fact, though its value is a link.
    return link !== undefined && (!label || label.includes(textIn(link)));
  };
  const runs = [content, ...findElements(content)].flatMap((parent) => [
    ...groupBy(childElements(parent), stepOf).values(),
  ]);
  return runs
    .filter((run) => run.length >= 3 && !closest(run[0] ?? content, ({ name }) => name === 'dd') && run.every(isTeaser))
    .flat();
}

function labelledValue({ place, value, element }: Part): [string, string][] {
  const name = place.label ?? element.attribs.itemprop;
  return name ? [[name, value]] : [];
}

/** A table of two plain columns, or of one row under its headings. */
function tableFacts(table: Element): [string, string][] {
  if (findElement(table, ({ name }) => name === 'table')) return [];
  const rows = findElements(table, ({ name }) => name === 'tr').map((row) => childElements(row).filter(isCell));
  const [head = [], body = []] = rows;
  const isHeaded = head.length > 1 && head.every(({ name }) => name === 'th');
  const pairs = isHeaded
    ? rows.length === 2
      ? head.map((cell, i) => [cell, body[i]])
      : []
    : rows.filter((row) => row.length === 2);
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
