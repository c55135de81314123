import type { CookieJar } from 'tough-cookie';
import { getDomain } from 'tldts';
import type { Submission } from '../../forms/model.js';
import { isUnsafeLink } from '../../forms/safety.js';
import { headersWhere, withoutCredentials } from '../../web/request-headers.js';
import type { Exchange, Reply, Traffic } from '../../web/traffic.js';
import { pageOf } from '../codecs.js';
import { isLoginPage } from './form.js';
import { Comparison, Features, Marks } from './membership.js';

interface Kind {
  readonly marks: Marks;
  /** Of the reply that was compared. An empty answer is the same for everyone, so a much larger one is compared anew. */
  readonly bytes: number;
}

const siteOf = (url: string): string => getDomain(url) ?? new URL(url).hostname;
const follow = (url: string): boolean => !isUnsafeLink(url, '');

/**
 * Decides whether replies came to a member. One that has the marks of its kind did. For any other the site's probe is
 * sent, which is the first request found to tell the two apart: a session that is alive now was alive then.
 */
export class Watch {
  private readonly probes = new Map<string, Comparison>();
  private readonly kinds = new Map<string, Kind>();

  constructor(
    private readonly traffic: Traffic,
    private readonly guestJar: CookieJar,
    private readonly withTokens: (request: Submission) => Submission,
  ) {}

  /** Whether the session has been seen to make a difference on this site. */
  tells(url: string): boolean {
    return this.probes.has(siteOf(url));
  }

  /** `kind` names replies that look alike. By default they are those of one endpoint. */
  async isMember({ request, reply }: Exchange, kind?: string): Promise<boolean> {
    const probe = this.probes.get(siteOf(request.url));
    const isTurnedAway = () => reply.status === 401 || (reply.url !== request.url && isLoginPage(pageOf(reply)));
    if (!probe && !kind && isTurnedAway()) return false;
    if (reply.status >= 300) return reply.status === 304 || this.isAlive(request.url);

    const features = new Features(reply);
    const { host, pathname } = new URL(request.url);
    const key = `${host} ${kind ?? `${request.method} ${pathname.replace(/[^/]*\d[^/]*/g, '*')}`}`;
    const known = this.kinds.get(key);
    if (known?.marks.vouchFor(features) || probe?.marks.vouchFor(features)) return true;
    if (!probe) return (known && reply.body.length <= known.bytes * 2) || this.findProbe(key, request, reply, features);

    if (!(await this.isAlive(request.url, request.headers))) return false;
    // A guest's POST lacks the form's token, so its reply says nothing about a session that ends.
    const compared = !known && request.method === 'GET' && (await this.compare(request, features));
    const marks = known?.marks ?? (compared ? compared.marks : probe.marks.copy());
    marks.narrowTo(features);
    this.kinds.set(key, { marks, bytes: reply.body.length });
    return true;
  }

  /** `headers` are those of the latest call, whose token may be newer than the probe's. */
  async isAlive(url: string, headers: Submission['headers'] = {}): Promise<boolean> {
    const probe = this.probes.get(siteOf(url));
    if (!probe) return true;
    const own = probe.request.headers ?? {};
    const newer = headersWhere(headers, (name) => name in own && !(name in withoutCredentials(own)));
    return !probe.isGuest(new Features(await this.asMember({ ...probe.request, headers: { ...own, ...newer } })));
  }

  private async findProbe(key: string, request: Submission, reply: Reply, features: Features): Promise<boolean> {
    const comparison = await this.compare(request, features);
    const repeat = comparison.tells ? await this.asMember(request) : reply;
    const again = new Features(repeat);
    const hasEnded = comparison.leaning(again) < 0;
    // A request that can be sent only once is refused the second time, whoever sends it.
    const isRepeatable = repeat.status < 400 && (request.method === 'GET' || !hasEnded);
    if (!hasEnded) comparison.settle(again);
    if (isRepeatable && comparison.tells) this.probes.set(siteOf(request.url), comparison);
    this.kinds.set(key, { marks: isRepeatable ? comparison.marks : new Marks(), bytes: reply.body.length });
    return !(isRepeatable && hasEnded);
  }

  private async compare(request: Submission, member: Features): Promise<Comparison> {
    const anonymous = { ...request, headers: withoutCredentials(request.headers) };
    const asGuest = async () =>
      new Features(await this.traffic.fetch(anonymous, this.guestJar, { follow, asGuest: true, unarchived: true }));
    const first = await asGuest();
    const rough = new Comparison(request, member, [first]);
    return rough.tells ? new Comparison(request, member, [first, await asGuest()]) : rough;
  }

  private asMember(request: Submission): Promise<Reply> {
    const headers = headersWhere(request.headers, (name) => name !== 'cookie');
    return this.traffic.fetch(this.withTokens({ ...request, headers }), this.traffic.newJar(), { follow });
  }
}
