// A search site in memory, for driving a planner in milliseconds.
import { REFUSED } from './widgets.mjs';

export const TODAY = '2025-06-30';
export const LAST_DAY = Date.parse(TODAY) / 864e5 - 3;
const LATIN = 'etaoinsrlcdmupbgvfkhwz';

/** A seeded generator of numbers in [0, 1). */
export function generator(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    const spread = mixed ^ (mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61));
    return ((spread ^ (spread >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** `size` records in the site's ranking order, with skewed values. The first n do not depend on `size`. */
export function database(size, seed = 1, { letters = LATIN, days = 1500, categories = 30 } = {}) {
  const random = generator(seed);
  const skewed = (count, power = 1.6) => Math.floor(count * random() ** power);
  const word = () => Array.from({ length: 4 + skewed(4) }, () => letters[skewed(letters.length)]).join('');
  const vocabulary = Array.from({ length: 2000 }, word);
  return Array.from({ length: size }, (_, i) => {
    const region = `Region ${'ABCDEF'[skewed(6)]}`;
    return {
      id: `${seed}-${i}`,
      title: word(),
      text: Array.from({ length: 6 }, () => vocabulary[Math.floor(2000 ** random()) - 1]).join(' '),
      category: `Class ${skewed(categories, 2)}`,
      region,
      town: `${region} town ${skewed(4)}`,
      grade: ['New', 'Used', 'Worn'][skewed(3)],
      tags: [...new Set([`Tag ${skewed(5)}`, `Tag ${skewed(5)}`])],
      price: Math.round(Math.exp(1 + 2 * (random() + random() + random())) * 100) / 100,
      day: LAST_DAY - skewed(days, 1.3),
      archived: random() < 0.2,
    };
  });
}

const shown = ({ id, day, price, archived, ...rest }) => ({
  ...rest,
  status: archived ? 'Closed' : 'Open',
  price: price === null ? '' : `${price.toFixed(2).replace('.', ',')} €`,
  listed: new Date(day * 864e5).toISOString().slice(0, 10),
  reference: `#${id}`,
});

function remembered(make) {
  const made = new WeakMap();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
}

const shownOnce = remembered(shown);

const twoDigits = (count) => Number(count.toPrecision(2));
const TOTALS = {
  exact: (matches) => ({ total: matches }),
  none: () => ({}),
  clamped: (matches, cap) => ({ total: Math.min(matches, cap) }),
  rounded: (matches) => ({ total: twoDigits(matches) }),
  about: (matches) => ({ total: twoDigits(matches), approximate: true }),
};

/**
 * A site over `records`, with a form made of `widgets`. Its `rules`:
 * - `cap`, `pageSize`, `totals` (a key of TOTALS), `notice`, `needsFilter`, `quietRefusals` and `hidden` fields;
 * - `repeatsLastPage`, for a site that answers any page beyond its last with that one;
 * - `counted`, the lists whose options show counts;
 * - `arrange(matches, query)`, which gives the rows anew for each page;
 * - `fault(query, page)` for an answer in place of a page, and `extra(query)` for more to put on it;
 * - `quiet()`, which says whether this request gets an ordinary empty page.
 */
export function simulate(records, widgets, rules) {
  const { cap = Infinity, totals = 'exact', notice, needsFilter, quietRefusals, hidden = [] } = rules ?? {};
  const { counted = [], arrange, fault, extra, quiet } = rules ?? {};
  const parts = widgets.map((widget) => widget(rules?.offered ?? records));
  const inputs = parts.flatMap((part) => part.inputs);
  const blanked = Object.fromEntries(hidden.map((name) => [name, null]));
  const fromParts = (method, query) => parts.flatMap((part) => part[method]?.(query) ?? []);
  const fieldsOf = remembered((record) => Object.assign({}, shownOnce(record), blanked));
  const search = (query) => {
    const tests = fromParts('test', query);
    if (tests.includes(REFUSED) || (needsFilter && tests.every((test) => test.byDefault))) return undefined;
    const matches = tests.reduce((left, test) => left.filter(test), [...records]);
    const [order] = fromParts('order', query);
    return order ? matches.sort(order) : matches;
  };
  const countsFor = (query) => {
    const countsOf = ({ name, options }) =>
      options.flatMap(({ value }) =>
        value.startsWith('v') ? [[value, search({ ...query, [name]: value })?.length ?? 0]] : [],
      );
    const lists = inputs.filter(({ name }) => counted.includes(name));
    return Object.fromEntries(lists.map((list) => [list.name, Object.fromEntries(countsOf(list))]));
  };
  const pageOf = (query, found, number) => {
    if (!found && !quietRefusals) return { kind: 'refused', reason: 'Not like that.' };
    const matches = arrange?.(found ?? [], query) ?? found ?? [];
    const [size = rules?.pageSize ?? 10] = fromParts('pageSize', query);
    const reach = Math.min(cap, matches.length);
    const shown = rules?.repeatsLastPage ? Math.min(number, Math.ceil(reach / size) || 1) : number;
    const rows = matches.slice((shown - 1) * size, Math.min(reach, shown * size));
    return {
      kind: 'page',
      number,
      more: number * size < reach,
      cursor: String(number),
      records: rows.map((record) => ({ id: record.id, url: null, fields: fieldsOf(record) })),
      ...(rows.length > 0 && TOTALS[totals](matches.length, cap)),
      ...(notice && matches.length > cap && { cutNotice: true, cap }),
      ...(number === 1 && rows.length > 0 && counted.length > 0 && { counts: countsFor(query) }),
      ...extra?.(query),
    };
  };
  /** As a session does, it asks twice more for a later page that comes empty, and then reports a failure. */
  const silence = (number) => {
    if (!quiet?.()) return undefined;
    if (number === 1) return { kind: 'page', number, records: [], more: false };
    return quiet() && quiet() ? { kind: 'failed', reason: 'a page came empty' } : undefined;
  };
  return {
    records,
    form: { inputs, language: 'de', text: records[0]?.text ?? '' },
    fieldsOf,
    search,
    /** Returns a function that gives each page of an ask's answer. */
    open({ kind, query, input }) {
      const list = parts.find((part) => part.inputs[0].name === input);
      if (kind === 'options') return () => ({ kind, options: list.options(query) });
      const matches = search(query);
      return (number) => fault?.(query, number) ?? silence(number) ?? pageOf(query, matches, number);
    },
  };
}

export const settings = (more) => ({
  pinned: {},
  seeds: {},
  fallbackWords: [],
  coverage: 0.99,
  queryOverhead: 0,
  today: TODAY,
  ...more,
});

/** Answers a planner's asks, `concurrency` at a time, until it has no more or `stop` says so. */
export function drive(planner, site, more) {
  const { concurrency = 2, stop } = more ?? {};
  const run = { requests: 0, found: new Set(), asks: new Array(0), mostOpen: 0 };
  const open = [];
  while (!stop?.(run)) {
    for (let ask; open.length < concurrency && (ask = planner.next()); ) {
      run.asks.push(ask);
      open.push({ ask, page: site.open(ask), number: ask.fromPage });
    }
    run.mostOpen = Math.max(run.mostOpen, open.length);
    const reading = open.shift();
    if (!reading) break;
    const answer = reading.page(reading.number++);
    run.requests++;
    for (const { id } of answer.records ?? []) run.found.add(id);
    if (planner.observe(reading.ask, answer)) open.push(reading);
  }
  return run;
}
