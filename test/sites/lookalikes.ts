// Wings of a maze whose pages are real, and could be taken for a trap.
import { hashText } from '../../src/page/signature.js';
import { dayAfter, link, list, numberIn, phrase, range, stories, story, storyLink, type Wing, word } from './mazes.js';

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
