import { best, share } from '../../collections.js';
import { parametersOf } from '../../page/canonical.js';
import type { LinkRule } from '../layout.js';
import { TUNING } from '../tuning.js';
import { printOf } from '../values.js';
import type { Row } from '../view.js';
import { addressKey, isRecordAddress, linkOf, segmentsOf } from './address.js';
import { differsBetweenViews, distinctness, type Getter, numbersRows, type Samples } from './samples.js';

export interface LearnedLink {
  readonly rule: LinkRule;
  readonly volatile: string[];
  /** The address names one record, whichever query found it. */
  readonly identifies: boolean;
}

/** Reads one part of each row's address. */
type PartOf = (get: (url: URL) => string | undefined) => Getter;

const POSITION = /^(?:\w*(?:pos|position|rank|index|idx|offset)|row|rownum|hit|start|i)$/i;
const SEARCH_WORDS = /^(?:q|s|k|kw|hl|\w*(?:query|search|term|keyword|highlight|words)\w*)$/i;
const ACTION =
  /(?:^|[/?&=_.-])(?:cart|basket|wish\w*|compare|share|login|signin|delete|remove|print|bookmark|favou?rite)(?:$|[/?&=_.-])/i;
const OWN_ADDRESS = /^(?:\w*(?:permalink|detail)\w*|(?:html_?|web_?|page_?)?(?:url|href|link|path))$/i;

/** Which of a record's links leads to its own page, and which parts of that address last. */
export function learnLink(samples: Samples, titlePlace?: string, drawn?: LinkRule): LearnedLink | undefined {
  if (drawn) return describe(samples, drawn);
  const { rows, url } = samples;
  const places = [...new Set(rows.flatMap(({ links }) => [...links.keys()]))];
  const candidates = places.flatMap((from, order) => {
    // An optional part may move the link to another place, where the form of its path still tells it.
    const link = describe(samples, { from, path: describe(samples, { from }).rule.path });
    const hrefs = rows.flatMap(({ links }) => links.get(from) ?? []);
    const own = distinctness(rows, (row) => linkOf(row, link.rule, samples.base)?.href ?? '');
    const score =
      4 * own +
      2 * Number(link.identifies) +
      1.5 * Number(new Set(hrefs).size === hrefs.length) +
      Number(titlePlace?.startsWith(from) === true || OWN_ADDRESS.test(from)) -
      // A link back to the search narrows it to an author or a tag.
      1.5 * Number(URL.parse(hrefs[0] ?? '', url)?.pathname === URL.parse(url)?.pathname) -
      order / 100;
    return own > 0.5 && share(hrefs, (href) => ACTION.test(href)) < 0.9 ? [{ link, score }] : [];
  });
  return best(candidates, ({ score }) => score)?.link;
}

function describe(samples: Samples, source: LinkRule): LearnedLink {
  const urlOf = (row: Row): URL | undefined => linkOf(row, source, samples.base);
  const linked = { ...samples, rows: samples.rows.filter(urlOf) };
  const urls = linked.rows.flatMap((row) => urlOf(row) ?? []);
  const part: PartOf = (get) => (row) => {
    const url = urlOf(row);
    return (url && get(url)) ?? '';
  };
  const parameter = (name: string) => part((url) => parametersOf(url).find(([other]) => other === name)?.[1]);
  const names = [...new Set(urls.flatMap((url) => parametersOf(url).map(([name]) => name)))];
  const varies = (name: string): boolean => new Set(linked.rows.map(parameter(name))).size > 1;
  const path = pathForm(linked, urls, part);
  const gaps = path?.includes('*') ? TUNING.positionGaps : 0;
  const numbering = names.filter((name) => numbersRows(linked, parameter(name), gaps));
  const moving = names.filter((name) => differsBetweenViews(linked, parameter(name)));
  // Records in the order of their ids also count 1, 2, 3. So a number is a position only if something else tells them apart.
  const isNamedOtherwise =
    path === undefined ||
    path.includes('*') ||
    names.some((name) => varies(name) && !numbering.includes(name) && !moving.includes(name));
  const volatile = names.filter(
    (name) =>
      moving.includes(name) ||
      (numbering.includes(name) && name.toLowerCase() !== 'id' && (isNamedOtherwise || POSITION.test(name))) ||
      (urls.length > 1 && !varies(name) && echoesQuery(linked, name, parameter(name))),
  );
  const lasting = names.filter((name) => !volatile.includes(name));
  const isUniform =
    new Set(urls.map(({ host }) => host)).size === 1 &&
    (path !== undefined || lasting.length > 0) &&
    lasting.every((name) => linked.rows.every(parameter(name)));
  const parameters = lasting.filter((name) => urls.length === 1 || varies(name));
  const rule: LinkRule = { ...source, ...(isUniform && { parameters }), path };
  const home = URL.parse(samples.url);
  if (home && !path?.includes('~') && isRecordAddress(home, rule)) delete rule.path;
  const key = part((url) => addressKey(url, rule, volatile, ''));
  const isLasting = !differsBetweenViews(linked, key) && !isReused(linked, key);
  return { rule, volatile, identifies: isLasting && distinctness(linked.rows, key) > 0.8 };
}

/** A parameter that all links share goes only if the address is seen, or named, to work without it. */
function echoesQuery({ rows, query, others }: Samples, name: string, get: Getter): boolean {
  const written = rows[0] ? get(rows[0]) : '';
  const value = new URLSearchParams(`v=${written}`).get('v') ?? '';
  const isOptional = others.some((other) => other.length > 0 && !other.some(get));
  const repeats = Object.values(query).some((asked) => asked !== '' && value.includes(asked));
  return isOptional || SEARCH_WORDS.test(name) || (repeats && value.includes('='));
}

function pathForm(samples: Samples, urls: readonly URL[], part: PartOf): string | undefined {
  const paths = urls.map(segmentsOf);
  const [first] = paths;
  if (!first || paths.length < 2 || paths.some(({ length }) => length !== first.length)) return undefined;
  const segment = (i: number) => part((url) => segmentsOf(url)[i]);
  const varying = first.flatMap((text, i) => (paths.every((other) => other[i] === text) ? [] : [i]));
  const isPosition = (i: number): boolean =>
    varying.length > 1 && /\D/.test(first[i] ?? '') && i === varying.at(-1) && numbersRows(samples, segment(i));
  const isSession = (text: string): boolean => /^\([A-Z]\(\w+\)\)$/.test(text);
  const form = first.map((text, i) => {
    if (isSession(text) || isPosition(i) || differsBetweenViews(samples, segment(i))) return '~';
    return varying.includes(i) ? '*' : text;
  });
  return form.join('/');
}

/** Whether another answer gives the same address to other records, as "/hit/1" is given. */
function isReused({ rows, others }: Samples, key: Getter): boolean {
  const byKey = new Map(rows.map((row) => [key(row), row]));
  const isOtherRecord = (other: Row): boolean => {
    const { fields = {} } = byKey.get(key(other)) ?? {};
    return share(Object.keys(fields), (name) => printOf(fields, name) === printOf(other.fields, name)) <= 0.5;
  };
  const sameAddress = others.flat().filter((other) => byKey.has(key(other)));
  return share(sameAddress, isOtherRecord) > 0.5;
}
