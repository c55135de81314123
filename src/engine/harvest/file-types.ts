import { createRequire } from 'node:module';
import { unescape } from 'node:querystring';
import { extensionOf } from '../../page/canonical.js';
import type { Reply } from '../../web/traffic.js';

const { extensions } = createRequire(import.meta.url)('mime-types') as {
  extensions: Record<string, string[] | undefined>;
};

/** Media types that servers give to any file. */
const VAGUE = /^$|octet-?stream|download|unknown|binary/;

/** The extensions that fit a reply by its headers. Undefined if those do not tell. */
export function statedTypes(headers: Reply['headers']): readonly string[] | undefined {
  const media = (headers['content-type'] ?? '').replace(/;.*/s, '').trim().toLowerCase();
  const name = /filename\*?\s*=\s*"?([^";]+)/i.exec(headers['content-disposition'] ?? '')?.[1];
  const named = extensionOf(unescape(name ?? '').trim());
  return named ? [named] : VAGUE.test(media) ? undefined : (extensions[media.replace('x-pdf', 'pdf')] ?? []);
}

/** The one of `types` that a reply is, by its headers or else by its first bytes. */
export async function servedType({ headers, body }: Reply, types: readonly string[]): Promise<string | undefined> {
  const fitting = statedTypes(headers) ?? [(await (await import('file-type')).fileTypeFromBuffer(body))?.ext];
  return types.find((type) => fitting.includes(type));
}
