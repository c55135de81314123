import type { Element } from 'domhandler';
import { webUrl } from './canonical.js';
import { findElement, findElements, textOf, tidy } from './dom.js';
import type { Page } from './page.js';

export interface Link {
  readonly url: URL;
  readonly text: string;
  readonly nofollow: boolean;
  /** Absent where a script led there. */
  readonly element?: Element;
}

/** What a page offers a crawler, and asks of it. */
export interface PageLinks {
  readonly links: readonly Link[];
  readonly canonical?: URL;
  readonly noindex: boolean;
}

/** `robotsHeader` is the reply's X-Robots-Tag. */
export function readLinks(page: Page, robotsHeader = ''): PageLinks {
  const elements = findElements(page.root, ({ name }) => Object.hasOwn(TARGETS, name));
  const rules = new Set([...headerRules(robotsHeader), ...elements.flatMap(metaRules)]);
  const links: Link[] = [];
  for (const element of elements) {
    const href = TARGETS[element.name]?.(element);
    const url = href === undefined ? undefined : webUrl(href, page.base);
    const nofollow = rules.has('nofollow') || rules.has('none') || hasRel(element, 'nofollow');
    if (url) links.push({ url, text: labelOf(element), nofollow, element });
  }
  const canonical = elements.find((element) => element.name === 'link' && hasRel(element, 'canonical'))?.attribs.href;
  return {
    links,
    canonical: canonical ? webUrl(canonical, page.base) : undefined,
    noindex: rules.has('noindex') || rules.has('none'),
  };
}

const TARGETS: Readonly<Record<string, (element: Element) => string | undefined>> = {
  a: ({ attribs }) => attribs.href,
  area: ({ attribs }) => attribs.href,
  frame: ({ attribs }) => attribs.src,
  iframe: ({ attribs }) => attribs.src,
  link: (element) => (hasRel(element, 'next') || hasRel(element, 'prev') ? element.attribs.href : undefined),
  meta: ({ attribs }) =>
    attribs['http-equiv']?.toLowerCase() === 'refresh'
      ? /url\s*=\s*["']?([^"']+)/i.exec(attribs.content ?? '')?.[1]
      : undefined,
};

const tokens = (list: string): string[] => list.toLowerCase().split(/[\s,]+/);

const hasRel = ({ attribs }: Element, rel: string): boolean =>
  attribs.rel !== undefined && tokens(attribs.rel).includes(rel);

const isForUs = (agent: string): boolean => /^(robots|deeptrawl)$/i.test(agent);

const metaRules = ({ name, attribs }: Element): string[] =>
  name === 'meta' && isForUs(attribs.name ?? '') ? rulesIn(attribs.content ?? '') : [];

/** A rule with a value, such as `max-image-preview: none`, says nothing about indexing or links. */
const rulesIn = (list: string): string[] => tokens(list.replace(/[\w-]{1,40}\s?:[^,]*/g, ''));

/** In the header, `otherbot: noindex, nofollow` addresses its rules to that crawler alone. */
function headerRules(header: string): string[] {
  let addressed = true;
  return header.split(',').flatMap((part) => {
    const [, agent, rule] = /^\s*(?!max-|unavailable_after)([a-z][\w-]*)\s*:(.*)$/i.exec(part) ?? [];
    if (agent) addressed = isForUs(agent);
    return addressed ? rulesIn(rule ?? part) : [];
  });
}

function labelOf(element: Element): string {
  const { 'aria-label': label, title, alt } = element.attribs;
  const image = (): string | undefined => findElement(element, ({ name }) => name === 'img')?.attribs.alt;
  return textOf(element) || tidy(label ?? title ?? alt ?? image() ?? '');
}
