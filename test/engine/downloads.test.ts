import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { harvest } from '../../src/index.js';
import { readLines, scratchFolder } from '../folders.js';
import { phrase } from '../sites/mazes.js';
import { askedOf, siteOf } from './crawling.js';

const IDS = Array.from({ length: 9 }, (_, i) => 410 + i * 7);
const pdf = (url: string) => `%PDF-1.4\n${url}`;
/** The three ways in which a reply shows that it is a PDF. */
const HEADERS: Record<string, string>[] = [
  { 'content-type': 'application/pdf' },
  { 'content-type': 'application/octet-stream', 'content-disposition': 'attachment; filename="akte.PDF"' },
  { 'content-type': 'application/octet-stream' },
];

/** A register whose files have no extension, among links that act on a record. */
async function register() {
  const state = { clock: '03.02.2020 09:15' };
  const entry = (id: number) =>
    `<li class="akte"><h3><a href="/akte/${id}">${phrase(`akte ${id}`, 3)}</a></h3><p>${phrase(`text ${id}`, 9)}</p>
      <a class="b" href="/b?n=${id}">${phrase(`beschluss ${id}`, 2)}</a> <a class="h" href="/h?n=${id}">Hifadhi</a>`;
  const page = (id: string) =>
    `<main><h1>${phrase(`akte ${id}`, 3)}</h1><dl><dt>Nummer<dd>${id}<dt>Abgerufen<dd>${state.clock}</dl>
      <p><a href="/a?n=${id}">Anlage herunterladen</a></p><p><a href="/tabelle?n=${id}">Tabelle (CSV)</a></p>
      <p><a href="/h?n=${id}">Hifadhi</a></p><p><a href="/h?kopie=${id}">PDF beantragen</a></p></main>`;
  const site = await siteOf(({ url }) => {
    const id = /\d+$/.exec(url)?.[0] ?? '';
    if (/^\/[ab]\?/.test(url)) return { headers: HEADERS[Number(id) % 3], body: pdf(url) };
    if (url.startsWith('/tabelle')) return { headers: { 'content-type': 'text/csv' }, body: 'a,b' };
    if (url.startsWith('/akte/')) return page(id);
    const form = '<form action="/liste"><input name="q"><button>Suchen</button></form>';
    return url.startsWith('/liste') ? `${form}<ul>${IDS.map(entry).join('')}</ul>` : url === '/' ? form : undefined;
  });
  return { site, state };
}

test('files are saved by what their links serve, each record names its own, and no action is followed', async () => {
  const { site, state } = await register();
  const out = scratchFolder();
  const options = { urls: [site.url], out, delayMs: 0, download: ['pdf'] };
  const saved = () =>
    readLines(out, 'records.jsonl').map(({ fields }) =>
      fields.downloads.map(({ file }: { file: string }) => readFileSync(join(out, file), 'utf8')),
    );
  await harvest(options);
  expect(saved()).toEqual(IDS.map((id) => [pdf(`/b?n=${id}`)]));
  expect(askedOf(site).filter((url) => url.startsWith('/akte/')).length).toBeLessThan(IDS.length);

  await harvest({ ...options, details: true });
  expect(saved()).toEqual(IDS.map((id) => [pdf(`/b?n=${id}`), pdf(`/a?n=${id}`)]));
  expect(readLines(out, 'changes.jsonl')).toEqual([]);

  state.clock = '04.02.2020 17:40';
  await harvest({ ...options, details: true });
  expect(readLines(out, 'changes.jsonl')).toEqual([]);
  expect(readLines(out, 'files.jsonl')).toHaveLength(2 * IDS.length);
  expect(askedOf(site).filter((url) => /^\/[abh]\?/.test(url))).toHaveLength(2 * IDS.length);
});
