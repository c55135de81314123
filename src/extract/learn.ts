import type { Element } from 'domhandler';
import { frequent, groupBy, tally } from '../collections.js';
import { UsageError } from '../errors.js';
import { handlerOf, readingLinks } from '../forms/links.js';
import type { Query } from '../forms/model.js';
import { childElements, textOf } from '../page/dom.js';
import { readLinks } from '../page/links.js';
import type { Page } from '../page/page.js';
import type { Candidate, Decision } from '../recipe/decision.js';
import { isFileLink, LINKS } from './files.js';
import { type RegionDecision, chooseRegion } from './html/choose.js';
import { learnList } from './html/learn-list.js';
import { ListReader } from './html/list.js';
import { elementsOf, hasWords, isCell, stepOf } from './html/markup.js';
import { matcherOf } from './html/matcher.js';
import { likeness } from './html/measure.js';
import type { Region } from './html/regions.js';
import { linkOf } from './identity/address.js';
import { learnIdentity } from './identity/learn-identity.js';
import { pairRows } from './identity/samples.js';
import { markupPaths, rankArrays } from './json/choose.js';
import { drawnLink, learnJsonList, linkTemplate, undrawnFields } from './json/drawn.js';
import type { HtmlList, Layout, RecordList } from './layout.js';
import { markupOf, rowReader } from './rows.js';
import { linesAround } from './status/lines.js';
import { idleNotices } from './status/status.js';
import { TUNING } from './tuning.js';
import { printOf } from './values.js';
import { baseOf, languageOf, type Listing, type Row, type SampleView, urlOf, type View } from './view.js';

export interface Evidence {
  answer: SampleView;
  /** The same query asked again: adverts and volatile parts differ. */
  repeat?: View;
  /** Views that are not this answer: the untouched form page, other queries' answers. */
  others: readonly View[];
  /** For JSON, the page as the browser drew it. The records must be visible there. */
  drawn?: Page;
  /** The user's own selector for the records. For JSON, the keys that lead to them, joined by dots. */
  selector?: string;
  /** The user's own fields, as the layout's `custom`. */
  fields?: Readonly<Record<string, string>>;
}

/** How many records `view` seems to list. */
export function looksLikeResults(view: View, others: readonly View[], drawn?: Page, query: Query = {}): number {
  const list = findLists({ answer: { view, query }, others, drawn }).chosen;
  return list ? rowReader({ list })(view, {}).rows.length : 0;
}

/** Undefined if the answer has no records. Throws if it has some, and a selector of the user's matches nothing. */
export function learnLayout(evidence: Evidence): Layout | undefined {
  const { answer, repeat, drawn, selector, fields } = evidence;
  const { view, query } = answer;
  const list = findLists(evidence).chosen;
  if (!list && selector) {
    const { chosen, candidates } = listDecision({ ...evidence, selector: undefined });
    const nearest = candidates.map(({ value, why }) => `${value} (${why[0] ?? ''})`);
    if (chosen) throw noMatch(`--records "${selector}"`, nearest);
  }
  if (!list) return undefined;
  const read = rowReader({ list, custom: fields });
  const listing = read(view, query);
  if (listing.rows.length === 0) return undefined;
  if (fields) requireFields(answer, list, fields);

  const others = evidence.others.map((other) => rowReader({ list: structuredClone(list) })(other, {}).rows);
  const prints = listing.rows.map((row) => JSON.stringify(row.fields));
  const listings = [...tally(prints).values()].every((count) => count % 2 === 0) ? 2 : 1;
  const rows = listing.rows.filter((_, i) => listings === 1 || prints.indexOf(prints[i] ?? '') === i);
  const pairs = repeat
    ? pairRows(rows, read(repeat, query).rows, TUNING.sameRecord.inRepeat)
    : pairRows(rows, others.flat(), TUNING.sameRecord.inOther);
  const page = drawn ?? listing.markup?.page;
  const language = page ? languageOf(page) : '';
  const samples = { rows, query, url: urlOf(view), base: baseOf(view), language, others, pairs };
  const linkAsDrawn = drawn && list.kind === 'json' ? drawnLink(rows, drawn) : undefined;
  const { link, identity, volatile } = learnIdentity(samples, list, linkAsDrawn);
  const addressOf = (row: Row): URL[] => [link && linkOf(row, link, samples.base)].filter((url) => url !== undefined);
  const fromField = list.kind === 'html' && link && linkTemplate(rows, addressOf);
  const kept = [identity.fields.length === 1 && identity.fields[0], link?.from];
  const hidden =
    drawn && list.kind === 'json' ? undrawnFields(rows, list, drawn).filter((name) => !kept.includes(name)) : [];
  const links = furtherLinks(listing, rows.flatMap(addressOf));
  if (list.kind === 'html') hidden.push(...actionFields(rows, list));
  if (links.length > 0) for (const names of [hidden, volatile.fields]) names.push(LINKS);
  return {
    list: links.length > 0 && list.kind === 'html' ? { ...list, links } : list,
    ...(link && { link: { ...link, ...(fromField && { fromField }) } }),
    identity: { ...identity, listings },
    volatile,
    totals: [],
    idle: listing.markup ? idleNotices(linesAround(listing.markup.page.root, listing.markup.items), query) : [],
    ...(hidden.length > 0 && { hidden }),
    ...(language && { language }),
    ...(fields && Object.keys(fields).length > 0 && { custom: { ...fields } }),
  };
}

/** Throws if one of the user's own fields is in none of an answer's records. */
export function requireFields(
  { view, query }: SampleView,
  list: RecordList,
  fields: NonNullable<Evidence['fields']>,
): void {
  const listing = rowReader({ list: structuredClone(list), custom: fields })(view, query);
  for (const [name, choice] of Object.entries(fields))
    if (listing.rows.every(({ custom }) => custom?.[name] === null))
      throw noMatch(`--field ${name}="${choice}"`, fieldChoices(listing, list, choice));
}

/** What `--records` takes for a JSON reply. */
const keysOf = (path: readonly string[]): string => path.join('.') || '.';

/** The lists of an answer, each as the selector that `--records` takes. */
export function listDecision(evidence: Evidence): Decision<string> {
  const lists = findLists(evidence);
  const selectorOf = (list: RecordList): string => (list.kind === 'json' ? keysOf(list.path) : list.selector);
  const chosen = lists.chosen && selectorOf(lists.chosen);
  const all = lists.candidates.slice(0, TUNING.shownLists).map((one) => ({ ...one, value: selectorOf(one.value()) }));
  // A lone record, or the user's own list, was not ranked.
  if (chosen !== undefined && !all.some(({ value }) => value === chosen))
    all.unshift({
      value: chosen,
      score: all[0]?.score ?? 0,
      why: [evidence.selector ? 'it was given' : 'a lone record'],
    });
  return { chosen, candidates: all.filter((one, i) => all.findIndex(({ value }) => value === one.value) === i) };
}

interface Lists {
  readonly chosen?: RecordList;
  /** Describing a list takes time, so it waits until it is asked for. */
  readonly candidates: readonly Candidate<() => RecordList>[];
}

function findLists(evidence: Evidence): Lists {
  const { answer, repeat, drawn, selector } = evidence;
  const { view } = answer;
  if (view.kind === 'html') return listsInMarkup(evidence);
  const arrays = rankArrays(view, repeat, drawn);
  const candidates = arrays.map(({ path, members, score, why }) => ({
    value: () => learnJsonList(path, members, view.url, drawn),
    score,
    why: [`${members.length} records`, ...why],
  }));
  const array = candidates[arrays.findIndex(({ path }) => keysOf(path) === selector)] ?? candidates[0];
  if (array) return { chosen: array.value(), candidates };
  const inMarkup = markupPaths(view, drawn).map((path) => listsInMarkup(evidence, path));
  return inMarkup.find(({ chosen }) => chosen) ?? { candidates };
}

function listsInMarkup({ answer: { view, query }, repeat, others, selector }: Evidence, within?: string[]): Lists {
  const page = markupOf(view, within);
  if (!page) return { candidates: [] };
  const choice = chooseRegion(page, {
    query,
    others: others.flatMap((other) => (other.kind === view.kind && markupOf(other, within)) || []),
    repeat: repeat && markupOf(repeat, within),
  });
  const describe = (region: Region, chosen?: string): HtmlList => {
    const list = { ...learnList(page, region, query, chosen), ...(within && { within }) };
    const { further, ...alone } = list;
    if (!further) return list;
    const itemsOf = (one: HtmlList) => new ListReader(structuredClone(one)).read(page, query).markup.items;
    const inFirst = new Set(itemsOf(alone).map(([start]) => start));
    return choice.admits(itemsOf(list).filter(([start]) => !inFirst.has(start))) ? list : alone;
  };
  const candidates = choice.candidates.map(({ value, score, why }) => ({ value: () => describe(value), score, why }));
  const region = selector ? selectRegion(page, selector, choice) : choice.chosen;
  return { chosen: region && describe(region, selector), candidates };
}

/** The region that the user's selector names. Its records take in their siblings if a candidate's do. */
function selectRegion({ root }: Page, selector: string, { candidates }: RegionDecision): Region | undefined {
  const matches = matcherOf(selector).all(root);
  const ranked = candidates.find(
    ({ value: { items } }) =>
      items.every(([start]) => matches.includes(start)) && items.length > matches.length * TUNING.most,
  );
  if (ranked && ranked.value.span > 1) return ranked.value;
  return matches.length > 0 ? { items: matches.map((start) => [start]), span: 1 } : undefined;
}

/** The forms of links that differ from record to record and only read, and are neither its page nor known to be files. */
function furtherLinks({ markup }: Listing, pages: readonly URL[]): string[] {
  if (!markup) return [];
  const [inRecords, own] = [new Set(markup.items.flatMap(elementsOf)), new Set(pages.map(({ href }) => href))];
  const links = readLinks(markup.page).links.filter(
    ({ element, url }) => element && inRecords.has(element) && !own.has(url.href) && !isFileLink(element, url.href),
  );
  const ofPages = new Set(pages.map(handlerOf));
  const addresses = readingLinks(links).map(({ url }) => url);
  return [...groupBy(addresses, handlerOf)].flatMap(([handler, urls]) =>
    handler.includes('*') && !ofPages.has(handler) && new Set(urls.map(String)).size === urls.length ? handler : [],
  );
}

/** Links that say the same of every record but for its name, such as "Download 24-117". */
function actionFields(rows: readonly Row[], { fields, title }: HtmlList): string[] {
  const wordsBeforeName = (row: Row, place: string, text: string): string => {
    const name = Object.values(row.fields).find(
      (other) => typeof other === 'string' && other.length > 3 && other !== text && text.endsWith(other),
    );
    const isLink = [...row.links.keys()].some((link) => place.startsWith(link));
    return isLink && typeof name === 'string' ? text.slice(0, -name.length) : '';
  };
  return Object.entries(fields).flatMap(([place, name]) => {
    const filled = rows.filter((row) => name !== title && printOf(row.fields, name));
    const said = filled.map((row) => wordsBeforeName(row, place, printOf(row.fields, name)));
    return frequent(said, Math.max(TUNING.fewest, said.length * TUNING.nearlyAll)).some(hasWords) ? name : [];
  });
}

const noMatch = (flag: string, nearest: readonly string[]): UsageError =>
  new UsageError(`${flag} matches nothing. The nearest are: ${nearest.join(', ')}.`);

function choicesAt(element: Element): string[][] {
  const column = isCell(element) && element.parent && childElements(element.parent).indexOf(element) + 1;
  const step = column ? `td:nth-child(${column})` : stepOf(element);
  const attributes = Object.entries(element.attribs).filter(([name]) => name !== 'class' && name !== 'style');
  return [[step, textOf(element)], ...attributes.map(([name, value]) => [`${step}@${name}`, value])];
}

/** What `--field` could name in the first record, with its value: those most like `wanted` first. */
function fieldChoices({ rows, markup }: Listing, list: RecordList, wanted: string): string[] {
  const [item] = markup?.items ?? [];
  const choices = item
    ? elementsOf(item).flatMap(choicesAt)
    : Object.entries(list.fields ?? {}).map(([key, name]) => [key, printOf(rows[0]?.fields ?? {}, name)]);
  const pairsIn = (text = ''): Set<string> => new Set(Array.from(text, (_, i) => text.slice(i, i + 2)));
  return choices
    .filter(([, value]) => value)
    .sort(([a], [b]) => likeness(pairsIn(b), pairsIn(wanted)) - likeness(pairsIn(a), pairsIn(wanted)))
    .slice(0, TUNING.shownLists)
    .map(([choice = '', value = '']) => `${choice} (${JSON.stringify(value.slice(0, 40))})`);
}
