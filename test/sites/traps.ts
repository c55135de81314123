// Wings of a maze that are endless, or repeat themselves.
import { hashText } from '../../src/page/signature.js';
import { dayAfter, link, list, numberIn, phrase, range, stories, story, storyLink, type Wing } from './mazes.js';

const dayText = (date: Date, language: string, style: Intl.DateTimeFormatOptions) =>
  date.toLocaleDateString(language, { ...style, timeZone: 'UTC' });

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
