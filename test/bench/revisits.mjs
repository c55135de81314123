// What the refresh benchmark and its test share: a daily schedule of visits, and two seeded simulations.
const DAY_MS = 86_400_000;
/** Days between two visits to a page, on average. */
const EVERY = 7;

/**
 * `product` holds the built or the source modules: { RevisitPlanner, POLICIES, ImpactJudge }.
 * Each midnight a seventh of the pages are visited. `visit(page, day)` says whether it had changed.
 */
export function schedule({ RevisitPlanner, POLICIES }, policy, pages) {
  const worth = policy === 'uniform' ? ({ ageMs }) => ageMs : POLICIES[policy];
  const states = pages.map((page, i) => ({
    page,
    first: -(i % EVERY),
    last: -(i % EVERY),
    changedAt: -(i % EVERY),
    revisits: 0,
    changes: 0,
  }));
  return (day, visit, impactsOf) => {
    const impacts = impactsOf?.(states);
    const candidates = states.map((state, i) => ({
      state,
      revisits: state.revisits,
      changes: state.changes,
      watchedMs: (state.last - state.first) * DAY_MS,
      ageMs: (day - state.last) * DAY_MS,
      quietMs: (state.last - state.changedAt) * DAY_MS,
      cluster: policy === 'uniform' ? '' : (state.page.cluster ?? ''),
      importance: 0,
      impact: impacts?.[i],
    }));
    const planner = new RevisitPlanner(candidates, worth);
    const allowed = Math.floor((day * pages.length) / EVERY) - Math.floor(((day - 1) * pages.length) / EVERY);
    for (let visits = 0; visits < allowed; visits++) {
      const candidate = planner.next();
      const { state } = candidate;
      const changed = visit(state.page, day);
      planner.observe(candidate, changed);
      Object.assign(
        state,
        { last: day, revisits: state.revisits + 1 },
        changed && { changedAt: day, changes: state.changes + 1 },
      );
    }
  };
}

/** Numbers from 0 to 1 (mulberry32). */
export function random(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/**
 * 1,400 pages in 28 clusters, for two weeks from the first crawl, so that a page has next to no history. A cluster's
 * rate lies between a change in 3 days and one in 300, and a page's within a factor of two of its cluster's.
 * Returns the share of visits that found a change.
 */
export function changesFound(product, policy, seed) {
  const draw = random(seed);
  const rates = Array.from({ length: 28 }, () => 1 / (3 * 100 ** draw()));
  const pages = Array.from({ length: 1400 }, (_, i) => {
    const cluster = Math.floor(i / 50);
    return { cluster: `${cluster}`, rate: rates[cluster] * 2 ** (2 * draw() - 1), stale: false };
  });
  const refresh = schedule(product, policy, pages);
  let [visits, found] = [0, 0];
  for (let day = 1; day <= 14; day++) {
    for (const page of pages) page.stale = draw() < 1 - Math.exp(-page.rate) || page.stale;
    refresh(day, (page) => {
      const { stale } = page;
      page.stale = false;
      visits++;
      found += Number(stale);
      return stale;
    });
  }
  return found / visits;
}

/**
 * 280 pages that all change as often, for `days`. A change rewrites what a fifth of them are about, and only the
 * filler of the others. Returns the share of the first ten results, over 30 searches with Zipf frequencies and all
 * days, that an index of the stored pages gets wrong.
 */
export function wrongResults(product, policy, seed, days = 120) {
  const draw = random(seed);
  const words = (prefix, kinds, count) => Array.from({ length: count }, () => `${prefix}${Math.floor(draw() * kinds)}`);
  const pages = Array.from({ length: 280 }, (_, i) => {
    const live = { topics: words('topic', 60, 12), filler: words('filler', 5000, 8) };
    return { owner: `${i}`, newsy: draw() < 0.2, live, versions: [live] };
  });
  const searches = new Map(Array.from({ length: 30 }, (_, i) => [`topic${i}`, Math.round(60 / (i + 1))]));
  const textOf = ({ topics, filler }) => [...topics, ...filler].join(' ');
  const impactsOf = (states) => {
    const judge = new product.ImpactJudge(searches);
    for (const { owner, versions } of pages) judge.addDocument(owner, owner, textOf(versions.at(-1)));
    for (const { owner, versions } of pages) {
      for (let i = 1; i < versions.length; i++)
        judge.addChange(owner, owner, textOf(versions[i - 1]), textOf(versions[i]));
    }
    return judge.impacts(states.map(({ page, changes }) => ({ owner: page.owner, changes })));
  };
  // Not the product's ranking: the most mentions win.
  const firstTen = (word, versionOf) =>
    pages
      .map((page) => ({ page, mentions: versionOf(page).topics.filter((topic) => topic === word).length }))
      .sort((a, b) => b.mentions - a.mentions)
      .slice(0, 10)
      .map(({ page }) => page);

  const refresh = schedule(product, policy, pages);
  let [wrong, shown] = [0, 0];
  for (let day = 1; day <= days; day++) {
    for (const page of pages.filter(() => draw() < 0.1)) {
      page.live = { topics: page.newsy ? words('topic', 60, 12) : page.live.topics, filler: words('filler', 5000, 8) };
    }
    const visit = (page) => page.versions.at(-1) !== page.live && page.versions.push(page.live) > 0;
    refresh(day, visit, policy === 'impact' || policy === 'blend' ? impactsOf : undefined);
    for (const [word, times] of searches) {
      const truth = firstTen(word, (page) => page.live);
      wrong += times * firstTen(word, (page) => page.versions.at(-1)).filter((page) => !truth.includes(page)).length;
      shown += times * 10;
    }
  }
  return wrong / shown;
}
