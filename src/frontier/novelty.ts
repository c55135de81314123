import type { Content } from '../page/content.js';
import type { Link } from '../page/links.js';
import { hashText, type Signature, SignatureIndex, signatureOf, wideHash } from '../page/signature.js';
import { TITLE_SLOT } from '../page/volatile.js';
import { runsOf } from '../text/words.js';
import { Filters } from './filters.js';
import { Gists } from './gist.js';
import { Recent } from './recent.js';

/** Text on this many pages is the site's template, whatever its markup says. */
const TEMPLATE_PAGES = 4;
const REMEMBERED = { sections: 200_000, signatures: 10_000 };

export interface ReadPage {
  readonly id: number;
  readonly url: URL;
  /** Without its volatile parts. */
  readonly content: Content;
  readonly links: readonly Link[];
}

export interface Novelty {
  /** Whether it says anything that no recent page said, and that its address did not foretell. */
  readonly isNew: boolean;
  /** Whether it has both new text and old. */
  readonly isMixed: boolean;
  /** Hashes of what is new. */
  readonly gists: readonly number[];
  readonly like?: Likeness;
}

/** A recent page with a near signature. */
export interface Likeness {
  readonly id: number;
  /** The sections that this page would have to share with that one to be a mere view of it. */
  readonly sections: readonly string[];
  readonly hasNewPictures: boolean;
}

interface Part {
  readonly text: string;
  readonly gist: string;
  readonly kind: 'title' | 'prose' | 'links' | 'picture';
  readonly hash: number;
  /** Recent pages that had it. */
  readonly pages: number;
}

/** What recent pages said, in bounded memory. One serves all sites of a crawl, and keeps them apart. */
export class RecentContent {
  private readonly pagesSaying = new Recent<number, number>(REMEMBERED.sections);
  private readonly filters = new Filters();
  private readonly gists = new Gists();
  private signatures = [new SignatureIndex<Pick<ReadPage, 'id' | 'url'>>()];
  private signed = 0;

  /** `year` is the present one. */
  constructor(private readonly year: number) {}

  /** Takes in the `gists` of a page from before the crawl was interrupted. */
  recall(gists: readonly number[]): void {
    for (const hash of gists) this.pagesSaying.set(hash, 1);
  }

  /** Compares a page with the recent ones, and remembers it. */
  observe(page: ReadPage): Novelty {
    const parts = this.partsOf(page);
    const telling = parts.filter(({ gist }) => gist !== '');
    for (const { hash, pages } of telling) this.pagesSaying.set(hash, pages + 1);

    const gists = [...new Set(telling.filter(({ pages }) => pages === 0).map(({ hash }) => hash))];
    const prose = telling.filter(({ kind }) => kind === 'prose');
    const signature = signatureOf(prose.filter(({ pages }) => pages < TEMPLATE_PAGES).map(({ text }) => text));
    const id = signature === undefined ? undefined : this.findOrAdd(signature, page);
    const sections = id === undefined ? [] : parts.filter(isOwnText).map(({ text }) => text);
    const hasNewPictures = parts.some(({ kind, pages }) => kind === 'picture' && pages === 0);
    return {
      isNew: gists.length > 0,
      isMixed: gists.length > 0 && prose.some(({ pages }) => pages > 0),
      gists,
      like: id === undefined ? undefined : { id, sections, hasNewPictures },
    };
  }

  private partsOf({ url, content, links }: ReadPage): Part[] {
    const context = { url, language: content.language, year: this.year, ...this.filters.learn(url, links) };
    const sections = [{ slot: TITLE_SLOT, text: content.title, linked: false }, ...content.sections];
    const gists = this.gists.of(sections, context);
    const site = hashText(url.host);
    const part = (kind: Part['kind'], text: string, gist: string): Part => {
      const hash = wideHash(gist, site);
      return { kind, text, gist, hash, pages: this.pagesSaying.get(hash) ?? 0 };
    };
    return [
      ...sections.map(({ text, linked }, i) =>
        part(i === 0 ? 'title' : linked ? 'links' : 'prose', text, gists[i] ?? ''),
      ),
      ...content.images.map(({ text }) => part('picture', text, withoutEcho(text, url))),
    ];
  }

  private findOrAdd(signature: Signature, { id, url }: ReadPage): number | undefined {
    const near = this.signatures.map((index) => index.find(signature)).find((other) => other?.url.host === url.host);
    if (near) return near.id === id ? undefined : near.id;
    if (++this.signed % REMEMBERED.signatures === 0) {
      this.signatures = [new SignatureIndex(), ...this.signatures.slice(0, 1)];
    }
    this.signatures[0]?.add(signature, { id, url });
    return undefined;
  }
}

/** "Ticket 17" has the gist of the template's "Ticket 16", and is still the page's own text. */
const isOwnText = ({ kind, text, gist, pages }: Part): boolean =>
  (kind === 'prose' || kind === 'links') &&
  (pages < TEMPLATE_PAGES || (gist !== text && gist !== runsOf(text).join(' ')));

/** A counter's picture carries the page's address in its query. */
const withoutEcho = (source: string, { pathname }: URL): string =>
  [pathname, encodeURIComponent(pathname)].some((path) => source.includes(path, source.indexOf('?')))
    ? source.replace(/\?.*/s, '')
    : source;
