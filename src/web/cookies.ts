import { readFileSync } from 'node:fs';
import { Cookie, CookieJar } from 'tough-cookie';
import { z } from 'zod';
import { UsageError } from '../errors.js';
import { codeOf } from './failures.js';

const storageStateSchema = z.object({
  cookies: z
    .array(
      z.object({
        name: z.string(),
        value: z.string(),
        domain: z.string().min(1),
        path: z.string().default('/'),
        expires: z.number().default(-1),
        secure: z.boolean().default(false),
      }),
    )
    .default([]),
});

type StoredCookie = z.infer<typeof storageStateSchema>['cookies'][number];

/** The cookies in a file that Playwright saved. */
export function readStoredCookies(file: string): StoredCookie[] {
  try {
    return storageStateSchema.parse(JSON.parse(readFileSync(file, 'utf8'))).cookies;
  } catch (error) {
    // The parsers' messages quote the file, which is secret.
    const cause = codeOf(error) ? `cannot be read (${codeOf(error)})` : 'is not a storage state';
    throw new UsageError(
      `--storage-state: ${file} ${cause}. Save one with: npx playwright open --save-storage=FILE URL`,
    );
  }
}

export function jarWith(cookies: readonly StoredCookie[]): CookieJar {
  // Loose, as browsers are about a cookie without a name.
  const jar = new CookieJar(undefined, { looseMode: true });
  for (const { name, value, domain, path, expires, secure } of cookies) {
    const host = domain.replace(/^\./, '');
    const cookie = new Cookie({
      key: name,
      value,
      path,
      secure,
      // Only a leading dot shares a cookie with subdomains.
      domain: host === domain ? null : host,
      expires: expires < 0 ? 'Infinity' : new Date(expires * 1000),
    });
    jar.setCookieSync(cookie, `https://${host}/`, { ignoreError: true });
  }
  return jar;
}
