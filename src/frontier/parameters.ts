import { z } from 'zod';
import { canonicalUrl, parametersOf } from '../page/canonical.js';
import { hashText } from '../page/signature.js';
import type { Ledger, Lessons } from './lessons.js';
import { Recent } from './recent.js';
import { routeOf } from './shape.js';

/**
 * Different pages that must each have come twice before a parameter is ignored. Values that never recur are noise; a
 * few that do, such as languages, may yet matter on other pages.
 */
const PROOF = { noise: 3, recurring: 10 };
const WHOLE_SITE = '*';

const evidenceSchema = z.object({
  /** Hashes of the pages that came twice, and of the values that they came under. */
  pages: z.array(z.number()),
  values: z.array(z.number()),
  namesPages: z.boolean(),
});
type Evidence = z.infer<typeof evidenceSchema>;

const isProven = ({ pages, values, namesPages }: Evidence): boolean =>
  !namesPages && pages.length >= (values.length === 2 * pages.length ? PROOF.noise : PROOF.recurring);

/** A session's token means the same on every route, where `p=2` does not. */
const isToken = (value: string): boolean =>
  /^[\w-]{12,}$/.test(value) && /\d.*[a-z]|[a-z].*\d.*[a-z]/i.test(value.slice(0, 64));

/** Learns which of a site's URL parameters name a page, and which do not. */
export class ParameterRoles {
  private readonly evidence: Ledger<Evidence>;
  /** An address without one of its parameters → the value that this had. */
  private readonly seen = new Recent<string, string>(5000);

  constructor(lessons: Lessons) {
    this.evidence = lessons.ledger('parameter', evidenceSchema, { pages: [], values: [], namesPages: false });
  }

  /** Equal for addresses that name the same page, as far as is known. */
  keyOf(url: URL, without?: string): string {
    if (!url.search) return canonicalUrl(url);
    const route = routeOf(url);
    return canonicalUrl(url, (name) => name === without || this.isIgnored(route, name));
  }

  /** A page with content of its own. If another differs from it in one parameter alone, that one names pages. */
  observeDistinct(url: URL): void {
    for (const [name, value] of parametersOf(url)) {
      const route = routeOf(url);
      if (this.isIgnored(route, name)) continue;
      const rest = `${name} ${this.keyOf(url, name)}`;
      const other = this.seen.get(rest) ?? value;
      this.seen.set(rest, value);
      if (other === value) continue;
      for (const subject of [`${route} ${name}`, `${WHOLE_SITE} ${name}`]) {
        if (!this.evidence.get(subject).namesPages)
          this.evidence.set(subject, { pages: [], values: [], namesPages: true });
      }
    }
  }

  /** Two addresses that had passed for distinct pages differed only in an advert. */
  retract(url: URL, original: URL): void {
    const before = new Map(parametersOf(original));
    for (const [name, value] of parametersOf(url)) {
      if (before.get(name) === value) continue;
      for (const subject of [`${routeOf(url)} ${name}`, `${WHOLE_SITE} ${name}`]) {
        this.evidence.set(subject, { ...this.evidence.get(subject), namesPages: false });
      }
    }
  }

  /** Two addresses gave the same page. Returns the parameters that are ignored from now on. */
  observeCopy(url: URL, original: URL): string[] {
    if (url.pathname !== original.pathname) return [];
    const route = routeOf(url);
    const before = new Map(parametersOf(original));
    return parametersOf(url).flatMap(([name, value]) => {
      // One side without the parameter proves nothing: `page=1` is the same as no page.
      const other = before.get(name) ?? value;
      if (other === value || this.isIgnored(route, name)) return [];
      const scopes = isToken(value) && isToken(other) ? [route, WHOLE_SITE] : [route];
      for (const scope of scopes) this.addEvidence(`${scope} ${name}`, original, [value, other]);
      return this.isIgnored(route, name) ? [name] : [];
    });
  }

  /** Each original counts once: any number of ids can lead to one "no such page". */
  private addEvidence(subject: string, original: URL, pair: readonly string[]): void {
    const { pages, values, namesPages } = this.evidence.get(subject);
    const page = hashText(original.href);
    if (namesPages || pages.includes(page)) return;
    const allValues = new Set([...values, ...pair.map((value) => hashText(value))]);
    this.evidence.set(subject, { pages: [...pages, page], values: [...allValues], namesPages });
  }

  private isIgnored(route: string, name: string): boolean {
    const here = this.evidence.get(`${route} ${name}`);
    return isProven(here) || (!here.namesPages && isProven(this.evidence.get(`${WHOLE_SITE} ${name}`)));
  }
}
