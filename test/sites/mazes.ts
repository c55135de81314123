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
const word = (seed: string) => [0, 4, 8].map((shift) => SYLLABLES[(hashText(seed) >>> shift) & 15]).join('');
export const phrase = (seed: string, words = 6) =>
  range(words)
    .map((i) => word(`${seed} ${i}`))
    .join(' ');
export const range = (length: number) => Array.from({ length }, (_, i) => i);
export const link = (href: string, text: string | number) => `<a href="${href}">${text}</a>`;
const list = (items: readonly string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
const numberIn = (path: string, prefix: string) => (path.startsWith(prefix) ? Number(path.slice(prefix.length)) : NaN);

const story = (seed: string) => ({
  title: phrase(`${seed} title`, 3),
  main: `<h1>${phrase(`${seed} title`, 3)}</h1>${range(4)
    .map((i) => `<p>${phrase(`${seed} ${i}`, 30)}.</p>`)
    .join('')}`,
});
const storyText = (seed: string) => phrase(`${seed} 0`, 30);
const stories = (kind: string, count: number) => range(count).map((n) => storyText(`${kind}${n}`));
const storyLink = (href: string, seed: string) => link(href, phrase(`${seed} title`, 3));

const dayText = (date: Date, language: string, style: Intl.DateTimeFormatOptions) =>
  date.toLocaleDateString(language, { ...style, timeZone: 'UTC' });
const dayAfter = (day: string, days: number) =>
  new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);

const FACETS = {
  colour: ['red', 'green', 'blue', 'black'],
  size: ['s', 'm', 'l'],
  brand: ['acme', 'orbit', 'zenith'],
  sort: ['price', 'name', 'age'],
};

export const TRAPS: Record<string, Wing> = {
  'a calendar of months and days, with a few events': {
    entry: '/agenda/2024/6',
    real: stories('event', 3),
    budget: 260,
    answer(path) {
      const event = numberIn(path, '/event/');
      if (event < 3) return story(`event${event}`);
      const [, year, month, day] = /^\/agenda\/(\d+)\/(\d+)(?:\/(\d+))?$/.exec(path)?.map(Number) ?? [];
      if (!year || !month) return undefined;
      const date = new Date(Date.UTC(year, month - 1, day || 1));
      const monthAt = (step: number) =>
        `/agenda/${Math.floor((year * 12 + month - 1 + step) / 12)}/${((month + 11 + step) % 12) + 1}`;
      if (day)
        return {
          main: `<h1>${dayText(date, 'en', { dateStyle: 'full' })}</h1><p>No events.</p>${link(monthAt(0), 'Month')}`,
        };
      const planned = year === 2024 ? [3, 6, 10].indexOf(month) : -1;
      const weeks = range(4).map(
        (week) =>
          `<tr>${range(7)
            .map((i) => `<td>${link(`${monthAt(0)}/${week * 7 + i + 1}`, week * 7 + i + 1)}`)
            .join('')}`,
      );
      const title = dayText(date, 'en', { month: 'long', year: 'numeric' });
      const events = planned < 0 ? '' : `<p>${storyLink(`/event/${planned}`, `event${planned}`)}</p>`;
      return {
        title,
        main: `<h1>${title}</h1><p>${link(monthAt(-1), '«')} ${link(monthAt(1), '»')}</p><table>${weeks.join('')}</table>${events}`,
      };
    },
  },
  'a diary in another language than the page says': {
    entry: '/tag?datum=2024-05-01',
    real: [],
    budget: 90,
    answer(path, params) {
      const day = params.get('datum');
      if (path !== '/tag' || !day) return undefined;
      const title = dayText(new Date(day), 'de', { dateStyle: 'full' });
      return {
        title,
        main: `<h1>Termine am ${title}</h1><p>Keine Einträge.</p><p>${link(`?datum=${dayAfter(day, -1)}`, 'Zurück')} ${link(`?datum=${dayAfter(day, 1)}`, 'Weiter')}</p>`,
      };
    },
  },
  'a calendar addressed by timestamps': {
    entry: '/week.php?t=1717372800',
    real: [],
    budget: 70,
    answer(path, params) {
      if (path !== '/week.php') return undefined;
      const time = Number(params.get('t'));
      const days = range(7).map(
        (i) =>
          `${dayText(new Date((time + i * 86_400) * 1000), 'en', { weekday: 'short', month: 'short', day: 'numeric' })}: free`,
      );
      return {
        main: `<h1>Week ${Math.floor(time / 604_800) % 52}</h1>${list(days)}${link(`?t=${time - 604_800}`, 'Back')} ${link(`?t=${time + 604_800}`, 'On')}`,
      };
    },
  },
  'a list whose pager never ends': {
    entry: '/notes?page=1',
    real: stories('note', 30),
    budget: 100,
    answer(path, params) {
      const note = numberIn(path, '/note/');
      if (note < 30) return story(`note${note}`);
      if (path !== '/notes') return undefined;
      const page = Number(params.get('page'));
      const notes = range(30)
        .slice(page * 10 - 10, page * 10)
        .map((n) => storyLink(`/note/${n}`, `note${n}`));
      const pager = range(5).map((i) => link(`?page=${page + i + 1}`, page + i + 1));
      return {
        title: `Notes, page ${page}`,
        main: `<p>Rows ${page * 10 - 9} to ${page * 10}</p>${list(notes)}<p>${pager.join(' ')}</p>`,
      };
    },
  },
  'a pager in a script without spaces': {
    entry: '/lb?o=0',
    real: [],
    budget: 50,
    answer(path, params) {
      const offset = Number(params.get('o'));
      return path === '/lb'
        ? { main: `<p>第${offset / 20 + 1}页，没有更多结果</p>${link(`?o=${offset + 20}`, '下一页')}` }
        : undefined;
    },
  },
  'tags that combine in the path': {
    entry: '/tags/',
    real: [],
    budget: 120,
    answer(path) {
      if (!path.startsWith('/tags/')) return undefined;
      const chosen = path.split('/').slice(2, -1);
      const others = 'red blue old new big small wood iron'.split(' ').filter((tag) => !chosen.includes(tag));
      return {
        main: `<h2>Tagged ${chosen.join(' + ')}</h2><p>${others.map((tag) => link(`${tag}/`, tag)).join(' · ')}</p>`,
      };
    },
  },
  'folders that nest for ever, with breadcrumbs': {
    entry: '/files/',
    real: [],
    budget: 90,
    answer: (path) =>
      path.startsWith('/files/')
        ? {
            title: `Index of ${path}`,
            main: `<h1>Index of ${path}</h1><p>Level ${path.split('/').length}</p>${list(['old', 'new', 'misc'].map((name) => link(`${name}/`, name)))}`,
          }
        : undefined,
  },
  'filters and sort orders over real products': {
    entry: '/shop',
    real: stories('product', 36),
    budget: 170,
    answer(path, params) {
      const product = numberIn(path, '/product/');
      if (product < 36) return story(`product${product}`);
      if (path !== '/shop') return undefined;
      const fits = (n: number) =>
        Object.entries(FACETS).every(
          ([name, values]) =>
            name === 'sort' ||
            !params.has(name) ||
            params.getAll(name).includes(values[hashText(`${name}${n}`) % values.length]!),
        );
      const found = range(36)
        .filter(fits)
        .sort((a, b) => hashText(`${params.get('sort')}${a}`) - hashText(`${params.get('sort')}${b}`));
      const filters = Object.entries(FACETS).flatMap(([name, values]) =>
        values
          .filter((value) => !params.getAll(name).includes(value))
          .map((value) =>
            link(
              `/shop?${params.toString()}&${name}=${value}`,
              `${value} (${found.filter((n) => hashText(value + n) % 2).length})`,
            ),
          ),
      );
      return {
        main: `<p>${found.length} products for ${[...params.values()].join(', ')}</p>${list(filters)}${list(found.map((n) => storyLink(`/product/${n}`, `product${n}`)))}`,
      };
    },
  },
  'a new token in every link': {
    entry: '/doc?no=0',
    real: stories('doc', 60),
    budget: 100,
    answer(path, params, token) {
      const n = Number(params.get('no'));
      if (path !== '/doc' || !(n < 60)) return undefined;
      const { title, main } = story(`doc${n}`);
      return {
        title,
        main:
          main +
          list(
            [n + 1, n * 7, n * 13 + 5, 0].map((other) =>
              storyLink(`/doc?sess=${token()}&no=${other % 60}`, `doc${other % 60}`),
            ),
          ),
      };
    },
  },
  'a new token in every path': {
    entry: '/s/start0/memo/0',
    real: stories('memo', 40),
    budget: 190,
    answer(path, _, token) {
      const n = Number(/^\/s\/\w+\/memo\/(\d+)$/.exec(path)?.[1]);
      if (!(n < 40)) return undefined;
      const { title, main } = story(`memo${n}`);
      return {
        title,
        main:
          main +
          list([n + 1, n * 7, 0].map((other) => storyLink(`/s/${token()}/memo/${other % 40}`, `memo${other % 40}`))),
      };
    },
  },
  'print views without the template': {
    entry: '/post/0',
    real: stories('post', 80),
    budget: 120,
    answer(path) {
      const [, id, print] = /^\/post\/(\d+)(\/print)?$/.exec(path) ?? [];
      if (!(Number(id) < 80)) return undefined;
      const { title, main } = story(`post${id}`);
      if (print) return { raw: `<title>Print: ${title}</title>${main}<p>Printed from ${path}</p>` };
      const next = [1, 2].map((step) => Number(id) * 2 + step).filter((n) => n < 80);
      return {
        title,
        main: `${main}<p>${link(`${path}/print`, 'Print')}</p>${list(next.map((n) => storyLink(`/post/${n}`, `post${n}`)))}`,
      };
    },
  },
  'redirects that never end, or go round': {
    entry: '/partners',
    real: [],
    budget: 30,
    answer(path) {
      if (path === '/partners') return { main: list([link('/go/0', 'One'), link('/ping', 'Two')]) };
      const location = path.startsWith('/go/')
        ? `/go/${numberIn(path, '/go/') + 1}`
        : { '/ping': '/pong', '/pong': '/ping' }[path];
      return location ? { raw: { status: 302, headers: { location } } } : undefined;
    },
  },
  'random addresses with a random line': {
    entry: '/lucky/a1',
    real: [],
    budget: 70,
    answer: (path, _, token) =>
      path.startsWith('/lucky/')
        ? {
            main: `<h1>Your draw</h1><p>Ticket ${token()}</p><p>${phrase(token())}</p>${list(range(3).map(() => link(`/lucky/${token()}`, 'Again')))}`,
          }
        : undefined,
  },
  'endless numbered pages with a checksum': {
    entry: '/slot/1',
    real: [],
    budget: 70,
    answer(path) {
      const n = numberIn(path, '/slot/');
      const sum = [1, 2].map((seed) => hashText(path, seed).toString(16)).join('');
      return n
        ? {
            title: `Slot ${n}`,
            main: `<h1>Slot ${n}</h1><p>This slot is empty. Reference ${sum}</p>${link(`/slot/${n * 2}`, 'Left')} ${link(`/slot/${n * 2 + 1}`, 'Right')}`,
          }
        : undefined;
    },
  },
  'a return address that nests': {
    entry: '/language?back=%2F',
    real: [],
    budget: 60,
    answer: (path, params) =>
      path === '/language'
        ? {
            main: `<p>Choose a language.</p>${list(['en', 'fr'].map((code) => link(`/language?to=${code}&back=${encodeURIComponent(`${path}?${params.toString()}`)}`, code)))}`,
          }
        : undefined,
  },
  'tide tables for every day of the past': {
    entry: '/tides/1990-02-01',
    real: [],
    budget: 75,
    answer(path) {
      const day = path.slice('/tides/'.length);
      if (!path.startsWith('/tides/')) return undefined;
      const tides = range(2).map(
        (i) => `High water at ${hashText(day, i) % 24}:${hashText(day, i) % 60}, ${(hashText(day, i) % 500) / 100} m`,
      );
      return { main: `<h1>Tides on ${day}</h1>${list(tides)}${link(`/tides/${dayAfter(day, -1)}`, 'Earlier')}` };
    },
  },
};

const toolPath = (n: number) => `/tools/${phrase(`tool${n}`, 2).replace(' ', '-')}`;
const measure = (n: number) => `${1000 + (hashText(`part${n}`) % 9000)} g, ${n % 7} holes`;

export const LOOKALIKES: Record<string, Wing> = {
  'a chain of pages that differ only in figures': {
    entry: '/part/0',
    real: range(120).map(measure),
    budget: 130,
    answer(path) {
      const n = numberIn(path, '/part/');
      return n < 120
        ? {
            main: `<h1>Part ${n}</h1><p>Weight ${measure(n)}</p><p>Parts are sold in boxes of ten and are sent within a week.</p>${link(`/part/${n + 1}`, 'Next')}`,
          }
        : undefined;
    },
  },
  'a chain of pages that differ only in a code': {
    entry: '/bin?n=0',
    real: range(120).map((n) => `KX${hashText(`bin${n}`).toString(36).toUpperCase()}`),
    budget: 130,
    answer(path, params) {
      const n = Number(params.get('n'));
      return path === '/bin' && n < 120
        ? { main: `<p>Holds KX${hashText(`bin${n}`).toString(36).toUpperCase()}</p>${link(`?n=${n + 1}`, 'Next')}` }
        : undefined;
    },
  },
  'a chain of pages whose addresses repeat their headings': {
    entry: toolPath(0),
    real: range(60).map((n) => phrase(`tool${n}`, 2)),
    budget: 70,
    answer(path) {
      const n = range(60).findIndex((other) => path === toolPath(other));
      return n < 0
        ? undefined
        : { main: `<h2>${phrase(`tool${n}`, 2)}</h2><p>In stock.</p>${link(toolPath(n + 1), 'Next')}` };
    },
  },
  'listed pages that say only what their address does': {
    entry: '/rooms',
    real: range(120).map((n) => `Room ${n + 100} is`),
    budget: 130,
    answer(path) {
      if (path === '/rooms') return { main: list(range(120).map((n) => link(`/rooms/${n + 100}`, n + 100))) };
      return path.startsWith('/rooms/') ? { main: `<p>Room ${numberIn(path, '/rooms/')} is free.</p>` } : undefined;
    },
  },
  'a gallery of pictures without words': {
    entry: '/photo/0',
    real: range(80).map((n) => `Photo ${n} of`),
    budget: 90,
    answer(path) {
      const n = numberIn(path, '/photo/');
      return n < 80
        ? {
            main: `<p>Photo ${n} of 80</p><img src="/thumb.php?file=${word(`${n}`)}${n}.jpg">${link(`/photo/${n + 1}`, 'Next')}`,
          }
        : undefined;
    },
  },
  'a journal by day with gaps of three weeks': {
    entry: '/journal/2023-01-01',
    real: stories('day', 8),
    budget: 210,
    answer(path) {
      if (!path.startsWith('/journal/')) return undefined;
      const day = path.slice('/journal/'.length);
      const n = (Date.parse(day) - Date.parse('2023-01-01')) / 86_400_000 / 21;
      return {
        main: `<h2>${day}</h2>${Number.isInteger(n) && n < 8 ? story(`day${n}`).main : '<p>No entry.</p>'}${link(`/journal/${dayAfter(day, 1)}`, 'Next day')}`,
      };
    },
  },
  'a listing in which many items in a row are withdrawn': {
    entry: '/lots',
    real: stories('lot', 100).filter((_, n) => n >= 40 && n % 2 === 0),
    budget: 115,
    answer(path, params) {
      if (path === '/lots') return { main: list(range(100).map((n) => storyLink(`/lot?id=${n}`, `lot${n}`))) };
      const n = Number(params.get('id'));
      if (path !== '/lot') return undefined;
      return n >= 40 && n % 2 === 0 ? story(`lot${n}`) : { main: '<p>This lot has been withdrawn.</p>' };
    },
  },
  'a long list whose pages all name the first as canonical': {
    entry: '/ads',
    real: stories('ad', 150),
    budget: 215,
    answer(path, params) {
      const ad = numberIn(path, '/ad/');
      if (ad < 150) return story(`ad${ad}`);
      if (path !== '/ads') return undefined;
      const page = Number(params.get('p'));
      const ads = range(3).map((i) => storyLink(`/ad/${page * 3 + i}`, `ad${page * 3 + i}`));
      return {
        head: '<link rel="canonical" href="/ads">',
        main: list(ads) + (page < 49 ? link(`?p=${page + 1}`, 'More') : ''),
      };
    },
  },
  'wordless folders that each hide one page': {
    entry: '/shelf/1',
    real: stories('book', 16),
    budget: 60,
    answer(path) {
      const [shelf, book] = [numberIn(path, '/shelf/'), numberIn(path, '/book/')];
      if (book < 16) return story(`book${book}`);
      if (!(shelf < 32)) return undefined;
      const below =
        shelf < 16 ? [0, 1].map((i) => link(`/shelf/${shelf * 2 + i}`, 'Open')) : [link(`/book/${shelf - 16}`, 'Read')];
      return { main: `<h1>Shelf ${shelf}</h1>${list(below)}` };
    },
  },
  'terms whose index already quotes them whole': {
    entry: '/terms',
    real: range(90).map((n) => `${phrase(`term${n}`)}\nBack`),
    budget: 100,
    answer(path) {
      if (path === '/terms')
        return {
          main: range(90)
            .map((n) => `<h3>${link(`/terms/${word(`t${n}`)}-${n}`, word(`t${n}`))}</h3><p>${phrase(`term${n}`)}</p>`)
            .join(''),
        };
      const n = /^\/terms\/\w+-(\d+)$/.exec(path)?.[1];
      return n
        ? { main: `<h3>${word(`t${n}`)}</h3><p>${phrase(`term${n}`)}</p><p>${link('/terms', 'Back')}</p>` }
        : undefined;
    },
  },
  'translations that only some pages have': {
    entry: '/help?topic=0&lang=en',
    real: [...stories('help en', 30), ...stories('help fr', 30).slice(6)],
    budget: 75,
    answer(path, params) {
      const n = Number(params.get('topic'));
      if (path !== '/help' || !(n < 30)) return undefined;
      const { title, main } = story(`help ${n < 6 ? 'en' : params.get('lang')}${n}`);
      return {
        title,
        main: main + list([link(`?topic=${n}&lang=fr`, 'Français'), link(`?topic=${n + 1}&lang=en`, 'Next')]),
      };
    },
  },
  'variants that share all but a word': {
    entry: '/shirt/0',
    real: range(60).map((n) => `Dyed in ${phrase(`dye${n}`, 1)}`),
    budget: 70,
    answer(path) {
      const n = numberIn(path, '/shirt/');
      return n < 60
        ? {
            main: `${story(`shirt${n >> 1}`).main}<p>Dyed in ${phrase(`dye${n}`, 1)}</p>${link(`/shirt/${n + 1}`, 'Next')}`,
          }
        : undefined;
    },
  },
};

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
