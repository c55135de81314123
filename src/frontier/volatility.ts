import { z } from 'zod';
import type { Content } from '../page/content.js';
import { contentHash, findVolatile, type Print, stableFlags, stablePrints } from '../page/volatile.js';
import type { Ledger, Lessons } from './lessons.js';
import type { Novelty } from './novelty.js';
import { Recent } from './recent.js';
import { routeOf } from './shape.js';

/**
 * When a page is fetched twice. `mixed` pages are partly old and partly new, as those with an advert are. The site's
 * first routes are probed early, to learn its template.
 */
const PROBE = { mixedOnRoute: 4, pagesOnRoute: 40, mixedOnSite: 8, firstRoutes: 2 };
const MOST_MARKS = 500;

const routeSchema = z.object({ probed: z.boolean(), marks: z.array(z.number()) });
/** `once` were volatile on one route. `shared` were on several, and so belong to the template. */
const siteSchema = z.object({ probes: z.number(), once: z.array(z.number()), shared: z.array(z.number()) });

/** Learns which parts of a site's pages differ from view to view, by fetching a page of each kind twice. */
export class Volatility {
  private readonly routes: Ledger<z.infer<typeof routeSchema>>;
  private readonly site: Ledger<z.infer<typeof siteSchema>>;
  private readonly counts = new Recent<string, { pages: number; mixed: number; asked: boolean }>(2000);
  private mixedOnSite = 0;

  constructor(lessons: Lessons) {
    this.routes = lessons.ledger('volatile', routeSchema, { probed: false, marks: [] });
    this.site = lessons.ledger('template', siteSchema, { probes: 0, once: [], shared: [] });
  }

  isProbed(url: URL): boolean {
    return this.routes.get(routeOf(url)).probed;
  }

  /** Counts a page, and says whether a second view of it is worth a request. */
  wantsProbe(url: URL, { isMixed, isNew, like }: Novelty): boolean {
    if (this.isProbed(url)) return false;
    const route = routeOf(url);
    const before = this.counts.get(route) ?? { pages: 0, mixed: 0, asked: false };
    const count = { pages: before.pages + 1, mixed: before.mixed + Number(isMixed) };
    const probesEarly =
      isMixed && ++this.mixedOnSite >= PROBE.mixedOnSite && this.site.get('').probes < PROBE.firstRoutes;
    const isDue = count.mixed >= PROBE.mixedOnRoute || count.pages >= PROBE.pagesOnRoute;
    const wanted = isNew && !before.asked && (probesEarly || isDue || like !== undefined);
    this.counts.set(route, { ...count, asked: before.asked || wanted });
    return wanted;
  }

  /** Compares two views of one page. True if that showed volatile parts. */
  learn(url: URL, first: readonly Print[], second: readonly Print[]): boolean {
    const route = routeOf(url);
    if (this.routes.get(route).probed) return false;
    const found = findVolatile(first, second);
    // Where nothing lasts, one of the views was another page: an error, or a greeting for first visits.
    const marks = contentHash(stablePrints(first, new Set(found))) === undefined ? [] : found.slice(0, MOST_MARKS);
    this.routes.set(route, { probed: true, marks });
    const { probes, once, shared } = this.site.get('');
    this.site.set('', {
      probes: probes + 1,
      once: [...new Set([...once, ...marks])].slice(0, MOST_MARKS),
      shared: [...new Set([...shared, ...marks.filter((mark) => once.includes(mark))])],
    });
    return marks.length > 0;
  }

  differ(url: URL, before: readonly Print[], now: readonly Print[]): boolean {
    return this.identity(url, before) !== this.identity(url, now);
  }

  private marksFor(url: URL): ReadonlySet<number> {
    const { probed, marks } = this.routes.get(routeOf(url));
    return new Set(probed ? marks : this.site.get('').shared);
  }

  /** `prints` are those of `content`. */
  stablePart(url: URL, content: Content, prints: readonly Print[]): Content {
    const marks = this.marksFor(url);
    if (marks.size === 0) return content;
    const lasts = stableFlags(prints, marks);
    return {
      ...content,
      title: lasts.at(-1) ? content.title : '',
      sections: content.sections.filter((_, i) => lasts[i]),
      images: content.images.filter((_, i) => lasts[content.sections.length + i]),
    };
  }

  /** Equal for copies. Pages that are mostly live figures of their own are told apart by those figures. */
  identity(url: URL, prints: readonly Print[]): string | undefined {
    const marks = this.marksFor(url);
    const template = new Set(this.site.get('').shared.filter((mark) => marks.has(mark)));
    const own = stablePrints(prints, template);
    const lasting = stablePrints(prints, marks);
    return contentHash(lasting.length * 2 > own.length ? lasting : own);
  }
}
