// Linked sites for crawls. A wing is one structure, a trap or real pages that look like one; a skin is the markup around it.
import { hashText } from '../../src/page/signature.js';
import type { Answer, Handler } from './server.js';

type Body = { readonly title?: string; readonly main: string; readonly head?: string } | { readonly raw: Answer };

export interface Wing {
  readonly entry: string;
  /** Texts that must each be on a kept page. */
  readonly real: readonly string[];
  /** The requests that a crawl may spend on it. */
  readonly budget: number;
  answer(path: string, params: URLSearchParams, token: () => string): Body | undefined;
}

const SYLLABLES = 'ba de fi go hu ka le mi no pu ra se ti vo wu za'.split(' ');
export const word = (seed: string) => [0, 4, 8].map((shift) => SYLLABLES[(hashText(seed) >>> shift) & 15]).join('');
export const phrase = (seed: string, words = 6) =>
  range(words)
    .map((i) => word(`${seed} ${i}`))
    .join(' ');
export const range = (length: number) => Array.from({ length }, (_, i) => i);
export const link = (href: string, text: string | number) => `<a href="${href}">${text}</a>`;
export const list = (items: readonly string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
export const numberIn = (path: string, prefix: string) =>
  path.startsWith(prefix) ? Number(path.slice(prefix.length)) : NaN;

export const story = (seed: string) => ({
  title: phrase(`${seed} title`, 3),
  main: `<h1>${phrase(`${seed} title`, 3)}</h1>${range(4)
    .map((i) => `<p>${phrase(`${seed} ${i}`, 30)}.</p>`)
    .join('')}`,
});
const storyText = (seed: string) => phrase(`${seed} 0`, 30);
export const stories = (kind: string, count: number) => range(count).map((n) => storyText(`${kind}${n}`));
export const storyLink = (href: string, seed: string) => link(href, phrase(`${seed} title`, 3));

export const dayAfter = (day: string, days: number) =>
  new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);

type Skin = (page: { title: string; main: string; head: string }, token: () => string) => string;
const MENU = list([link('/', 'Home'), link('/contact', 'Contact')]);

export const SKINS: Record<string, Skin> = {
  plain: ({ title, main, head }) =>
    `<html lang="en"><title>${title}</title>${head}<nav>${MENU}</nav><main>${main}</main>`,
  // Nothing in the markup tells the content from the menu, the advert and the clock.
  noisy: ({ title, main, head }, token) => `<html><title>${title} - Example</title>${head}<div class="top">${MENU}</div>
    <div class="x1"><b>${phrase(token(), 3)}</b><p>${phrase(token(), 12)}</p></div><div class="x2">${main}</div>
    <div class="x3"><p>All rights reserved by the owners of this site.</p><p>Served in ${hashText(token()) % 900} ms as ${token()}</p></div>`,
};

export function maze(wings: readonly Wing[], skin: Skin): Handler {
  let drawn = 0;
  const token = () => `${hashText(`${drawn++}`).toString(36)}7${hashText(`${drawn++}`).toString(36)}`;
  const home: Body = { title: 'Welcome', main: list(wings.map(({ entry }, i) => link(entry, phrase(`wing${i}`, 2)))) };
  return ({ path, params }) => {
    const own = { '/': home, '/contact': story('contact') }[path];
    const body = own ?? wings.map((wing) => wing.answer(path, params, token)).find(Boolean);
    return body && ('raw' in body ? body.raw : skin({ title: '', head: '', ...body }, token));
  };
}
