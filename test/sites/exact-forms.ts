// Forms that answer one exact question, each in its own language, markup and way of saying "not found".
import { type Answer, type SeenRequest, serve } from './server.js';

const page = (language: string, title: string, main: string) =>
  `<!doctype html><html lang="${language}"><meta charset="utf-8"><title>${title}</title>
  <nav><a href="/">${title}</a></nav><main><h1>${title}</h1>${main}</main><footer>© 2026</footer>`;

/**
 * Stock as one sentence, in words that the lexicon lacks. Every message stands in the same element, a code of the wrong
 * form gets a message of its own, and the page has a clock and a one-use token.
 */
export async function serveWelshStock() {
  const state = {
    /** By code and shop. A code that is missing here does not exist. */
    stock: new Map<string, number>(),
    /** Questions that get an error the next time. */
    hiccups: new Set<string>(),
    broken: new Set<string>(),
    /** After so many more answers, the database finds nothing. */
    answersLeft: Infinity,
  };
  for (let number = 1; number <= 24; number++) {
    if (number > 3 && number % 5 !== 0)
      for (const shop of ['g', 'd']) state.stock.set(`W-${4000 + number} ${shop}`, number === 9 ? 0 : 2 + (number % 4));
  }
  const tokens = new Set<string>();
  let serial = 0;
  const message = (code: string, shop: string) => {
    const units = --state.answersLeft < 0 ? undefined : state.stock.get(`${code} ${shop}`);
    if (!/^W-\d{4}$/.test(code)) return 'Mae fformat y cod yn anghywir.';
    if (state.hiccups.delete(`${code} ${shop}`)) return 'Aeth rhywbeth o chwith.';
    if (units === undefined) return `Ni chafwyd hyd i ${code} yn siop ${shop === 'g' ? 'Gogledd' : 'De'}.`;
    return units === 0 ? 'Wedi gwerthu allan.' : `Mae <b>${units}</b> uned ar gael.`;
  };
  const site = await serve(({ path, method, params }) => {
    if (path !== '/') return undefined;
    const [code, shop] = [params.get('cod') ?? '', params.get('siop') ?? ''];
    if (method === 'POST' && !tokens.delete(params.get('tocyn') ?? '')) return { status: 403, body: 'Na' };
    if (state.broken.has(`${code} ${shop}`)) return page('cy', 'Gwall', '<section><p>Methodd y gronfa.</p></section>');
    tokens.add(`t${++serial}`);
    const form = `<form method="post" role="search"><input type="hidden" name="tocyn" value="t${serial}">
      <label>Cod y nwydd: <input type="search" name="cod" required></label>
      <label>Siop: <select name="siop"><option value="g">Gogledd<option value="d">De</select></label>
      <label>Uned: <select name="uned"><option value="kg">Cilo<option value="lb">Pwys</select></label>
      <button>Search</button></form>`;
    const answer = `<div class="ateb">${message(code, shop)}</div><div class="cloc">Gwiriwyd am 10:${10 + (serial % 49)}</div>`;
    return page('cy', 'Stoc', form + (method === 'POST' ? answer : ''));
  });
  return { ...site, state };
}

/** Parcels from a JSON API that has the number in its path, and says "not found" with status 404. */
export function serveParcels() {
  const script = `document.querySelector('form').onsubmit = async (event) => {
    event.preventDefault();
    const reply = await fetch('/api/parcels/' + encodeURIComponent(event.target.nr.value));
    const { parcel } = await reply.json();
    out.textContent = reply.ok ? parcel.state + ', ' + parcel.depot.town : '該当なし';
  };`;
  const form = '<form><label>伝票番号 <input name="nr"></label><button>検索</button></form><p id="out"></p>';
  return serve(({ path }: SeenRequest): Answer | undefined => {
    if (path === '/') return page('ja', '荷物の追跡', `${form}<script>${script}</script>`);
    const [, number] = /^\/api\/parcels\/(.*)/.exec(path) ?? [];
    if (number === undefined) return undefined;
    if (!/^000\d\d$/.test(number) || Number(number) % 4 === 1)
      return { status: 404, json: { code: 'E17', parcel: null } };
    const parcel = {
      state: Number(number) % 2 ? '配達中' : '配達済み',
      weight: Number(number) / 2,
      depot: { town: '京都' },
    };
    return { json: { code: 'OK', parcel } };
  });
}

/** Licences as a table of facts with a table of inspections under it. One that does not exist gets the server's bare 404. */
export function serveLicences(exists: (number: number) => boolean) {
  const form = `<form action="/licence"><label>Numéro de licence <input name="n"></label>
    <button>Rechercher</button></form><p>Saisissez le numéro figurant sur la licence.</p>`;
  return serve(({ path, params }) => {
    if (path === '/') return page('fr', 'Licences', form);
    const number = Number(/^L(\d{4})$/.exec(params.get('n') ?? '')?.[1]);
    if (path !== '/licence' || !exists(number)) return undefined;
    const facts = { Titulaire: `=Café ${number}`, État: number % 2 ? 'Valide' : 'Retirée', Commune: 'Lyon' };
    const rows = Object.entries(facts).map(([label, value]) => `<tr><td>${label}</td><td>${value}</td></tr>`);
    const visits = [1, 2, 3].map((month) => `<tr><td>2025-0${month}-${10 + (number % 17)}</td><td>Conforme</td></tr>`);
    const tables = `<table>${rows.join('')}</table><table><tr><th>Visite</th><th>Avis</th></tr>${visits.join('')}</table>`;
    return page('fr', 'Licences', `${tables}<a rel="next" href="/licence?n=L${number + 1}">Suivant</a>`);
  });
}

/** Permits P-002 to P-024, except every fourth. `answer` draws one, and `extra` is added to every page. */
export function servePermits(answer: (permit: string, state: string) => string, extra?: (permit: string) => string) {
  const form = '<form><label>Permit number <input name="n"></label><button>Search</button></form>';
  return serve(({ path, params }) => {
    const permit = params.get('n') ?? '';
    const number = Number(/^P-0([012]\d)$/.exec(permit)?.[1]);
    const said =
      number % 4 > 1 || number % 4 === 0
        ? answer(permit, number % 3 ? 'Issued' : 'Expired')
        : '<p>Ask at the desk.</p>';
    return path === '/' ? page('en', 'Permits', form + (permit && said) + (extra?.(permit) ?? '')) : undefined;
  });
}
