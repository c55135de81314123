import { DeeptrawlError, PageSkipped, RequestFailed, SignedOut } from '../../errors.js';
import { isUnsafeLink } from '../../forms/safety.js';
import type { Rendering } from '../../frontier/rendering.js';
import { webUrl } from '../../page/canonical.js';
import { hasScripts, type PageView, viewOf } from '../../page/view.js';
import { asMember } from '../../session/login/account.js';
import { StoreError } from '../../store/errors.js';
import type { Reply, Traffic } from '../../web/traffic.js';
import type { Web } from '../web.js';

/** Runs a page's scripts in the browser, where pages of its kind have shown that to add something. */
export class Renderer {
  private browserIsMissing = false;

  constructor(private readonly web: Web) {}

  /** `plain` itself, or the browser's view of `reply`. */
  async best(reply: Reply, plain: PageView, rendering: Rendering): Promise<PageView> {
    const url = new URL(reply.url);
    const { browserOnly } = this.web.options;
    if (!browserOnly && (this.browserIsMissing || !hasScripts(plain.page) || !rendering.isWorthIt(url, plain))) {
      return plain;
    }
    try {
      const rendered = await this.render(reply, plain);
      return rendering.compare(url, plain, rendered) || browserOnly ? rendered : plain;
    } catch (error) {
      const endsRun = !(error instanceof DeeptrawlError) || error instanceof StoreError || error instanceof SignedOut;
      if (browserOnly || endsRun) throw error;
      const isPageFault = error instanceof RequestFailed || error instanceof PageSkipped;
      // A shell must not be kept in place of the page that it stands for.
      if (isPageFault && rendering.gains(url, plain)) throw error;
      if (isPageFault) rendering.compare(url, plain, plain);
      else this.goWithoutBrowser(error);
      return plain;
    }
  }

  private async render(reply: Reply, plain: PageView): Promise<PageView> {
    const { account, browser, traffic } = this.web;
    const page = await asMember(
      account,
      'page',
      () => browser.render(reply.url, startingWith(reply, traffic)),
      () => reply.url,
    );
    const url = webUrl(page.url);
    if (!url || url.pathname === new URL(reply.url).pathname) return viewOf(page, reply.headers['x-robots-tag']);
    // A script that leaves the page is a link to where it went.
    return { ...plain, links: [...plain.links, { url, text: '', nofollow: false }] };
  }

  private goWithoutBrowser({ message }: Error): void {
    if (!this.browserIsMissing) this.web.notice(`Pages are read without their scripts. ${message}`);
    this.browserIsMissing = true;
  }
}

/** Gives the browser the document that is already here, and keeps its scripts from addresses that change things. */
function startingWith(reply: Reply, traffic: Traffic): Traffic {
  let isUnused = true;
  return {
    ...traffic,
    send(request, options) {
      if (isUnused && request.url === reply.url) {
        isUnused = false;
        return Promise.resolve(reply);
      }
      if (options?.asset || !isUnsafeLink(request.url, '')) return traffic.send(request, options);
      return Promise.reject(new RequestFailed(`${request.url} was not requested, since it could change something.`));
    },
  };
}
