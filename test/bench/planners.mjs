// Result pages that the planner and the published methods need on the same generated databases.
// Usage, after a build: node test/bench/planners.mjs [SEEDS]
import { createPlanner } from '../../dist/discovery/planner.js';
import { database, drive, settings, simulate } from '../discovery/simulation.mjs';
import { decoy, dependent, list, prefix, range, words } from '../discovery/widgets.mjs';

const SIZE = 3000;
const PAGE_SIZE = 20;
const SEEDS = Number(process.argv[2] ?? 3);
/** Keyword methods are compared at this share of the records. */
const KEYWORD_GOAL = 0.95;
const ISIT = { dimensions: 3, largestTemplate: 10_000, sample: 200, distinct: 0.25 };

/** A visit to a site that counts pages, and notes at which one each record first came. */
function visit(site) {
  const run = { requests: 0, arrivals: new Array(0), found: new Set() };
  const note = (records) => {
    const fresh = records.filter(({ id }) => !run.found.has(id));
    run.requests++;
    for (const { id } of fresh) run.found.add(id);
    run.arrivals.push(...fresh.map(() => run.requests));
    return fresh;
  };
  const open = (ask) => {
    const pages = site.open(ask);
    return (number) => {
      const answer = pages(number);
      return { ...answer, fresh: note(answer.records ?? []) };
    };
  };
  /** Reads an answer to its end, and returns its new records. */
  const read = (query) => {
    const pages = open({ kind: 'search', query });
    const answers = [pages(1)];
    while (answers.at(-1).more) answers.push(pages(answers.length + 1));
    return answers.flatMap(({ fresh }) => fresh);
  };
  return { ...site, run, open, read, unmetered: site.open };
}

const listsOf = ({ form }) => form.inputs.filter(({ kind }) => kind === 'list');

/** The published methods get a dependent list's options free of charge. */
function combinations(site, [input, ...rest], query = {}) {
  if (!input) return [query];
  const { options } = input.dependsOn ? site.unmetered({ kind: 'options', query, input: input.name })() : input;
  return options
    .filter(({ value }) => value)
    .flatMap(({ value }) => combinations(site, rest, { ...query, [input.name]: value }));
}

function allCombinations(site) {
  for (const query of combinations(site, listsOf(site))) site.read(query);
}

/** Madhavan et al. 2008: grow templates while a quarter of their submissions differ, and submit all of each. */
function isit(site) {
  const lists = listsOf(site);
  const signature = (query) =>
    site
      .search(query)
      ?.slice(0, PAGE_SIZE)
      .map(({ id }) => id)
      .join();
  const isInformative = (template) => {
    const all = combinations(site, template);
    if (all.length > ISIT.largestTemplate) return false;
    const sample = all.filter((_, i) => i % Math.ceil(all.length / ISIT.sample) === 0);
    const distinct = new Set(sample.map(signature)).size;
    const informative = distinct >= Math.max(2, sample.length * ISIT.distinct);
    if (informative) for (const query of all) site.read(query);
    else site.run.requests += sample.length;
    return informative;
  };
  let templates = [new Array(0)];
  for (let dimension = 1; dimension <= ISIT.dimensions; dimension++) {
    const candidates = templates.flatMap((template) =>
      lists.slice(lists.indexOf(template.at(-1)) + 1).map((input) => [...template, input]),
    );
    const informative = candidates.filter(isInformative);
    // Two inputs may be required together.
    templates = informative.length === 0 && dimension === 1 ? candidates : informative;
  }
}

/** Ntoulas et al. 2005: ask next for the word that the most harvested records hold. */
function adaptive(site) {
  const frequency = new Map(site.form.text.split(' ').map((word) => [word, 0.5]));
  const asked = new Set();
  while (frequency.size > 0 && site.run.found.size < SIZE * KEYWORD_GOAL) {
    const [word] = [...frequency].reduce((best, each) => (each[1] > best[1] ? each : best));
    frequency.delete(word);
    asked.add(word);
    for (const { fields } of site.read({ q: word })) {
      for (const term of new Set(fields.text.split(' ')))
        if (!asked.has(term)) frequency.set(term, (frequency.get(term) ?? 0) + 1);
    }
  }
}

const planner = (site) => drive(createPlanner(site.form, settings()), site);

const facets = [list('category'), list('region'), list('grade'), decoy('view', ['Wide', 'Narrow'])];
const byLists = { planner, isit, allCombinations };
const byWords = { planner, adaptive };
const FORMS = {
  'three lists, no cap': { widgets: facets, rules: {}, methods: byLists },
  'three lists, cap 100': { widgets: facets, rules: { cap: 100 }, methods: byLists },
  'three lists, cap 100, no totals': { widgets: facets, rules: { cap: 100, totals: 'none' }, methods: byLists },
  'dependent lists': {
    widgets: [list('region', { required: true }), dependent('town', 'region', { required: true })],
    rules: {},
    methods: byLists,
  },
  'price range, cap 100': { widgets: [range('price', '0,00')], rules: { cap: 100 }, methods: { planner } },
  'prefix box, cap 100': { widgets: [prefix({ required: true })], rules: { cap: 100 }, methods: { planner } },
  'keyword box': { widgets: [words({ required: true })], rules: {}, methods: byWords },
  'keyword box, cap 100': { widgets: [words({ required: true })], rules: { cap: 100 }, methods: byWords },
};

const table = {};
for (const [name, { widgets, rules, methods }] of Object.entries(FORMS)) {
  table[name] = {};
  for (const [method, crawl] of Object.entries(methods)) {
    const runs = Array.from({ length: SEEDS }, (_, seed) => {
      const site = visit(simulate(database(SIZE, seed + 1), widgets, { ...rules, pageSize: PAGE_SIZE }));
      crawl(site);
      const { requests, arrivals } = site.run;
      const goal = methods === byWords ? Math.min(arrivals.length, SIZE * KEYWORD_GOAL) : arrivals.length;
      return { requests: methods === byWords ? arrivals[goal - 1] : requests, percent: (100 * goal) / SIZE };
    });
    const mean = (key) => runs.reduce((sum, run) => sum + run[key], 0) / SEEDS;
    table[name][method] = `${Math.round(mean('requests'))} (${mean('percent').toFixed(1)}%)`;
  }
}
console.log(
  `Requests (share of ${SIZE} records), mean of ${SEEDS} databases; the fewest possible is ${SIZE / PAGE_SIZE}.`,
);
console.table(table);
