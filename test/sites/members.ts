// Sites behind a login, each built another way. Members pay 10.00 and up, guests 500.00 and up.
import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { type Handler, type SeenRequest, serve } from './server.js';

export const USER = 'greta@laden.example';
/** Has what forms, JSON and HTML each escape. The first part stays the same in all of them. */
export const PLAIN_PART = 'Zq83hVm1';
export const PASSWORD = `${PLAIN_PART} &"ü+`;
export const CREDENTIALS = { DEEPTRAWL_USERNAME: USER, DEEPTRAWL_PASSWORD: PASSWORD };

const NAMES = ['Anker', 'Bolzen', 'Dübel', 'Feder', 'Haken', 'Kette', 'Niete'];
export const GOODS = Array.from({ length: 42 }, (_, i) => ({
  code: `K${700 + i * 3}`,
  name: `${NAMES[i % 7]} ${i + 11}`,
  n: i,
}));
const priced = (member: boolean) =>
  GOODS.map(({ n, ...good }) => ({ ...good, price: `${(member ? 10 : 500) + n}.00` }));
const PER_PAGE = 6;

/** Sessions that end after so many requests for data. */
class Sessions {
  private readonly left = new Map<string, number>();
  logins = 0;

  constructor(public lifetime: number) {}

  begin(): string {
    const id = randomUUID();
    this.left.set(id, this.lifetime);
    this.logins++;
    return id;
  }

  spend(id = ''): boolean {
    const left = this.left.get(id) ?? 0;
    this.left.set(id, left - 1);
    return left > 0;
  }
}

const cookieIn = ({ headers }: SeenRequest, name: string) =>
  new RegExp(`${name}=([^;]*)`).exec(headers.cookie ?? '')?.[1];
const redirect = (location: string, cookie?: string) => ({
  status: 303,
  headers: { location, ...(cookie && { 'set-cookie': `${cookie}; Path=/` }) },
});
const html = (lang: string, body: string) => `<!doctype html><html lang="${lang}"><title>Kontor</title><body>${body}`;

async function start(lifetime: number, handlerFor: (sessions: Sessions) => Handler) {
  const sessions = new Sessions(lifetime);
  const site = await serve(handlerFor(sessions));
  onTestFinished(site.close);
  return {
    ...site,
    sessions,
    passwordsSent: () => site.requests.filter(({ body }) => body.includes(PLAIN_PART)).length,
  };
}

function table({ params, path }: SeenRequest, member: boolean, showsPrice = true): string {
  const page = Number(params.get('p') ?? 1);
  const rows = priced(member)
    .slice((page - 1) * PER_PAGE, page * PER_PAGE)
    .map(
      ({ code, name, price }) =>
        `<tr><td>${code}</td><td><a href="/ware/${code}">${name}</a></td>${showsPrice ? `<td>${price}</td>` : ''}</tr>`,
    );
  const next = page * PER_PAGE < GOODS.length ? `<a rel="next" href="${path}?p=${page + 1}">›</a>` : '';
  return `<table><thead><tr><th>Nr</th><th>Ware</th>${showsPrice ? '<th>Preis</th>' : ''}</tr></thead><tbody>${rows.join('')}</tbody></table>${next}`;
}

/**
 * In Welsh, which the lexicon lacks. The name and the password are on two pages, beside a newsletter's box. Guests are
 * sent to the login. Members' pages show the password back in a hidden field.
 */
export const serveTwoPages = (lifetime: number, after: 'in' | 'code' | 'captcha' | { postTo: string } = 'in') =>
  start(lifetime, (sessions) => (request) => {
    const { path, params, method } = request;
    const footer =
      '<footer><form method="post" action="/newyddion"><input type="email" name="e"><button>Ymuno</button></form></footer>';
    const second = `<form method="post" action="${typeof after === 'object' ? after.postTo : '/drws/2'}"><input type="hidden" name="a" value="${params.get('a') ?? ''}">
      <label>Cyfrinair <input type="password" name="b"></label>${after === 'captcha' ? '<div class="h-captcha">☐</div>' : ''}<button>Mewngofnodi</button></form>`;
    if (path === '/drws' && method === 'GET')
      return html(
        'cy',
        `<form method="post"><label>Enw <input name="a"></label><button>Nesaf</button></form>${footer}`,
      );
    if (path === '/drws') return html('cy', second + footer);
    if (path === '/drws/2') {
      if (params.get('a') !== USER || params.get('b') !== PASSWORD) return html('cy', `<p>Anghywir</p>${second}`);
      if (after === 'code')
        return html('cy', '<form method="post"><label>Rhif <input name="r"></label><button>Nesaf</button></form>');
      return redirect('/', `s=${sessions.begin()}`);
    }
    if (path !== '/') return undefined;
    if (!sessions.spend(cookieIn(request, 's'))) return redirect('/drws');
    return html('cy', `<input type="hidden" value='${PASSWORD}'>${table(request, true)}`);
  });

/** In Japanese, with no form element. The token is in local storage, and the API answers a stale one with guests' prices. */
export const serveTokenApp = (lifetime: number) =>
  start(lifetime, (sessions) => ({ path, params, body, headers }) => {
    if (path === '/api/session') {
      const { id, secret } = JSON.parse(body);
      return id === USER && secret === PASSWORD ? { json: { token: sessions.begin() } } : { status: 401, json: {} };
    }
    if (path === '/api/items') {
      const page = Number(params.get('page'));
      const all = priced(sessions.spend(headers.authorization?.slice('Bearer '.length)));
      return { json: { total: all.length, items: all.slice((page - 1) * PER_PAGE, page * PER_PAGE) } };
    }
    if (path === '/enter')
      return html(
        'ja',
        `<div><div><input id="i" placeholder="メール"></div><div><input id="s" type="password"><button type="button">👁</button></div><div role="button" id="go">入る</div></div>
        <script>go.onclick = async () => {
          const reply = await fetch('/api/session', { method: 'POST', body: JSON.stringify({ id: i.value, secret: s.value }) });
          if (reply.ok) { localStorage.auth = JSON.stringify(await reply.json()); location = '/'; }
        }</script>`,
      );
    return path !== '/'
      ? undefined
      : html(
          'ja',
          `<ul id="list"></ul><button id="more">次へ</button><script>
      let page = 0;
      (more.onclick = async () => {
        const headers = { authorization: 'Bearer ' + JSON.parse(localStorage.auth ?? '{}').token };
        const { items, total } = await (await fetch('/api/items?page=' + ++page, { headers })).json();
        list.innerHTML = items.map((item) => '<li><b>' + item.name + '</b> <i>' + item.code + '</i> <span>' + item.price + '</span></li>').join('');
        more.hidden = page * ${PER_PAGE} >= total;
      })()</script>`,
        );
  });

/** In German, with a form to register before the one to sign in. Prices are on the goods' own pages, which tell a guest nothing. */
export const serveShop = (lifetime: number) =>
  start(lifetime, (sessions) => (request) => {
    const { path, params, method } = request;
    if (path === '/konto' && method === 'POST')
      return params.get('kw') === PASSWORD ? redirect('/', `s=${sessions.begin()}`) : redirect('/konto');
    if (path === '/konto')
      return html(
        'de',
        `<form method="post" action="/neu"><input name="m"><input type="password" name="a"><input type="password" name="b"><button>Los</button></form>
        <form method="post"><input name="m"><input type="password" name="kw"><input type="submit" value="Los"></form>`,
      );
    const code = /^\/ware\/(\w+)/.exec(path)?.[1];
    if (path !== '/' && !code) return undefined;
    const member = sessions.spend(cookieIn(request, 's'));
    const good = priced(member).find((each) => each.code === code);
    if (good)
      return html(
        'de',
        `<h1>${good.name}</h1><dl><dt>Nr</dt><dd>${good.code}</dd><dt>Preis</dt><dd>${good.price}</dd></dl>`,
      );
    return html(
      'de',
      `<header>${member ? '<a href="/profil"><img alt="" src="/me.png"></a>' : ''}</header>${table(request, member, false)}`,
    );
  });

/** In French. The search is posted with a token of the session, the server keeps its place, and guests get their own prices. */
export const servePosted = (lifetime: number) =>
  start(lifetime, (sessions) => {
    const searches = new Set<string | undefined>();
    return (request) => {
      const { path, params, method } = request;
      const id = cookieIn(request, 's');
      if (path === '/entree' && method === 'POST') return redirect('/', `s=${sessions.begin()}`);
      if (path === '/entree')
        return html(
          'fr',
          '<form method="post"><input name="n"><input type="password" name="m"><input type="image" alt="OK"></form>',
        );
      if (path !== '/' && path !== '/liste') return undefined;
      const member = sessions.spend(id);
      const form = `<p>${member ? 'Bonjour Greta' : 'Bonjour'}</p><form method="post" action="/liste"><input type="hidden" name="t" value="${id}">
        <label>Rayon <select name="rayon"><option value="">Tous</option><option>Quincaillerie</option></select></label><button>Rechercher</button></form>`;
      if (method === 'POST' && params.get('t') !== String(id)) return { status: 403, body: 'Jeton' };
      if (method === 'POST') searches.add(id);
      const list =
        path === '/liste' && searches.has(id) ? `<p>${GOODS.length} résultats</p>${table(request, member)}` : '';
      return html('fr', form + list);
    };
  });
