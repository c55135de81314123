import type { Query } from '../../forms/model.js';
import type { Page } from '../../page/page.js';
import { linesAround } from '../status/lines.js';
import { StatusReader } from '../status/status.js';
import { best, share, sum, weigh } from '../tally.js';
import { loneRegion } from './lone.js';
import { measure } from './measure.js';
import { type Ranked, rankRegions } from './rank.js';
import type { Item, Region } from './regions.js';

/** What a page is compared with. */
export interface Contrast {
  readonly query: Query;
  /** Pages that do not answer the query, the untouched form page first. */
  readonly others: readonly Page[];
  /** The answer once more. */
  readonly repeat?: Page;
}

/** What other views and the page's own words add to a region's looks. */
const WEIGHTS = {
  /** Its items are on every other page too. */
  standing: -3,
  /** Its items are gone when the query is repeated. */
  passing: -6,
  /** A total stands beside it. */
  counted: 1.5,
};
/** Below this, the best region is a menu or a few teasers. */
const LEAST_SCORE = 7;
const FINALISTS = 12;
const SPONSORED = /^(?:sponsored(?: \w+)?|advertisement|ad|anzeige|gesponsert|sponsorisé|patrocinado|реклама|广告)$/iu;

type Runs = ReadonlySet<string>;
const runsOn = ({ root }: Page): Runs => new Set(measure(root.children).runs);

/** The region of `page` that answers its query. */
export function chooseRegion(page: Page, { query, others, repeat }: Contrast): Region | undefined {
  const status = new StatusReader(others[0] ? linesAround(others[0].root, []) : [], []);
  const elsewhere = others.map(runsOn);
  const again = repeat && runsOn(repeat);
  const isStanding = (item: Item): boolean =>
    elsewhere.length > 0 && elsewhere.every((runs) => shareOn(item, runs) > 0.9);
  const isPassing = (item: Item): boolean => again !== undefined && shareOn(item, again) < 0.5;
  const statusOf = ({ items }: Region) =>
    status.read({ lines: linesAround(page.root, items), shown: items.length, asBlank: true }, query, 1);

  const ranked = rankRegions(page.root);
  const standing = (region: Ranked): number => share(region.items.slice(0, 10), isStanding);
  const finalists = new Set([
    ...ranked.slice(0, FINALISTS),
    ...ranked.filter((region) => standing(region) < 0.5).slice(0, FINALISTS),
  ]);
  const judged = [...finalists].map((region) => {
    const { count, says } = statusOf(region);
    const features = {
      standing: standing(region),
      passing: share(region.items, isPassing),
      counted: Number(count.total !== undefined),
    };
    return { region, features, says, score: region.score + weigh(features, WEIGHTS) };
  });
  const winner = best(judged, ({ score }) => score);

  // A page that says "nothing found" or "too short", and counts nothing, has only suggestions to list.
  const lines = linesAround(page.root, winner?.region.items ?? []).filter(
    ({ offset }) => offset <= 0 || winner?.features.standing === 1,
  );
  const denies = status.read({ lines, shown: 0 }, query, 1).says !== undefined;
  if (others.length > 0 && (winner?.says ?? (denies && !winner?.features.counted))) return undefined;

  const isConvincing = winner !== undefined && winner.score >= LEAST_SCORE;
  const lone =
    isConvincing && winner.features.standing < 0.9
      ? undefined
      : loneRegion(page, (item) => !isStanding(item) && !isPassing(item), others.length > 0);
  if (lone ?? !isConvincing) return lone;
  return winner && withoutIntruders(winner.region, repeat ? isPassing : isSponsored);
}

/** The share of an item's text that is also among `runs`. */
function shareOn(item: Item, runs: Runs): number {
  const own = measure(item);
  return sum(own.runs, (run) => (runs.has(run) ? run.length : 0)) / own.length;
}

/** Adverts between the records look like them, but do not come again. */
function withoutIntruders({ items, span }: Region, isPassing: (item: Item) => boolean): Region {
  const intruders = items.filter(isPassing).map(([start]) => start);
  return intruders.length > items.length / 2
    ? { items, span }
    : { items: items.filter(([start]) => !intruders.includes(start)), span, intruders };
}

const isSponsored = (item: Item): boolean => measure(item).runs.some((run) => SPONSORED.test(run));
