// Which links and buttons beside or among records only read.
import type { Element } from 'domhandler';
import { groupBy, share, sum, tally } from '../collections.js';
import { isStepCaption } from '../extract/pager/captions.js';
import { looksLikeFile, webUrl } from '../page/canonical.js';
import { closest, contains, findElement, findElements, parentElement, textOf } from '../page/dom.js';
import type { Link } from '../page/links.js';
import type { Page } from '../page/page.js';
import { pattern, words } from '../text/lexicon.js';
import { edits, purposeIn } from './buttons.js';
import { landmarkOf } from './clusters.js';
import { captionOf, isAddress, isLink, wordingOf } from './elements.js';
import { isMarkedAsChange, isUnsafeLink, namesOf } from './safety.js';
import { surveyOf } from './survey.js';
import { isUnsafeToPress } from './vetoes.js';

/** A row offers a few verbs at most, so more captions than this are the records' data. */
const MOST_VERBS = 3;
/** Addresses that change something often carry a token against forgery. */
const TOKEN = /[?&][^=&]*(?:csrf|xsrf|nonce|sesskey|authenticity)[^=&]*=/i;

const READS = pattern`${words.details}|${words.seeAll}|${words.go}`;

const ACTS = pattern`${words.edit}|${words.purchase}`;

const targetOf = ({ attribs: { href } }: Element, page: Page): URL | undefined =>
  isAddress(href) ? webUrl(href, page.base) : undefined;

/** What a link shows: its words, else its picture or icon. */
const faceOf = (link: Element): string =>
  captionOf(link) || wordingOf(link) || (findElement(link, ({ name }) => name === 'img')?.attribs.src ?? namesOf(link));

const saysChange = (face: string): boolean =>
  [words.edit, words.change, words.purchase].some((wording) => wording.is(face)) && !/\d/.test(face);

function saysRead(face: string): boolean {
  const purpose = purposeIn(face);
  if (purpose === 'search' || purpose === 'filter') return true;
  const isKnown = READS.opens(face) || words.file.test(face) || isStepCaption(face);
  return (isKnown || /\b(?:eye|info|details?|view|(?:chevron|arrow|angle) right)\b/.test(face)) && !purpose;
}

/**
 * Judges links of one kind, one from each record, by what they show. Returns the caption of an action such as
 * "Reserve"; null if they carry the records' own data or say "Details"; undefined if they are too few to tell.
 */
function actionOf(links: readonly Element[]): string | null | undefined {
  const counts = tally(links.map(faceOf));
  const faces = [...counts.keys()];
  const [first] = faces;
  if (first === undefined) return undefined;
  // "Reserve room 1", "Reserve room 2": the verb is repeated, though each caption is different.
  const verb = /^\p{L}+(?= \p{L})/u.exec(first)?.[0] ?? '';
  const sharesVerb =
    faces.length > MOST_VERBS && saysChange(verb) && faces.every((face) => face.startsWith(`${verb} `));
  if (sharesVerb || links.every(isMarkedAsChange)) return first;
  if (faces.length > MOST_VERBS || faces.every(saysRead)) return null;
  const repeated = faces.find(
    (face) => (counts.get(face) ?? 0) > 1 && !saysRead(face) && !/^\P{L}*\d\P{L}*$/u.test(face),
  );
  return faces.find(saysChange) ?? repeated;
}

/** `actionOf` for the links to `addresses`. */
export function actionAt(page: Page, addresses: readonly string[]): string | null | undefined {
  const wanted = new Set(addresses.map((address) => webUrl(address)?.href));
  const links = findElements(page.root, (one) => isLink(one) && wanted.has(targetOf(one, page)?.href ?? ''));
  return actionOfRecords([...groupBy(links, ({ attribs }) => attribs.href).values()]);
}

/** A record may have several links to one address. If any is its title, that one vouches for the rest. */
function actionOfRecords(records: readonly (readonly Element[])[]): string | null | undefined {
  const verdicts = (records[0] ?? []).map((_, place) => actionOf(records.flatMap((own) => own[place] ?? [])));
  return verdicts.includes(null) ? null : verdicts.includes(undefined) ? undefined : verdicts[0];
}

/** Whether `links` stand among nothing but other links, as the like entries of several submenus do. */
function isMenu(links: readonly Element[]): boolean {
  const last = links.at(-1);
  const around = links[0] && last !== links[0] && closest(links[0], (level) => !!last && contains(level, last));
  if (!around || links.some((link) => saysChange(faceOf(link)))) return false;
  const linked = sum(findElements(around, isLink), (link) => textOf(link).length + 1);
  return linked >= textOf(around).length && !findElement(around, ({ name }) => name === 'td');
}

/** What an address shares with its like in other records: all but the parts that name the record. */
export const handlerOf = ({ pathname, search }: URL): string =>
  (pathname + search).replace(/(?<=[/=])(?:[^/?&=]*\d|[^/?&=]*-[^/?&=]*-(?=[^?]*\/))[^/?&]*/g, '*');

/** Not even `--trust-links` makes such a link worth asking for a file. */
export const plainlyActs = (link: Element): boolean => isMarkedAsChange(link) || saysChange(faceOf(link));

/** The links that show data or say "View", and so only read. */
export function readingLinks(links: readonly Link[]): Link[] {
  const unmarked = links.flatMap(({ element, ...link }) =>
    element && isLink(element) && !isMarkedAsChange(element) && !TOKEN.test(link.url.search)
      ? { ...link, element }
      : [],
  );
  return [...groupBy(unmarked, ({ url }) => handlerOf(url)).values()]
    .filter((kind) => actionOf(kind.map(({ element }) => element)) === null)
    .filter((kind) => share(kind, ({ text }) => ACTS.test(text)) <= 0.5)
    .flat()
    .filter(({ url, text }) => !isUnsafeLink(url.href, text) && !words.edit.opens(text) && !words.change.test(text));
}

/** The links by which a page acts on its records, which a crawl leaves alone. */
export function rowActions(page: Page, links: readonly Link[]): Set<Element | undefined> {
  const { host } = new URL(page.url);
  const own = links.flatMap(({ url, element }) =>
    url.host === host && element && isLink(element) ? { url, element } : [],
  );
  const actions = [...groupBy(own, ({ url }) => handlerOf(url))].flatMap(([handler, group]) => {
    if (!handler.includes('*')) return [];
    const pages = group.filter(({ url, element }) => !looksLikeFile(url) && !landmarkOf(element));
    const each = [...groupBy(pages, ({ url }) => url.href).values()].map((same) => same.map(({ element }) => element));
    const isAction = typeof actionOfRecords(each) === 'string' && !isMenu(each.flat());
    return isAction ? each.flat().filter((link) => !saysRead(faceOf(link))) : [];
  });
  const marked = own.filter(({ url, element }) => isMarkedAsChange(element) || TOKEN.test(url.search));
  return new Set([...actions, ...marked.map(({ element }) => element)]);
}

/**
 * Whether `element` may be tried as a pager, a filter, a tab or a "see all" link. `records` are the elements of the
 * list's records, if they are known.
 */
export function mayPress(element: Element, page: Page, records: readonly Element[] = []): boolean {
  const [face, target, here] = [faceOf(element), targetOf(element, page), new URL(page.url)];
  if (closest(element, (level) => records.includes(level)) || isMarkedAsChange(element)) return false;
  if (target && (target.host !== here.host || TOKEN.test(target.search) || isUnsafeLink(target.href, face)))
    return false;
  // "Book" among "Film" and "Map" is a filter, whatever its word may mean elsewhere.
  if (isOneChoice(element, page) && !words.command.is(face) && !words.change.is(face)) return true;
  if (target ? edits(element) || purposeIn(face) === 'harmful' : isUnsafeToPress(element, surveyOf(page))) return false;
  const isBare = !/\p{L}/u.test(wordingOf(element));
  if (isBare || saysRead(face) || element.attribs.role === 'tab' || /next|prev/.test(element.attribs.rel ?? ''))
    return true;
  return target !== undefined && leadsToSameList(here, target);
}

const isCounted = (element: Element): boolean =>
  [element, parentElement(element)].some((one) => one && /^(?=.*\p{L}).{1,70}\d[)\]]?$/u.test(captionOf(one)));

/** One of a group of like links that have counts, or that set the same parameters of this list. */
function isOneChoice(element: Element, page: Page): boolean {
  const likeIn = (level: Element): Element[] => findElements(level, ({ name }) => name === element.name);
  const group = closest(element, (level) => level !== element && likeIn(level).length > 1);
  const parametersOf = (link: Element): string | undefined => {
    const target = targetOf(link, page);
    return target?.pathname === new URL(page.url).pathname ? [...target.searchParams.keys()].join() : undefined;
  };
  const own = parametersOf(element);
  const isLike = own ? (link: Element) => parametersOf(link) === own || isCounted(link) : isCounted;
  return group !== undefined && isLike(element) && share(likeIn(group), isLike) > 0.5;
}

/** Its address differs from the list's in parameters, in one segment of the path, or by a segment or two more. */
function leadsToSameList(here: URL, target: URL): boolean {
  const [from = [], to = []] = [here, target].map(({ pathname }) => pathname.split('/').filter(Boolean));
  const changed = from.filter((segment, i) => segment !== to[i]).length;
  const extendsPath = changed === 0 && to.length - from.length <= (from.length > 0 ? 2 : 0);
  const swapsSegment = changed === 1 && from[0] === to[0] && from.length === to.length;
  const added = [...to, ...target.searchParams.keys()].filter((part) => !here.href.includes(part));
  return (extendsPath || swapsSegment) && !added.some((part) => words.change.is(part));
}
