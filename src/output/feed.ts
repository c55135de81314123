import { hash } from 'node:crypto';
import type { Change } from '../store/changes.js';
import { changeText } from './change-text.js';
import { recordTitle } from './document-text.js';
// The same escaping holds in XML.
import { html as xml, isWebAddress } from './html/markup.js';

export const FEED_ENTRIES = 200;

const urnOf = (...parts: string[]): string => `urn:deeptrawl:${hash('sha256', JSON.stringify(parts)).slice(0, 32)}`;

/**
 * changes.atom (RFC 4287), from `changes` with the newest first. `source` is the folder's first source, which names the
 * feed. The same changes give the same bytes, so that a reader or a commit sees only real news.
 */
export function atomFeed(source: string, changes: readonly Change[]): string {
  const entry = (change: Change) => xml`<entry>
<id>${urnOf(change.source, change.id, change.change, change.at)}</id>
<title>${change.change}: ${recordTitle(change.fields) || change.id}</title>
<updated>${change.at}</updated>
<category term="${change.change}"/>${isWebAddress(change.url) && xml`<link href="${change.url}"/>`}
<content type="text">${changeText(change)}</content>
</entry>
`;
  return xml`<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>${urnOf(source)}</id>
<title>Changes at ${source}</title>
<updated>${changes[0]?.at ?? new Date(0).toISOString()}</updated>
<author><name>deeptrawl</name></author>
${changes.map(entry)}</feed>
`.source;
}
