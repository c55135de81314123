import { readFileSync } from 'node:fs';
import { Cookie, CookieJar } from 'tough-cookie';
import { z } from 'zod';
import { UsageError } from '../errors.js';
import { codeOf } from './failures.js';
import { asOctets, asText } from './request-headers.js';

/** Cookie extensions have other words for these than Playwright. */
const SAME_SITE = new Map<unknown, 'Strict' | 'None'>([
  ['strict', 'Strict'],
  ['none', 'None'],
  ['no_restriction', 'None'],
]);

const named = z.object({ name: z.string(), value: z.string() });
const storedCookie = z.looseObject({
  ...named.shape,
  domain: z.string().min(1),
  path: z.string().default('/'),
  expires: z.number().default(-1),
  secure: z.boolean().default(false),
  httpOnly: z.boolean().default(false),
  sameSite: z
    .string()
    .nullish()
    .transform((given) => SAME_SITE.get(given?.toLowerCase()) ?? 'Lax'),
});
const storageState = z.object({
  cookies: z.array(storedCookie).default([]),
  origins: z.array(z.looseObject({ origin: z.url(), localStorage: z.array(named).default([]) })).default([]),
});

type BrowserCookie = Pick<z.infer<typeof storedCookie>, 'name' | 'value' | 'domain' | 'path' | 'expires' | 'secure'>;

/** A file that Playwright saved, with all that Playwright needs to load it filled in. */
export function readStorageState(file: string): z.infer<typeof storageState> {
  try {
    return storageState.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (error) {
    // The parsers' messages quote the file, which is secret.
    const cause = codeOf(error) ? `cannot be read (${codeOf(error)})` : 'is not a storage state';
    throw new UsageError(
      `--storage-state: ${file} ${cause}. Save one with: npx playwright open --save-storage=FILE URL`,
    );
  }
}

/** Loose, as browsers are about a cookie without a name. */
export const jarWith = (cookies: readonly BrowserCookie[]): CookieJar =>
  addBrowserCookies(new CookieJar(undefined, { looseMode: true }), cookies);

export function addBrowserCookies(jar: CookieJar, cookies: readonly BrowserCookie[]): CookieJar {
  for (const cookie of cookies) keepCookie(jar, asSetCookie(cookie), `https://${cookie.domain.replace(/^\./, '')}/`);
  return jar;
}

export const asSetCookie = ({ name, value, domain, path, expires, secure }: BrowserCookie): string =>
  new Cookie({
    ...{ key: asOctets(name), value: asOctets(value), path: asOctets(path), secure },
    // Only a leading dot shares a cookie with subdomains.
    domain: domain.startsWith('.') ? domain.slice(1) : null,
    expires: expires < 0 ? 'Infinity' : new Date(expires * 1000),
  }).toString();

/** tough-cookie unescapes a request's path before it compares, and so a cookie's must be unescaped too. */
export function keepCookie(jar: CookieJar, header: string, url: string): void {
  const cookie = Cookie.parse(header, { loose: true });
  if (!cookie) return;
  try {
    cookie.path &&= decodeURI(asText(cookie.path));
  } catch {
    // It leaves such a path as it is in a request too.
  }
  jar.setCookieSync(cookie, url, { ignoreError: true });
}
