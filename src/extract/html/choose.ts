import type { Element } from 'domhandler';
import { share, sum, weigh } from '../../collections.js';
import type { Query } from '../../forms/model.js';
import { closest, contains } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import type { Decision } from '../../recipe/decision.js';
import { words } from '../../text/lexicon.js';
import { findNext } from '../pager/find.js';
import { claimsIn } from '../status/claims.js';
import { linesAround } from '../status/lines.js';
import { isJustAbove, NEAR, StatusReader } from '../status/status.js';
import { EVIDENCE, LOOKS, reasons, TUNING } from '../tuning.js';
import { holdsStem, stemsOf } from './inline.js';
import { withLeaders } from './leaders.js';
import { loneItem } from './lone.js';
import { type Item, textOfAll } from './markup.js';
import { measure } from './measure.js';
import { type Ranked, rankRegions } from './rank.js';
import type { Region } from './regions.js';

/** What a page is compared with. */
export interface Contrast {
  readonly query: Query;
  /** Pages that do not answer the query, the untouched form page first. */
  readonly others: readonly Page[];
  /** The answer once more. */
  readonly repeat?: Page;
}

const SAMPLED = 20;

type Runs = ReadonlySet<string>;
const runsOn = ({ root }: Page): Runs => new Set(measure(root.children).runs);

export interface RegionDecision extends Decision<Region> {
  /** Whether further items, in the chosen ones' markup but another list, belong to the answer too. */
  readonly admits: (further: readonly Item[]) => boolean;
}

/** The region of `page` that answers its query. */
export function chooseRegion(page: Page, { query, others, repeat }: Contrast): RegionDecision {
  const status = new StatusReader(others[0] ? linesAround(others[0].root, []).map(({ text }) => text) : [], []);
  const elsewhere = others.map(runsOn);
  const again = repeat && runsOn(repeat);
  const isStanding = (item: Item): boolean =>
    elsewhere.length > 0 && elsewhere.every((runs) => shareOn(item, runs) > TUNING.standing.item);
  const isPassing = (item: Item): boolean => again !== undefined && shareOn(item, again) < 0.5;
  const standing = ({ items }: Region): number => share(items.slice(0, SAMPLED), isStanding);
  const stems = stemsOf(query).filter((stem) => !/^\d+$/.test(stem));
  const pager = findNext(page);

  const judge = (region: Ranked) => {
    const { items } = region;
    const sample = items.slice(0, SAMPLED);
    const near = linesAround(page.root, items).filter(({ offset }) => Math.abs(offset) <= NEAR);
    const { count } = status.read({ lines: near, shown: items.length, asBlank: true }, query, 1);
    const features = {
      standing: standing(region),
      passing: share(sample, isPassing),
      counted: Number(count.total !== undefined),
      exact: Number(count.total === items.length),
      spanned: Number(near.some(({ text }) => spans(text, items.length))),
      single: Number(count.total === undefined && status.read({ lines: near, shown: 1 }, query, 1).count.total === 1),
      paged: pager ? shareBeside(region, pager) : 0,
      echoing: share(sample, (item) => holdsStem(textOfAll(item), stems)),
    };
    const why = [`${items.length} records`, ...reasons({ ...region.features, ...features }, { ...LOOKS, ...EVIDENCE })];
    return { value: region, near, features, why, score: region.score + weigh(features, EVIDENCE) };
  };
  const ranked = rankRegions(page.root);
  const finalists = new Set([
    ...ranked.slice(0, TUNING.finalists),
    ...ranked.filter((region) => standing(region) < TUNING.standing.finalist).slice(0, TUNING.finalists),
  ]);
  const candidates = [...finalists].map(judge).sort((a, b) => b.score - a.score);
  const [winner] = candidates;
  const isNew = (item: Item): boolean => !isStanding(item) && !isPassing(item);
  // An empty search may list what the untouched page lists.
  const admits = (further: readonly Item[]): boolean =>
    further.length === 0 ||
    (!winner?.features.exact && !winner?.features.spanned && (further.some(isNew) || winner?.features.standing === 1));
  const choice = { candidates, admits };

  // A page that says "nothing found", and has neither total nor pager, has only suggestions to list.
  // Records that hold the query's words are no suggestions, whatever advice stands above them.
  const matches = winner && winner.value.items.length >= TUNING.fewest && winner.features.echoing > TUNING.nearlyAll;
  if (others.length > 0 && !winner?.features.counted && !winner?.features.paged && !matches) {
    const isNews = winner !== undefined && winner.features.standing < TUNING.standing.region;
    const lines = isNews ? winner.near.filter(isJustAbove) : linesAround(page.root, []);
    const { says } = status.read({ lines, shown: 0 }, query, 1);
    if (isNews ? says === 'nothing-found' : says) return choice;
  }
  const region = winner && winner.score >= TUNING.leastScore ? winner.value : undefined;
  const lone = region && standing(region) < TUNING.standing.region ? undefined : loneItem(page, isNew, others);
  // A record may say "No records" of its past, but then it says much else.
  const isMessage = (item: Item): boolean => {
    const lines = measure(item).runs.map((text) => ({ text, offset: 0, alert: false }));
    if (lines.length > TUNING.lone.messageRuns) return false;
    return status.read({ lines, shown: 0 }, query, 1).says === 'nothing-found';
  };
  if (lone && !isMessage(lone)) return { ...choice, chosen: { items: [lone], span: 1 } };
  if (!region) return choice;
  const isCounted = (items: number): boolean => winner?.near.some(({ text }) => spans(text, items)) ?? false;
  const isRecord = (item: Item): boolean => isNew(item) && !isSponsored(item);
  const records = withoutAdverts(region, repeat ? isPassing : isSponsored);
  return { ...choice, chosen: withLeaders(records, isRecord, isCounted) };
}

const spans = (line: string, shown: number): boolean =>
  claimsIn(line.toLowerCase(), shown).totals.some(({ reason }) => reason === 'fittingRange');

/** How much of the smallest element around both the region and `pager` is the region; 0 if that is under half. */
function shareBeside({ items }: Region, pager: Element): number {
  const [start] = items[0] ?? [];
  const around = start && closest(start, (element) => contains(element, pager));
  const filled = around ? sum(items, (item) => measure(item).length) / measure([around]).length : 0;
  return filled > 0.5 ? Math.min(1, filled) : 0;
}

/** The share of an item's text that is also among `runs`. */
function shareOn(item: Item, runs: Runs): number {
  const own = measure(item);
  return sum(own.runs, (run) => (runs.has(run) ? run.length : 0)) / own.length;
}

/** Adverts between the records look like them, but do not come again. */
function withoutAdverts({ items, span }: Region, isPassing: (item: Item) => boolean): Region {
  const adverts = items.filter(isPassing).map(([start]) => start);
  return adverts.length > items.length / 2
    ? { items, span }
    : { items: items.filter(([start]) => !adverts.includes(start)), span, adverts };
}

const isSponsored = (item: Item): boolean => measure(item).runs.some((run) => words.sponsored.is(run));
