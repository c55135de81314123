import { isText } from 'domhandler';
import { findElements } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import type { Fields, Json } from '../answer.js';
import { isList, isObject, printOf } from '../values.js';

const JSON_LD = 'application/ld+json';
/** Types that describe the site, and so are on every page. */
const ABOUT_THE_SITE = /WebSite|WebPage|BreadcrumbList|ItemList|SiteNavigationElement|^Organization$|ImageObject/;
const UNWANTED = /^@|^(?:url|mainEntityOfPage|potentialAction|review|isRelatedTo|isSimilarTo)$/;

function parsed(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return null;
  }
}

const thingsIn = (value: Json): Fields[] =>
  (isList(value) ? value : isObject(value) && isList(value['@graph']) ? value['@graph'] : [value]).filter(isObject);

/** The plain values of the thing that a page's JSON-LD describes. */
export function linkedData({ root }: Page): Fields {
  const scripts = findElements(root, ({ name, attribs }) => name === 'script' && attribs.type === JSON_LD);
  const things = scripts.flatMap(({ children: [text] }) => (text && isText(text) ? thingsIn(parsed(text.data)) : []));
  const thing = things.find((candidate) => !ABOUT_THE_SITE.test(printOf(candidate, '@type')));
  if (!thing) return {};
  const [offer] = thingsIn(thing.offers ?? null);
  const entries = Object.entries({ ...offer, ...thing }).flatMap(([key, value]): [string, Json][] => {
    const plain = isObject(value) ? value.name : value;
    const isPlain = isList(plain) ? plain.every((item) => typeof item === 'string') : typeof plain !== 'object';
    return plain !== undefined && isPlain && !UNWANTED.test(key) ? [[key === 'name' ? 'title' : key, plain]] : [];
  });
  return Object.fromEntries(entries);
}
