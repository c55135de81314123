import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import { isUnsafeLink } from '../../forms/safety.js';
import { FILES_FOLDER, replaceFile } from '../../output/files.js';
import { extensionOf, webUrl } from '../../page/canonical.js';
import { downloadNamed, saveDownload } from '../../store/downloads.js';
import { fetchOwn, isHtml } from './own-pages.js';
import type { Pass } from './pass.js';

/** In characters, of which each may take four of the 255 bytes that a file name has. */
const STEM_LENGTH = 50;

/** The name that an address gives a file: in its path, or in a parameter as in `get?file=report.pdf`. */
const nameIn = (url: URL, types: readonly string[]): string | undefined =>
  [unescape(url.pathname), ...url.searchParams.values()].find((name) => types.includes(extensionOf(name)));

/** Safe on every system, and different for different addresses. Undefined if the file is of none of `types`. */
export function fileNameFor(url: URL, types: readonly string[]): string | undefined {
  const name = nameIn(url, types)?.split(/[/\\]/).at(-1);
  if (name === undefined) return undefined;
  const words = name
    .slice(0, name.lastIndexOf('.'))
    .normalize('NFC')
    .match(/[\p{L}\p{N}_]+/gu) ?? ['file'];
  const stem = Array.from(words.join('-')).slice(0, STEM_LENGTH).join('');
  return `${stem}-${createHash('sha256').update(url.href).digest('hex').slice(0, 10)}.${extensionOf(name)}`;
}

/** Saves the files that records link to, each once. */
export class Downloads {
  /** Those under way or not to be had. The store knows the rest. */
  readonly #claimed = new Set<string>();

  constructor(private readonly pass: Pass) {}

  /** Passes over whatever is not the address of a wanted file. Returns whether all were saved. */
  async saveAll(candidates: readonly string[]): Promise<boolean> {
    let settled = true;
    for (const candidate of candidates) {
      const url = /^https?:/i.test(candidate) ? webUrl(candidate) : undefined;
      const name = url && fileNameFor(url, this.pass.source.options.download);
      if (!name || this.#claimed.has(name) || isUnsafeLink(url.href, '')) continue;
      this.#claimed.add(name);
      if (!this.pass.halted && (await this.#save(url.href, `${FILES_FOLDER}/${name}`))) this.#claimed.delete(name);
      else settled = false;
    }
    return settled;
  }

  async #save(url: string, file: string): Promise<boolean> {
    const { pass } = this;
    const path = join(pass.run.options.out, file);
    if (existsSync(path) && (await downloadNamed(pass.run.store.db, file))) return true;
    // A page in place of the file is a login or an error page.
    const isFile: typeof isHtml = (headers) => /\.x?html?$/.test(file) || !headers['content-type'] || !isHtml(headers);
    const reply = await pass.attempt(url, () => fetchOwn(pass, url, isFile));
    if (!reply) return false;
    if (reply.status >= 300 || !isFile(reply.headers)) {
      pass.skipped++;
      return false;
    }
    await replaceFile(path, reply.body);
    await pass.commit((tx) => saveDownload(tx, { file, url, bytes: reply.body.length, at: new Date().toISOString() }));
    return true;
  }
}
