import { gunzipSync } from 'node:zlib';
import type { CookieJar } from 'tough-cookie';
import { PageSkipped, RequestFailed, SiteBlocked } from '../../errors.js';
import type { SiteLessons } from '../../frontier/site-lessons.js';
import type { UrlKind, UrlStatus } from '../../frontier/states.js';
import { webUrl } from '../../page/canonical.js';
import { lengthOf } from '../../page/content.js';
import { decodeBody } from '../../page/decode.js';
import { readSitemap } from '../../page/sitemap.js';
import { type PageView, viewOf } from '../../page/view.js';
import { blockReason } from '../../extract/block.js';
import { TryFailed } from '../../web/failures.js';
import { LIMITS } from '../../web/limits.js';
import { pageOf } from '../../session/codecs.js';
import { asMember } from '../../session/login/account.js';
import type { Reply } from '../../web/traffic.js';
import type { Web } from '../web.js';
import { Renderer } from './renderer.js';

/** Redirects that are followed before the rest of the chain is taken for a trap. Real ones end within five. */
const USUAL_HOPS = 8;
const PERMANENT_REDIRECTS = new Set([301, 308]);
/** Most sites keep some pages from visitors, so one of these is a block only if the whole site answers with it. */
const DENIED = new Set([401, 403, 451]);
const LONGEST_BLOCK_PAGE = 1500;
const GONE = new Set([404, 410]);

export interface Validators {
  readonly etag: string | null;
  readonly last_modified: string | null;
}

export type Finding =
  | { readonly kind: 'page'; readonly view: PageView; readonly validators: Validators }
  | { readonly kind: 'sitemap'; readonly index: boolean; readonly urls: readonly URL[] }
  | { readonly kind: 'unchanged' }
  /** A redirect to an address that was not requested. */
  | { readonly kind: 'elsewhere' }
  | ({ readonly kind: 'nothing'; readonly note?: string } & UrlStatus);

export type Visit = Finding & {
  /** Where the redirects ended. */
  readonly url: URL;
  /** Whether there were redirects, all of them permanent. */
  readonly moved?: boolean;
};

export interface PageRequest {
  readonly url: URL;
  readonly kind: UrlKind;
  readonly isStart: boolean;
  readonly lessons: SiteLessons;
  /** Makes the request conditional. */
  readonly validators?: Validators;
  /** Follows a chain of redirects as far as a browser would. */
  readonly patient?: boolean;
  readonly follows: (target: URL) => Promise<boolean>;
}

/** Gets what is at an address. It throws only what ends the run. */
export class Fetcher {
  private readonly jar: CookieJar;
  private readonly renderer: Renderer;

  constructor(private readonly web: Web) {
    this.jar = web.traffic.newJar();
    this.renderer = new Renderer(web);
  }

  async visit(wanted: PageRequest): Promise<Visit> {
    let { url } = wanted;
    let permanent = true;
    for (let hops = 0; hops <= (wanted.patient ? LIMITS.redirects : USUAL_HOPS); hops++) {
      const moved = hops > 0 && permanent;
      try {
        const { reply, target } = await this.request(url, wanted.kind, hops === 0 ? wanted.validators : undefined);
        if (!target) return { ...(await this.read(reply, wanted)), url, moved };
        permanent &&= PERMANENT_REDIRECTS.has(reply.status);
        if (!(await wanted.follows(target))) return { kind: 'elsewhere', url: target, moved: permanent };
        url = target;
      } catch (error) {
        return { ...findingOf(error), url, moved };
      }
    }
    const status: UrlStatus = wanted.patient
      ? { state: 'skipped', reason: 'too-many-redirects' }
      : { state: 'demoted', reason: 'redirect-chain' };
    return { kind: 'nothing', ...status, url: wanted.url };
  }

  /** What a reply holds that was fetched for another purpose. */
  async adopt(reply: Reply, wanted: PageRequest): Promise<Visit> {
    return { ...(await this.read(reply, wanted).catch(findingOf)), url: wanted.url };
  }

  private async read(reply: Reply, { kind, lessons, validators, isStart }: PageRequest): Promise<Finding> {
    const { status, headers, body } = reply;
    if (status === 304 && validators) return { kind: 'unchanged' };
    const succeeded = status >= 200 && status < 300;
    if (succeeded && kind === 'sitemap') return { kind: 'sitemap', ...readSitemap(sitemapText(body)) };
    if (GONE.has(status)) return { kind: 'nothing', state: 'fetched', reason: 'not-found' };
    const refused: Finding = { kind: 'nothing', state: 'fetched', reason: 'refused', note: `HTTP ${status}` };
    if (DENIED.has(status) && !isStart) return refused;
    const page = isHtml(headers) && !isBinary(body) ? pageOf(reply) : undefined;
    const plain = page && viewOf(page, headers['x-robots-tag']);
    const block =
      succeeded && plain && lengthOf(plain.content) > LONGEST_BLOCK_PAGE ? undefined : blockReason(status, page);
    if (block) throw new SiteBlocked(`${reply.url}: ${block}`);
    if (!succeeded) return refused;
    if (!plain) return { kind: 'nothing', state: 'fetched', reason: 'file', note: headers['content-type'] };
    const view = await this.renderer.best(reply, plain, lessons.rendering);
    // The shell of a scripted page stays the same while its content changes.
    const { etag = null, 'last-modified': modified = null } = view === plain ? headers : {};
    return { kind: 'page', view, validators: { etag, last_modified: modified } };
  }

  private async request(url: URL, kind: UrlKind, validators?: Validators): Promise<{ reply: Reply; target?: URL }> {
    const headers: Record<string, string> = {};
    if (validators?.etag) headers['if-none-match'] = validators.etag;
    if (validators?.last_modified) headers['if-modified-since'] = validators.last_modified;
    let target: URL | undefined;
    const [request, { traffic, account }] = [{ method: 'GET', url: url.href }, this.web];
    const read = () =>
      traffic.fetch({ ...request, headers }, account ? traffic.newJar() : this.jar, {
        wantsBody: kind === 'sitemap' ? undefined : isHtml,
        orInBrowser: true,
        follow(location) {
          target = webUrl(location);
          return false;
        },
      });
    const folder = url.pathname.replace(/[^/]*$/, '').replace(/[^/]*\d[^/]*/g, '*');
    const reply = await asMember(
      account,
      folder,
      () => ((target = undefined), read()),
      (reply) => ({ request, reply }),
    );
    return { reply, target };
  }
}

const isHtml = ({ 'content-type': type }: Reply['headers']): boolean => !type || /^[^;]*html/i.test(type);

/** Text has no NUL, unless it is UTF-16 and says so with its first byte. */
const isBinary = (body: Buffer): boolean => body.subarray(0, 512).includes(0) && (body[0] ?? 0) < 0xfe;

function sitemapText(body: Buffer): string {
  if (body[0] !== 0x1f || body[1] !== 0x8b) return decodeBody(body).text;
  try {
    return decodeBody(gunzipSync(body, { maxOutputLength: LIMITS.bodyBytes })).text;
  } catch {
    throw new PageSkipped('too-large', 'The sitemap is damaged, or too large once unpacked.');
  }
}

function findingOf(error: unknown): Finding {
  if (error instanceof PageSkipped)
    return { kind: 'nothing', state: 'skipped', reason: error.reason, note: error.message };
  if (!(error instanceof RequestFailed || error instanceof SiteBlocked)) throw error;
  const blocked = error instanceof SiteBlocked || (error instanceof TryFailed && showsBlock(error.reply));
  return { kind: 'nothing', state: 'failed', reason: blocked ? 'blocked' : null, note: error.message };
}

function showsBlock(reply?: Reply): boolean {
  try {
    return reply !== undefined && blockReason(reply.status, pageOf(reply)) !== undefined;
  } catch (error) {
    if (error instanceof PageSkipped) return false;
    throw error;
  }
}
