import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import { handlerOf } from '../../forms/links.js';
import { isUnsafeLink } from '../../forms/safety.js';
import { FILES_FOLDER, replaceFile } from '../../output/files.js';
import { extensionOf, looksLikeFile, webUrl } from '../../page/canonical.js';
import { downloadNamed, saveDownload } from '../../store/downloads.js';
import { servedType, statedTypes } from './file-types.js';
import { fetchOwn, isHtml } from './own-pages.js';
import type { Pass } from './pass.js';

/** In characters, of which each may take four of the 255 bytes that a file name has. */
const STEM_LENGTH = 50;
/** After so many links of one pattern have served pages and none a file, the rest are taken for pages. */
const PAGES_ASKED = 5;

/** The name that an address gives a file: in its path, or in a parameter as in `get?file=report.pdf`. */
const nameIn = (url: URL, types: readonly string[]): string | undefined =>
  [unescape(url.pathname), ...url.searchParams.values()].find((name) => types.includes(extensionOf(name)));

/** Safe on every system, and different for different addresses. Undefined if the address names none of `types`. */
export function fileNameFor(url: URL, types: readonly string[]): string | undefined {
  const name = nameIn(url, types);
  return name && `${stemFor(url, name)}.${extensionOf(name)}`;
}

function stemFor(url: URL, name = unescape(url.pathname)): string {
  const last = name.split(/[/\\]/).at(-1) ?? '';
  const words = last
    .replace(/\.[^.]*$/, '')
    .normalize('NFC')
    .match(/[\p{L}\p{N}_]+/gu) ?? ['file'];
  const stem = Array.from(words.join('-')).slice(0, STEM_LENGTH).join('');
  return `${stem}-${hash('sha256', url.href).slice(0, 10)}`;
}

/** A link of a record, and the evidence that it may be asked what it serves. */
export interface FileLink {
  readonly href: string;
  /** `file`: it says that it serves one. `reads`: it is known only to change nothing. `none`: its extension must tell. */
  readonly evidence: 'file' | 'reads' | 'none';
}

/** The saved file within the output folder; null if the link serves no wanted file; undefined if it could not be had. */
type Outcome = string | null | undefined;

/** Saves the files that records link to, each once. */
export class Downloads {
  /** By address: those under way, or not to be had. The store knows the rest. */
  readonly #outcomes = new Map<string, Promise<Outcome>>();
  /** By pattern of address: how many served a page. Once one has served a file, none is given up. */
  readonly #pages = new Map<string, number>();

  constructor(private readonly pass: Pass) {}

  /** The files that are saved, and whether those are all. */
  async saveAll(candidates: readonly FileLink[]): Promise<{ saved: { file: string; url: string }[]; done: boolean }> {
    const saved = new Map<string, string>();
    let done = true;
    for (const { href, evidence } of candidates) {
      const url = /^https?:/i.test(href) ? webUrl(href) : undefined;
      if (!url || saved.has(url.href) || !this.#isWorthAsking(url, evidence)) continue;
      const outcome = this.#outcomes.get(url.href) ?? this.#save(url);
      this.#outcomes.set(url.href, outcome);
      const file = await outcome;
      if (file) {
        saved.set(url.href, file);
        this.#outcomes.delete(url.href);
      } else if (file === undefined) done = false;
    }
    return { saved: [...saved].map(([url, file]) => ({ file, url })), done };
  }

  #isWorthAsking(url: URL, evidence: FileLink['evidence']): boolean {
    if (isUnsafeLink(url.href, '')) return false;
    if (fileNameFor(url, this.pass.source.options.download)) return true;
    if (evidence === 'none' || looksLikeFile(url)) return false;
    return evidence === 'file' || (this.#pages.get(patternOf(url)) ?? 0) < PAGES_ASKED;
  }

  async #save(url: URL): Promise<Outcome> {
    const { pass } = this;
    const { out } = pass.run.options;
    const types = pass.source.options.download;
    const named = fileNameFor(url, types);
    for (const name of named ? [named] : types.map((type) => `${stemFor(url)}.${type}`)) {
      const file = `${FILES_FOLDER}/${name}`;
      if (existsSync(join(out, file)) && (await downloadNamed(pass.db, file))) return file;
    }
    // A page in place of a named file is a login or an error page.
    const isWanted: typeof isHtml = (headers) =>
      named
        ? /\.x?html?$/.test(named) || !headers['content-type'] || !isHtml(headers)
        : (statedTypes(headers)?.some((type) => types.includes(type)) ?? true);
    const reply = pass.halted ? undefined : await pass.attempt(url.href, () => fetchOwn(pass, url.href, isWanted));
    if (!reply) return undefined;
    if (reply.status >= 300 || (named && !isWanted(reply.headers))) {
      pass.skipped++;
      return undefined;
    }
    const type = named ? extensionOf(named) : await servedType(reply, types);
    const isPage = type === undefined && isHtml(reply.headers);
    if (!named) this.#pages.set(patternOf(url), isPage ? (this.#pages.get(patternOf(url)) ?? 0) + 1 : -Infinity);
    if (type === undefined) return null;
    const file = `${FILES_FOLDER}/${named ?? `${stemFor(url)}.${type}`}`;
    await replaceFile(join(out, file), reply.body);
    const download = { file, url: url.href, bytes: reply.body.length, at: new Date().toISOString() };
    await pass.commit((tx) => saveDownload(tx, download));
    return file;
  }
}

/** What addresses of one kind share. Without parameters, the last segment may be a record's name. */
const patternOf = (url: URL): string =>
  url.host + (url.search ? handlerOf(url) : handlerOf(url).replace(/[^/]*\/?$/, ''));
