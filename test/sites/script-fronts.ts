// Front ends that a script draws.
import {
  BIRDS,
  CONTROLS,
  card,
  cards,
  type Filters,
  filtersIn,
  HABITATS,
  habitatList,
  layout,
  matching,
  pageOf,
} from './birds.js';
import type { Handler } from './server.js';

const app = (script: string, controls = `${CONTROLS}<button id="go">Search</button>`) =>
  layout(`<div id="filters">${controls}</div><section id="list"></section><div id="tail"></div>
    <style>.bird { height: 150px; margin: 0; overflow: hidden }</style>
    <script>
      const card = ${card.toString()};
      const values = () => Object.fromEntries([...filters.querySelectorAll('[name]')].map(({ name, value }) => [name, value]));
      const draw = (birds, add) => { list.innerHTML = (add ? list.innerHTML : '') + (birds.map(card).join('') || (add ? '' : 'No results found.')); };
      const offer = (text, onclick) => tail.replaceChildren(...(onclick ? [Object.assign(document.createElement('button'), { textContent: text, onclick })] : []));
      ${script}
    </script>`);

const sliceFor = (params: URLSearchParams) => {
  const [all, offset] = [matching(filtersIn(params)), Number(params.get('offset'))];
  return { json: { hits: all.slice(offset, offset + 10), total: all.length } };
};

const loader = (extra = '{}') => `async function load(offset) {
  const { hits, total } = await (await fetch('/api?' + new URLSearchParams({ ...values(), offset, ...${extra} }))).json();
  draw(hits, offset > 0);
  offer('Load more', offset + 10 < total && (() => load(offset + 10)));
}`;

export const loadMore: Handler = ({ path, params }) =>
  path === '/api' ? sliceFor(params) : app(`${loader()} go.onclick = () => load(0);`);

/** Its replies tell whether there is more, but not how much. */
export const uncounted: Handler = ({ path, params }) => {
  const { birds, more } = pageOf(filtersIn(params), params.get('page'));
  if (path === '/api') return { json: { birds, more } };
  return app(`async function load(page) {
      const { birds, more } = await (await fetch('/api?' + new URLSearchParams({ ...values(), page }))).json();
      draw(birds, page > 1);
      offer('Load more', more && (() => load(page + 1)));
    }
    go.onclick = () => load(1);`);
};

/** A script draws the whole form, and fills its second list from the first. */
export const cascade: Handler = ({ path, params }) => {
  if (path === '/api') return sliceFor(params);
  if (path === '/names') return { json: matching(filtersIn(params)).map(({ name }) => name) };
  const controls = `${habitatList('id="parent"')}<label>Species <select name="q" id="child"><option value="">Any</option></select></label><button id="go">Search</button>`;
  return app(
    `${loader()} filters.innerHTML = '${controls}';
    go.onclick = () => load(0);
    document.getElementById('parent').onchange = async ({ target }) => {
      const names = target.value ? await (await fetch('/names?habitat=' + target.value)).json() : [];
      child.replaceChildren(new Option('Any', ''), ...names.map((name) => new Option(name)));
    };`,
    '',
  );
};

export const asYouType: Handler = ({ path, params }) =>
  path === '/api'
    ? sliceFor(params)
    : app(
        `${loader()} let timer; filters.oninput = () => { clearTimeout(timer); timer = setTimeout(load, 120, 0); }; load(0);`,
        CONTROLS.replace('<input', '<input type="search"'),
      );

/** Each call carries a number that may be used once. */
export function signed(): Handler {
  const spent = new Set<string | null>();
  return ({ path, params }) => {
    if (path !== '/api') return app(`${loader('{ once: Math.random() }')} go.onclick = () => load(0);`);
    if (spent.has(params.get('once'))) return { status: 401, json: { error: 'replayed' } };
    spent.add(params.get('once'));
    return sliceFor(params);
  };
}

export const graphQl: Handler = ({ path, body }) => {
  if (path === '/graphql') {
    const { variables } = JSON.parse(body) as { variables: Filters & { after?: string } };
    const { birds, number, more } = pageOf(variables, atob(variables.after ?? '').slice(5));
    const pageInfo = { endCursor: btoa(`page:${number + 1}`), hasNextPage: more };
    return { json: { data: { birds: { edges: birds.map((node) => ({ node })), pageInfo } } } };
  }
  return app(`let next;
    async function load(after) {
      next = undefined;
      const body = JSON.stringify({ query: 'query Birds { birds { edges { node { name } } } }', variables: { ...values(), after } });
      const { edges, pageInfo } = (await (await fetch('/graphql', { method: 'POST', body })).json()).data.birds;
      draw(edges.map(({ node }) => node), after);
      if (pageInfo.hasNextPage) next = pageInfo.endCursor;
    }
    go.onclick = () => load(null);
    onscroll = () => next && scrollY + innerHeight > document.body.offsetHeight - 200 && load(next);`);
};

/** The server draws the list, and a script puts it in place. */
export const fragments: Handler = ({ path, params }) => {
  if (path === '/list') {
    const { birds, number, more } = pageOf(filtersIn(params), params.get('page'));
    return cards(birds) + (more ? `<button onclick="load(${number + 1})">Next</button>` : '');
  }
  return app(`async function load(page) { list.innerHTML = await (await fetch('/list?' + new URLSearchParams({ ...values(), page }))).text(); }
    go.onclick = () => load(1);`);
};

const OWN_INDEX = `const all = ${JSON.stringify(BIRDS)};
  const find = ({ q, habitat }) => all.filter((bird) => bird.name.toLowerCase().includes(q.toLowerCase()) && (!habitat || bird.habitat === habitat));`;

export const ownIndex: Handler = () =>
  app(`${OWN_INDEX}
    function show(birds) { draw(birds.slice(0, 10)); offer('Next', birds.length > 10 && (() => show(birds.slice(10)))); }
    go.onclick = () => show(find(values()));`);

/** Fetches all records once, and narrows its copy as the reader types. */
export const ownCopy: Handler = ({ path }) =>
  path === '/all'
    ? { json: BIRDS }
    : app(
        `fetch('/all').then((reply) => reply.json()).then((all) => {
          (filters.oninput = () => draw(all.filter(({ name }) => name.includes(values().q))))();
        });`,
        '<input type="search" name="q">',
      );

/** Only the rows in view exist. */
export const virtualList: Handler = () =>
  app(`${OWN_INDEX}
    let found = [];
    list.style = 'height: 600px; overflow: auto';
    list.onscroll = () => {
      const first = Math.floor(list.scrollTop / 150);
      const rows = found.slice(first, first + 6).map(card).join('') || 'No results found.';
      list.innerHTML = '<div style="box-sizing: border-box; height:' + found.length * 150 + 'px; padding-top:' + first * 150 + 'px">' + rows + '</div>';
    };
    go.onclick = () => { found = find(values()); list.scrollTop = 0; list.onscroll(); };`);

/** An ARIA list in a shadow root that is filled late. */
export const webComponent: Handler = ({ path, params }) =>
  path === '/api'
    ? sliceFor(params)
    : layout(`<div id="host"></div><script>setTimeout(() => {
        const root = host.attachShadow({ mode: 'open' });
        root.innerHTML = '<div><label>Species <input name="q"></label><div role="combobox" tabindex="0" id="habitat" aria-label="Habitat" aria-expanded="false">Any</div><ul role="listbox" hidden>${['Any', ...HABITATS].map((name) => `<li role="option">${name}</li>`).join('')}</ul><button>Search</button></div><section></section><p></p>';
        const [box, menu, list, tail] = ['#habitat', 'ul', 'section', 'p'].map((selector) => root.querySelector(selector));
        box.onclick = () => { menu.hidden = !menu.hidden; };
        menu.onclick = ({ target }) => { box.textContent = target.textContent; menu.hidden = true; };
        const card = ${card.toString()};
        const values = () => ({ q: root.querySelector('input').value, habitat: box.textContent.replace('Any', '') });
        const draw = (birds) => { list.innerHTML = birds.map(card).join('') || 'No results found.'; };
        const offer = (_, onclick) => tail.replaceChildren(...(onclick ? [Object.assign(document.createElement('button'), { textContent: 'Next', onclick })] : []));
        ${loader()}
        root.querySelector('button').onclick = () => load(0);
      }, 700)</script>`);
