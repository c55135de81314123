// Sites drawn from seeds, with silent faults, and the check that a planner's verdicts on them are true.
import { database, drive, generator, LAST_DAY, settings, simulate } from './simulation.mjs';
import { checkbox, decoy, dependent, list, period, prefix, range, sizer, sorter, tabs, words } from './widgets.mjs';

const live = ({ archived }) => !archived;
const MOST_REQUESTS = 20_000;
const LOOKUPS = 5;
const databases = new Map();

/** What a site is like. Half of all sites are `sound`: they have no fault, though they may have a cap. */
export function drawPlan(seed) {
  const random = generator(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const maybe = (chance, ...choices) => (random() < chance ? pick(...choices) : undefined);
  const sound = random() < 0.5;
  const fault = (chance, ...choices) => (sound ? undefined : maybe(chance, ...choices));
  const cap = pick(Infinity, Infinity, 20, 25, 30, 50, 64, 99, 100, 150, 200);
  const region = maybe(
    0.6,
    {},
    {},
    { required: true },
    { preset: true },
    { blank: null },
    { blank: { value: '0', label: 'Mind' } },
  );
  const needsFilter = random() < 0.1;
  const days = pick(20, 400);
  const day = maybe(
    0.4,
    ['dd.mm.yyyy', { placeholder: 'TT.MM.JJJJ', required: true }],
    ['mm/dd/yyyy', { open: ['to'], since: fault(0.4, LAST_DAY - days * random()) }],
    ['yyyy-mm-dd', { kind: 'date', since: fault(0.4, LAST_DAY - days * random()) }],
    ['yyyy-mm-dd', { kind: 'date', required: true, maxWidth: 31 }],
  );
  return {
    ...{ seed, sound, cap, days, day, needsFilter },
    // One database in ten is just over its cap, where a hidden cap is hardest to see.
    size: cap < Infinity && random() < 0.1 ? cap + pick(0, 1, 2, 3, 5, 9) : 1 + Math.floor(random() ** 1.5 * 400),
    pageSize: pick(7, 10, 25),
    totals: fault(0.35, 'clamped', 'clamped', 'rounded') ?? pick('exact', 'exact', 'exact', 'none', 'none', 'about'),
    notice: random() < 0.4,
    repeatsLastPage: seed % 2 === 0,
    quietRefusals: random() < 0.5,
    hidden: ['region', 'grade', 'price', 'listed', 'tags', 'status'].filter(() => random() < 0.15),
    counted: ['region', 'grade', 'tags', 'tab'].filter(() => random() < 0.15),
    ranking: pick(undefined, undefined, 'price', 'newest', 'region'),
    concurrency: pick(1, 2, 4),
    region: region && {
      ...region,
      unlisted: !needsFilter && !region.required && region.blank !== null ? fault(0.2, 1) : 0,
    },
    town: region && !region.preset && region.blank === undefined ? maybe(0.3, {}, { required: true }) : undefined,
    grade: maybe(0.4, {}, {}, { required: true }, { blank: null }),
    price: maybe(
      0.4,
      ['0.00', {}],
      ['0,00', { open: ['to'] }],
      ['0', { kind: 'number' }],
      ['0.00', { open: ['from', 'to'] }],
    ),
    // Where a filter is needed, no search might return a record that has no value for it.
    unpriced: (!needsFilter && fault(0.3, 0.01, 0.1)) || 0,
    tick:
      fault(
        0.3,
        { initial: 'on', ticked: live },
        { unticked: live },
        { ticked: ({ archived }) => archived, unticked: live },
      ) ?? maybe(0.15, { ticked: live }),
    period: fault(0.2, 0, 1),
    tabs: fault(0.2, 'open') ?? maybe(0.05, 'all'),
    extras: ['tags', 'decoy', 'sorter', 'sizer', 'prefix', 'words'].filter(() => random() < 0.15),
    emptyEvery: fault(0.2, 2, 3, 5, 7, 7, 20),
    emptyChance: fault(0.1, 0.02, 0.1, 0.2),
    emptyRun: fault(0.25, ...[0, 0, 1, 3, 10, 20, 40].map((after) => ({ after, length: pick(1, 3, 6, 12, Infinity) }))),
    failEvery: fault(0.15, 7, 30),
    regionDown: fault(0.1, 'v1', 'v4'),
    unstable: fault(0.1, true),
    growth: pick(-20, -3, 0, 0, 1, 30),
  };
}

const EXTRAS = {
  tags: list('tags'),
  decoy: decoy('view', ['Wide', 'Narrow']),
  sorter: sorter('rend', ['Alap', 'Olcsó', 'Drága']),
  sizer: sizer('n', [5, 10, 20]),
  prefix: prefix(),
  words: words(),
};
const RANKINGS = {
  price: (a, b) => (a.price ?? Infinity) - (b.price ?? Infinity) || 0,
  newest: (a, b) => b.day - a.day,
  region: (a, b) => a.region.localeCompare(b.region),
};

/** The site of a plan. By a `later` harvest it has lost its first two records, and grown or shrunk. */
export function siteFor(plan, later) {
  const key = `${plan.seed % 50} ${plan.days}`;
  if (!databases.has(key)) databases.set(key, database(440, plan.seed % 50, { days: plan.days }));
  const [unpriced, random] = [generator(plan.seed + 1), generator(plan.seed + (later ? 2 : 3))];
  const records = databases
    .get(key)
    .map((record) => (unpriced() < plan.unpriced ? { ...record, price: null } : record))
    .slice(later ? 2 : 0, later ? Math.max(3, plan.size + plan.growth) : plan.size);
  if (plan.ranking) records.sort(RANKINGS[plan.ranking]);
  const widgets = [
    plan.region && list('region', plan.region),
    plan.town && !plan.region.unlisted && dependent('town', 'region', plan.town),
    plan.grade && list('grade', plan.grade),
    plan.price && range('price', ...plan.price),
    plan.day && range('day', ...plan.day),
    plan.tick && !plan.tabs && checkbox('box', plan.tick),
    plan.period !== undefined && period(LAST_DAY, [plan.days / 20, plan.days * 0.8, Infinity], plan.period),
    plan.tabs && tabs(plan.tabs === 'all'),
    ...plan.extras.map((name) => EXTRAS[name]),
  ].filter(Boolean);
  let [pages, requests] = [0, 0];
  const fault = ({ region }) =>
    ++pages % plan.failEvery === 0 || (plan.regionDown && region === plan.regionDown)
      ? { kind: 'failed', reason: 'an error page' }
      : undefined;
  const { after = 0, length = 0 } = plan.emptyRun ?? {};
  const quiet = () =>
    ++requests % plan.emptyEvery === 0 ||
    random() < plan.emptyChance ||
    (requests > after && requests - after <= length);
  // Neighbours change places from one request to the next.
  const jitter = (matches) =>
    matches
      .map((record, i) => [record, i + 4 * random()])
      .sort((a, b) => a[1] - b[1])
      .map(([record]) => record);
  return simulate(records, widgets, { ...plan, fault, quiet, arrange: plan.unstable && jitter });
}

/** Harvests a site twice. Returns each harvest's verdict, and what was untrue in it. */
export function checkSite(createPlanner, plan) {
  let [known, stored] = [undefined, []];
  return [false, true].map((later) => {
    const site = siteFor(plan, later);
    const planner = createPlanner(site.form, settings(), known);
    const { found, requests } = drive(planner, site, {
      concurrency: plan.concurrency,
      stop: (run) => run.requests > MOST_REQUESTS,
    });
    const { coverage, ended, gaps } = planner.summary();
    const { verdict, low, high } = coverage;
    const size = site.records.length;
    const unmet = stored.filter(({ id }) => !found.has(id));
    const looked = unmet.toSorted((a, b) => Number(exists(site, b)) - Number(exists(site, a))).slice(0, LOOKUPS);
    const removed = verdict === 'complete' ? unmet : looked.filter((record) => isAbsent(planner.lookup(record), site));
    known = JSON.parse(JSON.stringify(planner.knowledge()));
    stored = site.records
      .filter(({ id }) => found.has(id))
      .map((record) => ({ id: record.id, fields: site.fieldsOf(record) }));
    const faults = {
      'did not end': ended === undefined,
      'false complete': verdict === 'complete' && found.size < size,
      'false removal': removed.some((record) => exists(site, record)),
      'no gap named': verdict !== 'complete' && found.size > 0 && gaps.length === 0,
      'interval misses': verdict === 'estimated' && (size < low || size > high),
    };
    return {
      verdict,
      requests,
      whole: found.size === size,
      faults: Object.keys(faults).filter((name) => faults[name]),
    };
  });
}

const exists = (site, { id }) => site.records.some((record) => record.id === id);

function isAbsent(lookup, site) {
  if (lookup) drive(lookup, site);
  return lookup?.outcome() === 'absent';
}
