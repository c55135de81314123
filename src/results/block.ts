import { textOf } from '../page/dom.js';
import type { Page } from '../page/page.js';

/** Why a reply is a CAPTCHA or a block page; undefined if it is neither. */
export function blockReason(status: number, page?: Page): string | undefined {
  const text = page ? textOf(page.root) : '';
  if (text.length < 600 && /captcha|you are (?:a )?human|not a robot/i.test(text)) return 'the site asks for a CAPTCHA';
  return status === 451 ? 'the site denies access (HTTP 451)' : undefined;
}
