import { STATUS_CODES } from 'node:http';
import { blockReason } from '../extract/block.js';
import { decodeBody } from '../page/decode.js';
import { parsePage } from '../page/page.js';
import { shown, TryFailed } from './failures.js';
import type { Reply } from './traffic.js';

const BUSY_STATUSES = new Set([429, 502, 503, 504]);

/** The failure that a 429 or a 5xx stands for. */
export function statusFailure(url: URL, reply: Reply): TryFailed | undefined {
  const { status } = reply;
  if (status !== 429 && (status < 500 || status > 599)) return undefined;
  const block = reply.headers['retry-after'] ? undefined : blockShownIn(reply);
  // A 429 that only says so in words passes with time.
  if (block && (status !== 429 || block.includes('CAPTCHA'))) {
    return new TryFailed('blocked', `${shown(url)}: ${block} Ask the site's owner for access.`, reply);
  }
  const advice = status === 429 ? 'Try again with a longer --delay.' : 'Try again later.';
  const message = `${shown(url)} answered ${status} ${STATUS_CODES[status] ?? 'Server Error'}. ${advice}`;
  return new TryFailed(BUSY_STATUSES.has(status) ? 'busy' : 'broken', message, reply);
}

function blockShownIn({ url, headers, body }: Reply): string | undefined {
  try {
    return blockReason(200, parsePage(decodeBody(body, headers['content-type']).text, url));
  } catch {
    return undefined;
  }
}
