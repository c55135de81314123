import { isDeepStrictEqual } from 'node:util';
import type { Page } from '../../page/page.js';
import type { Fields } from '../../extract/answer.js';
import { readDetail } from '../../extract/detail.js';
import { listOf } from '../../extract/layout.js';
import { stampsIn } from '../../extract/stamps.js';
import { asMember } from '../../session/login/account.js';
import type { Reply } from '../../web/traffic.js';
import { fetchOwn, isHtml, pageIn, valuesShown } from './own-pages.js';
import type { Pass } from './pass.js';

/** How a site's record pages are read. The first one settles it for all. */
interface PageTraits {
  /** Scripts draw the content. */
  readonly drawn: boolean;
  /** Fields that differ between two views of one page. */
  readonly volatile: readonly string[];
}

export interface Detail {
  readonly reply: Reply;
  readonly page: Page;
  /** What the page adds to the record. */
  readonly fields: Fields;
}

/** Reads records' own pages. */
export class Details {
  #traits?: Promise<PageTraits>;

  constructor(private readonly pass: Pass) {}

  /** Null if there is no such page, or it is a file. */
  async read(url: string, listed: Fields): Promise<Detail | null> {
    const reply = await fetchOwn(this.pass, url, isHtml);
    const plain = pageIn(reply);
    if (!plain) return null;
    this.#traits ??= this.#learn(url, plain, listed).catch((error: unknown) => {
      this.#traits = undefined;
      throw error;
    });
    const { drawn, volatile } = await this.#traits;
    const page = drawn ? await this.#render(url) : plain;
    return { reply, page, fields: additions(listed, this.#fieldsOn(page), volatile) };
  }

  async #learn(url: string, plain: Page, listed: Fields): Promise<PageTraits> {
    const { browserOnly } = this.pass.run.options;
    const rendered = browserOnly || valuesShown(plain, listed) === 0 ? await this.#render(url) : undefined;
    const drawn = rendered && (browserOnly || valuesShown(rendered, listed) > 0) ? rendered : undefined;
    const again = drawn ? await this.#render(url) : pageIn(await fetchOwn(this.pass, url, isHtml));
    const [first, second] = [this.#fieldsOn(drawn ?? plain), this.#fieldsOn(again ?? plain)];
    const volatile = Object.keys(first).filter((name) => !isDeepStrictEqual(first[name], second[name]));
    this.pass.volatile.push(...volatile);
    return { drawn: drawn !== undefined, volatile };
  }

  #fieldsOn(page: Page): Fields {
    return readDetail(page, listOf(this.pass.layout)?.version);
  }

  /** Notes the site's clock, by comparing the pages of a few records. */
  noteStamps(details: readonly Detail[]): void {
    const { volatile, language } = this.pass.source.site.recipe.layout;
    const stamps = stampsIn(
      details.map(({ fields }) => fields),
      language,
    );
    if (stamps.length > 0) volatile.stamps = [...new Set([...(volatile.stamps ?? []), ...stamps])];
  }

  #render(url: string): Promise<Page> {
    const { run, source } = this.pass;
    return asMember(
      run.account,
      'record',
      () => run.browser.render(url, source.traffic),
      () => url,
    );
  }
}

/** A field of the result page is never overwritten: where the record's page says something else, both are kept. */
function additions(listed: Fields, found: Fields, volatile: readonly string[]): Fields {
  const added = Object.entries(found).flatMap(([name, value]) => {
    if (!Object.hasOwn(listed, name)) return [[name, value] as const];
    return volatile.includes(name) || isDeepStrictEqual(listed[name], value)
      ? []
      : [[`${name} (details)`, value] as const];
  });
  return Object.fromEntries(added);
}
