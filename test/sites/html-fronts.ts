// Front ends that the server draws.
import { randomUUID } from 'node:crypto';
import { CONTROLS, cards, type Filters, filtersIn, habitatList, layout, matching, pageOf } from './birds.js';
import type { Handler } from './server.js';

export const searchForm = (controls = CONTROLS) => `<form action="/find">${controls}<button>Search</button></form>`;

export function linkedResults(params: URLSearchParams, filters = filtersIn(params)) {
  const { birds, number, more } = pageOf(filters, params.get('page'));
  const next = new URLSearchParams({ ...Object.fromEntries(params), page: `${number + 1}` });
  return cards(birds) + (more ? `<a href="/find?${next.toString()}">Next</a>` : '');
}

export const plain =
  (form = searchForm()): Handler =>
  ({ path, params }) =>
    layout(form + (path === '/find' ? linkedResults(params) : ''));

/** The last page links on to itself. */
export const endless: Handler = ({ path, params }) => {
  if (path !== '/find') return layout(searchForm());
  const last = Math.ceil(pageOf(filtersIn(params), 1).total / 10);
  const number = Number(params.get('page') ?? 1);
  params.set('page', `${number + 1}`);
  const { birds } = pageOf(filtersIn(params), Math.min(number, last));
  return layout(`${searchForm()}${cards(birds)}<a href="/find?${params.toString()}">Next</a>`);
};

export const resultsInsideForm: Handler = ({ path, params }) => {
  const results = path === '/find' ? linkedResults(params).replace(' id="birds"', '') : '';
  return layout(searchForm().replace('</form>', `${results}</form>`));
};

export const declaredNext: Handler = ({ path, params }) => {
  if (path !== '/find') return layout(searchForm());
  const { birds, number, more } = pageOf(filtersIn(params), params.get('page'));
  params.set('page', `${number + 1}`);
  const link = more ? `<link rel="next" href="/find?${params.toString()}">` : '';
  return layout(searchForm() + cards(birds)).replace('<title>', `${link}<title>`);
};

/** An empty action, a disabled fieldset, and a named button that sends the form elsewhere with a one-use token. */
export function tokens(): Handler {
  const unspent = new Set<string | null>();
  function token() {
    const value = randomUUID();
    unspent.add(value);
    return `<input type="hidden" name="token" value="${value}">`;
  }
  const form = () => `<form method="post" action="">${token()}${CONTROLS}
    <fieldset disabled><input name="staff" value="1"></fieldset>
    <button name="do" value="find" formaction="/find">Search</button></form>`;
  return ({ path, params }) => {
    if (path !== '/find') return layout(form());
    if (!unspent.delete(params.get('token')) || params.has('staff') || !params.has('do')) return { status: 403 };
    const { birds, number, more } = pageOf(filtersIn(params), params.get('page'));
    const kept = ['q', 'habitat', 'do'].map(
      (name) => `<input type="hidden" name="${name}" value="${params.get(name)}">`,
    );
    const pager = `<form method="post">${token()}${kept.join('')}<button name="page" value="${number + 1}">Next</button></form>`;
    return layout(form() + cards(birds) + (more ? pager : ''));
  };
}

/** The server keeps the search, and forgets the session after so many requests. */
export function remembered(life: number): Handler {
  const sessions = new Map<string | undefined, { uses: number; search?: Filters }>();
  const form = `<form method="post" action="/find">${CONTROLS}<button>Search</button></form>`;
  return ({ path, method, params, headers }, response) => {
    let session = sessions.get(headers.cookie);
    if (!session || ++session.uses > life) {
      const cookie = `id=${randomUUID()}`;
      sessions.set(cookie, (session = { uses: 0 }));
      response.setHeader('set-cookie', cookie);
    }
    if (method === 'POST') {
      session.search = filtersIn(params);
      return { status: 303, headers: { location: '/find' } };
    }
    return layout(form + (path === '/find' && session.search ? linkedResults(params, session.search) : ''));
  };
}

/** One form around the page, whose posts a script turns into partial updates. */
export const updatePanel: Handler = ({ method, params, headers }) => {
  const searched = params.has('go')
    ? JSON.stringify({ q: params.get('q'), habitat: params.get('habitat') })
    : undefined;
  const state = searched ?? atob(params.get('__VIEWSTATE') ?? '');
  const shown =
    method === 'POST' &&
    state &&
    pageOf(JSON.parse(state) as Filters, searched ? 1 : (params.get('__EVENTARGUMENT')?.slice(5) ?? 1));
  const pager =
    shown && shown.more ? `<a href="javascript:__doPostBack('grid','Page$${shown.number + 1}')">Next</a>` : '';
  const panel = `<input type="hidden" name="__VIEWSTATE" value="${btoa(state)}">${shown ? cards(shown.birds) + pager : ''}`;
  if (headers['x-microsoftajax']) return { body: `${panel.length}|updatePanel|panel|${panel}|` };
  return `<!doctype html><title>Register</title><form method="post" id="all">
    <input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__EVENTARGUMENT">
    <div>${CONTROLS}<input type="submit" name="go" value="Search"></div><div id="panel">${panel}</div></form>
    <script>
      async function update(submitter) {
        const body = new URLSearchParams(new FormData(all, submitter));
        panel.innerHTML = (await (await fetch('/', { method: 'POST', body, headers: { 'x-microsoftajax': 'Delta=true' } })).text()).split('|')[3];
      }
      function __doPostBack(target, argument) { all.__EVENTTARGET.value = target; all.__EVENTARGUMENT.value = argument; update(); }
      all.onsubmit = (event) => { event.preventDefault(); update(event.submitter); };
    </script>`;
};

/** Its first list posts the form back, to fill the second. */
export const postedCascade: Handler = ({ params }) => {
  const habitat = params.get('habitat') ?? '';
  const names = habitat ? matching({ habitat }).map(({ name }) => `<option>${name}</option>`) : [];
  const parent = habitatList(`onchange="__doPostBack('habitat','')"`).replace(`>${habitat}</option>`, ' selected$&');
  return layout(`<form method="post" id="all"><input type="hidden" name="__VIEWSTATE" value="a">
    <input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__EVENTARGUMENT">
    ${parent}<label>Species <select name="q"><option value="">Any</option>${names.join('')}</select></label>
    <input type="submit" name="go" value="Search"></form>
    <script>function __doPostBack(target) { all.__EVENTTARGET.value = target; all.submit(); }</script>
    ${params.has('go') ? cards(matching(filtersIn(params))) : ''}`);
};

/** It answers every post with the piece alone, which lacks the form that its pager posts. */
export const panelOnly: Handler = (request, response) =>
  updatePanel(
    request.method === 'POST' ? { ...request, headers: { 'x-microsoftajax': 'Delta=true' } } : request,
    response,
  );

/** The native list is hidden behind a widget that mirrors it. */
export const dressedList = plain(
  searchForm(`<label>Species <input name="q"></label>${habitatList('aria-hidden="true" tabindex="-1" style="position:absolute;width:1px;height:1px;clip:rect(0 0 0 0)"')}
    <span class="select2"><span role="combobox" tabindex="0" aria-haspopup="true" aria-expanded="false">Any</span></span>`),
);

/** What is sent is a hidden field, which follows the keys typed into the visible one. */
export const datePicker = plain(
  searchForm(`${CONTROLS}<label>Seen since <input id="typed" placeholder="dd/mm/yyyy" readonly></label><input type="hidden" name="since">
    <script>{
      let keys = '';
      typed.onfocus = () => { keys = ''; };
      typed.onkeydown = ({ key }) => { if (key.length === 1) typed.form.since.value = (keys += key).split('/').reverse().join('-'); };
      typed.oninput = () => { if (!typed.value) typed.form.since.value = ''; };
    }</script>`),
);

/** The box that is shown only displays the date, and the hidden one before it is sent. */
export const displayedDate = plain(
  searchForm(
    `${CONTROLS}<label>Seen since <input type="hidden" name="since"><input readonly onkeydown="return false"></label>`,
  ),
);

const HELP = ['One word', 'Several words', 'Phrases', 'Wildcards', 'Accents', 'Numbers']
  .map(
    (topic) =>
      `<li><h3>${topic}</h3><p>${topic} may be typed in the box above, in capitals or not, to find birds.</p></li>`,
  )
  .join('');

/** Shows a list of hints until it is given a word. */
export const helpful: Handler = ({ params }) =>
  layout(searchForm() + (params.get('q') ? linkedResults(params) : `<ul class="hints">${HELP}</ul>`));

export const keylessDate = plain(
  searchForm(
    `${CONTROLS}<label>Seen since <input name="since" placeholder="yyyy-mm-dd" onkeydown="return false"></label>`,
  ),
);

/** The first page is the server's, and a script adds the rest as the reader scrolls. */
export const scrolling: Handler = ({ path, params }) => {
  const { birds } = pageOf(filtersIn(params), params.get('page'));
  if (path === '/more') return birds.length > 0 ? cards(birds) : '';
  const results = `${cards(birds)}<style>.bird { height: 200px }</style><hr id="end"><script>
    let page = 1;
    new IntersectionObserver(async ([{ isIntersecting }]) => {
      if (!isIntersecting) return;
      const more = new DOMParser().parseFromString(await (await fetch('/more' + location.search + '&page=' + ++page)).text(), 'text/html');
      birds.append(...more.querySelectorAll('.bird'));
    }).observe(end);
  </script>`;
  return layout(searchForm() + (path === '/find' ? results : ''));
};

export const framedUnderBanner: Handler = (request, response) =>
  request.path === '/'
    ? layout(`<iframe src="/finder" width="900" height="700"></iframe>
        <div role="dialog" style="position:fixed;inset:0;background:#fff">This site uses cookies.
          <button onclick="fetch('/consent/all'); this.parentNode.remove()">Accept all</button>
          <button onclick="this.parentNode.remove()">Reject all</button></div>`)
    : plain()(request, response);

export const behindTerms: Handler = (request, response) => {
  if (request.path === '/agree') return { status: 303, headers: { location: '/', 'set-cookie': 'agreed=1' } };
  if (request.headers.cookie) return plain()(request, response);
  return `<!doctype html><h1>Terms of use</h1><p>By using this register you agree to these terms and conditions.</p>
    <form method="post" action="/agree"><label><input type="checkbox" name="read" required> I have read the terms</label><button>I agree</button></form>`;
};

/** Every answer begins with advice that reads like "nothing found". */
export const advising: Handler = ({ params }) => {
  const answer = `<p>If you did not find your bird, write to us.</p>${cards(matching({ q: params.get('q') }))}`;
  return layout(searchForm('<label>Species <input name="q"></label>') + (params.has('q') ? answer : ''));
};
