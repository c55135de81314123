import { extensionOf, parametersOf } from '../page/canonical.js';

const SCRIPTS = new Set(['php', 'asp', 'aspx', 'jsp', 'cgi', 'cfm', 'do', 'pl']);
const MOST_SEGMENTS = 6;
/** Real paths rarely name a folder a fourth time, or go this deep. */
const GROWING = { repeats: 4, segments: 24 };

const segmentsOf = (url: URL): string[] => url.pathname.split('/').slice(1);

/** A segment with a number or several words names one thing; a short word names a kind of page. */
const kindOf = (segment: string): string => (/\d|[-_%].*[-_%]/.test(segment) ? '*' : segment);

/** The path with the names of single things blanked, such as `/news/*`: the pages that one handler serves. */
export function routeOf(url: URL): string {
  const segments = segmentsOf(url);
  const kinds = segments.map((segment, i) => {
    const extension = extensionOf(segment);
    if (SCRIPTS.has(extension)) return segment;
    const isLeaf = i > 0 && i === segments.length - 1 && segment !== '';
    // Below a thing's own name comes a view of it: `/posts/7/print`.
    const kind = isLeaf && kindOf(segments[i - 1] ?? '') !== '*' ? '*' : kindOf(segment);
    return kind === '*' && /^[a-z]/.test(extension) ? `*.${extension}` : kind;
  });
  return `/${kinds.slice(0, MOST_SEGMENTS).join('/')}`.slice(0, 200);
}

/** The route with the names of its parameters, such as `/read?id&print`. */
export function shapeOf(url: URL): string {
  if (!url.search) return routeOf(url);
  const names = new Set(parametersOf(url).map(([name]) => name.replace(/\d+/g, '*')));
  return `${routeOf(url)}?${[...names].sort().join('&')}`.slice(0, 400);
}

/** A part of the site: its first folder or script. A trap that keeps changing its shape stays in one family. */
export const familyOf = (url: URL): string => `/${kindOf(segmentsOf(url)[0] ?? '')}`.slice(0, 200);

export function isGrowingPath(url: URL): boolean {
  const segments = segmentsOf(url);
  const named = segments.filter((segment) => /\D\D/.test(segment));
  return (
    segments.length > GROWING.segments ||
    named.some((segment) => named.filter((other) => other === segment).length >= GROWING.repeats)
  );
}
