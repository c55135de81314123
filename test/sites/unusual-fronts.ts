// Pagers, inputs and replies that only trying them reveals. Most cut their answers off, so that an input must work.
import { BIRDS, type Bird, card, cards, filtersIn, HABITATS, habitatList, layout, matching, pageOf } from './birds.js';
import { searchForm } from './html-fronts.js';
import type { Handler } from './server.js';

const CAP = 35;
const counted = (total: number) => `<p>${total} results</p>`;
const capped = (birds: Bird[]) => counted(birds.length) + cards(birds.slice(0, CAP));

const paged =
  (pager: (number: number, more: boolean, at: (page: number) => string) => string): Handler =>
  ({ path, params }) => {
    if (path !== '/find') return layout(searchForm());
    const { birds, number, more, total } = pageOf(filtersIn(params), params.get('p'));
    const at = (page: number) => `/find?${new URLSearchParams({ ...filtersIn(params), p: `${page}` }).toString()}`;
    return layout(`${searchForm()}${counted(total)}${cards(birds)}<div>${pager(number, more, at)}</div>`);
  };

export const iconPager = paged((number, more, at) =>
  [1, number + 1]
    .map(
      (page, i) =>
        `<button ${i && !more ? 'disabled' : ''} onclick="location='${at(page)}'"><svg class="g${'ab'[i]}" width="9" height="9"/></button>`,
    )
    .join(''),
);

/** What looks most like "next" jumps ahead. */
export const jumpingPager: Handler = ({ path, params }) =>
  path === '/rows'
    ? { json: pageOf({}, params.get('page')) }
    : layout(`<div id="list"></div><div><button id="jump" class="next">Next</button><button id="step"><i class="right"></i></button></div><script>
      let page = 1;
      async function load() {
        const { birds, more } = await (await fetch('/rows?page=' + page)).json();
        list.innerHTML = birds.map((bird) => '<article><h3>' + bird.name + '</h3><p>' + bird.ring + '</p></article>').join('');
        jump.disabled = step.disabled = !more;
      }
      jump.onclick = () => load((page += 4));
      step.onclick = () => load(page++);
      load();</script>`);

/** It fetches numbered pieces as it is scrolled, until one is not there. */
export const scrollToMissing: Handler = ({ path }) => {
  const { birds } = pageOf({}, /\d+/.exec(path)?.[0] ?? 1);
  if (path !== '/') return birds.length > 0 ? birds.map(card).join('') : undefined;
  return layout(`<style>.bird { height: 150px }</style>${cards(birds)}<script>
    let [page, busy] = [1, false];
    onscroll = async () => {
      if (busy || scrollY + innerHeight < document.body.offsetHeight - 200) return;
      busy = true;
      const reply = await fetch('/piece' + ++page + '.html');
      if (reply.ok) birds.insertAdjacentHTML('beforeend', await reply.text()), (busy = false);
    };</script>`);
};

export const pageList = paged((number, _, at) => {
  const options = [1, 2, 3, 4, 5, 6, 7].map(
    (page) => `<option value="${at(page)}" ${page === number ? 'selected' : ''}>${page}`,
  );
  return `<select class="leaf" onchange="location = this.value">${options.join('')}</select>`;
});

/** No form. Each habitat has its own path. */
export const filterLinks: Handler = ({ path }) => {
  const habitat = HABITATS.find((name) => path === `/in/${name.toLowerCase()}`);
  const link = (name: string) =>
    `<li><a href="/in/${name.toLowerCase()}">${name} (${matching({ habitat: name }).length})</a></li>`;
  return path === '/' || habitat
    ? layout(`<ul>${HABITATS.map(link).join('')}</ul>${capped(matching({ habitat }))}`)
    : undefined;
};

/** The habitat is chosen on a page before the search form. */
export const wizard: Handler = ({ path, params }) => {
  const first = habitatList().replace('<option value="">Any</option>', '');
  if (path === '/')
    return layout(`<h1>Search the register</h1><form action="/step">${first}<button>Continue</button></form>`);
  const form = searchForm(
    `<input type="hidden" name="habitat" value="${params.get('habitat')}"><label>Species <input name="q"></label>`,
  );
  return layout(form + (path === '/find' ? capped(matching(filtersIn(params))) : ''));
};

/** A database's own search page: a box has an operator before it, and a list picks the columns. */
export const tableSearch: Handler = ({ path, params }) => {
  const columns = ['ring', 'name', 'habitat'] as const;
  const shown = columns.filter((column) => params.getAll('show').includes(column));
  const birds = matching(filtersIn(params)).filter(({ ring }) => params.get('op') !== 'IS NULL' || !ring);
  const rows = birds.slice(0, CAP).map((bird) => `<tr>${shown.map((column) => `<td>${bird[column]}`).join('')}`);
  const table = `<table><thead><tr>${shown.map((column) => `<th>${column}`).join('')}<tbody>${rows.join('')}</table>`;
  const form =
    searchForm(`<select name="op">${['=', '!=', '&gt;', 'IS NULL'].map((sign) => `<option>${sign}`).join('')}</select>
    <label>Ring <input name="ring"></label>${habitatList()}
    <select name="show" multiple>${columns.map((column) => `<option selected>${column}`).join('')}</select>`);
  return layout(form + (path === '/find' ? counted(birds.length) + table : ''));
};

export const newWindow: Handler = ({ path, params }) =>
  path === '/find'
    ? layout(capped(matching(filtersIn(params))))
    : layout(
        `<form onsubmit="window.open('/find?' + new URLSearchParams(new FormData(this))); return false">${habitatList()}<button>Search</button></form>`,
      );

const drawing = (load: string) =>
  layout(`<div>${habitatList()}<button id="go">Search</button></div><div id="list"></div><script>
    const draw = (total, birds) => (list.innerHTML = '<p>' + total + ' results</p>' + birds.map((bird) => '<article><h3>' + bird.name + '</h3><p>' + bird.ring + '</p><p>' + bird.habitat + '</p></article>').join(''));
    go.onclick = async () => { const asked = 'habitat=' + document.querySelector('select').value; ${load} };
  </script>`);

export const xmlReplies: Handler = ({ path, params }) => {
  const all = matching(filtersIn(params));
  const entry = ({ ring, name, habitat }: Bird) => `<bird ring="${ring}" name="${name}" habitat="${habitat}"/>`;
  return path === '/feed'
    ? {
        headers: { 'content-type': 'text/xml' },
        body: `<?xml version="1.0"?><birds total="${all.length}">${all.slice(0, CAP).map(entry).join('')}</birds>`,
      }
    : drawing(`const root = new DOMParser().parseFromString(await (await fetch('/feed?' + asked)).text(), 'text/xml').documentElement;
        draw(root.getAttribute('total'), [...root.children].map((bird) => Object.fromEntries([...bird.attributes].map(({ name, value }) => [name, value]))));`);
};

/** It shows no total, and stays on its page when the habitat changes. Each call carries a number that is good once. */
export function stickyGrid(): Handler {
  const spent = new Set<string | null>();
  return ({ path, params }) => {
    if (path === '/rows') {
      const { birds, more } = pageOf({ habitat: params.get('habitat') }, params.get('page'));
      if (spent.has(params.get('once'))) return { status: 400 };
      spent.add(params.get('once'));
      return { json: { birds, more } };
    }
    return layout(`<div id="search">${habitatList().replace('<option value="">Any</option>', '')}<button id="go">Search</button></div>
      <div id="list"></div><button id="next" hidden>Next</button><script>
      let page = 1;
      go.onclick = async () => {
        const { birds, more } = await (await fetch('/rows?habitat=' + document.querySelector('select').value + '&page=' + page + '&once=' + Math.random())).json();
        list.innerHTML = birds.map((bird) => '<article><h3>' + bird.name + '</h3><p>' + bird.ring + '</p></article>').join('') || 'No results found.';
        next.hidden = !more;
      };
      next.onclick = () => go.onclick(page++);</script>`);
  };
}

/** A search is a job, and a chat widget keeps a request open all the while. */
export function polledJob(): Handler {
  const jobs: { birds: Bird[]; polls: number }[] = [];
  return ({ path, params }) => {
    if (path === '/chat') return new Promise(() => undefined);
    if (path === '/start') return { json: { job: 7000 + jobs.push({ birds: matching(filtersIn(params)), polls: 0 }) } };
    const job = jobs[Number(params.get('job')) - 7001];
    if (job)
      return {
        json:
          job.polls++ < 2 ? { done: false } : { done: true, total: job.birds.length, birds: job.birds.slice(0, CAP) },
      };
    return `${drawing(`const { job } = await (await fetch('/start?' + asked)).json();
      const poll = async () => { const state = await (await fetch('/poll?job=' + job)).json(); state.done ? draw(state.total, state.birds) : setTimeout(poll, 150); };
      list.textContent = 'Searching'; poll();`)}<script>fetch('/chat')</script>`;
  };
}

export const NAMES = BIRDS.map(({ name }) => name).sort();
