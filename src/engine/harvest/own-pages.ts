import { RequestFailed, SiteBlocked } from '../../errors.js';
import { isUnsafeLink } from '../../forms/safety.js';
import { looksLikeFile } from '../../page/canonical.js';
import { textOf } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import type { Fields, Json } from '../../extract/answer.js';
import { blockReason } from '../../extract/block.js';
import { pageOf } from '../../session/codecs.js';
import { asMember } from '../../session/login/account.js';
import type { Reply } from '../../web/traffic.js';
import type { Pass } from './pass.js';

/** Shorter values turn up in any page by chance. */
const TELLING_LENGTH = 4;

export const isHtml = (headers: Reply['headers']): boolean => /html/i.test(headers['content-type'] ?? 'html');
export const isGone = ({ status }: Reply): boolean => status === 404 || status === 410;

/** Whether a record's link leads to its own page or file, and does nothing to the record. */
export const mayOpen = ({ source, layout }: Pass, url: string): boolean =>
  !isUnsafeLink(url, '') &&
  (source.options.trustLinks || looksLikeFile(new URL(url)) || typeof layout.link?.action !== 'string');

/** A GET with the form's cookies. It throws for every error but "not found". */
export async function fetchOwn(pass: Pass, url: string, wantsBody: typeof isHtml): Promise<Reply> {
  const follow = (next: string): boolean => !isUnsafeLink(next, '');
  const [request, { traffic, site }, { account }] = [{ method: 'GET', url }, pass.source, pass.run];
  const read = () =>
    traffic.fetch(request, account ? traffic.newJar() : site.cookies, { wantsBody, follow, orInBrowser: true });
  const reply = await asMember(account, wantsBody === isHtml ? 'record' : 'file', read, (reply) => ({
    request,
    reply,
  }));
  if (reply.status < 400 || isGone(reply)) return reply;
  const blocked = blockReason(reply.status, isHtml(reply.headers) ? pageOf(reply) : undefined);
  throw blocked ? new SiteBlocked(blocked) : new RequestFailed(`The site answered with status ${reply.status}.`);
}

/** The page in a reply, unless it is a file or an error. Throws for a block page. */
export function pageIn(reply: Reply): Page | undefined {
  if (reply.status >= 300 || !isHtml(reply.headers)) return undefined;
  const page = pageOf(reply);
  const blocked = blockReason(reply.status, page);
  if (blocked) throw new SiteBlocked(blocked);
  return page;
}

/** Every value in `fields` as text, however deeply it is nested. */
export const textsIn = (value: Json): string[] =>
  typeof value === 'object' ? Object.values(value ?? {}).flatMap(textsIn) : [String(value)];

/** How many of a record's values a page shows. */
export function valuesShown(page: Page, fields: Fields): number {
  const text = textOf(page.root);
  return textsIn(fields).filter((value) => value.length >= TELLING_LENGTH && text.includes(value)).length;
}
