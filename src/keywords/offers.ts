import type { Box } from './box.js';
import { Forecaster } from './forecast.js';
import { Rate } from './rate.js';
import { type Choice, isSplit, type Kind, type Reading } from './reading.js';
import type { Split } from './splits.js';

/** What each answer leaves of the earlier ones' weight in a calibration. Fewer wide words and splits are asked. */
const MEMORY = { word: 0.97, wide: 0.9, split: 0.9, scope: 0.995 };
/** A scope's yield is taken to be as forecast until about this many records say otherwise. */
const SCOPE_PRIOR = 100;
/** With this many known records, where a word's own lie counts as much as the sizes of the scopes. */
const OWN_RECORDS = 20;
/** How much the words already asked in a scope count against a word whose records hold them too. */
const ESCAPE_POWER = 0.25;
/** An answer over the cap shows its known records first. How much that matters to a wide word is calibrated. */
const CAP_POWER: Record<Kind, number> = { word: 1, wide: 1, split: 2.5 };

/** A choice, with the records that it should match and the new ones that it should bring for each request. */
export interface Offer {
  readonly choice: Choice;
  readonly matches: number;
  readonly score: number;
}

/** Prices queries: a forecast, calibrated by how earlier ones came out, over the pages that the answer should take. */
export class Appraiser {
  private readonly forecaster: Forecaster;
  /** New records found for each one forecast. */
  private readonly levels: Record<Kind, Rate> = {
    word: new Rate(MEMORY.word),
    wide: new Rate(MEMORY.wide),
    split: new Rate(MEMORY.split),
  };
  private readonly scopeLevels: Rate[];
  /** Offers are priced as of the last review, since a queue cannot follow scores that all move at every step. */
  private settled = { word: 1, wide: 1, split: 1, visibility: 1, scopes: [] as number[] };

  constructor(private readonly box: Box) {
    this.forecaster = new Forecaster(box.sample, box.matching);
    this.scopeLevels = box.job.scopes.length > 1 ? box.job.scopes.map(() => new Rate(MEMORY.scope, SCOPE_PRIOR)) : [];
  }

  review(): void {
    const { word, wide, split } = this.levels;
    const scopes = this.scopeLevels.map(({ value }) => value);
    this.settled = {
      word: word.value,
      wide: wide.value,
      split: split.value,
      visibility: this.box.visibility.value,
      scopes,
    };
    this.forecaster.review();
  }

  /** A term in the best of `scopes`. */
  word(term: number, scopes: readonly number[]): Offer | undefined {
    const { sample, job, matching, asked } = this.box;
    const word = sample.index.words[term] ?? '';
    const words = [word];
    const acceptance = scopes.length > 0 ? matching.acceptance(word) : 0;
    const forecast = acceptance > 0 ? this.forecaster.forecast({ words, scope: 0 }, asked.scopesOf(term)) : undefined;
    if (!forecast) return undefined;
    const escapes = job.scopes.length > 1 ? asked.escapes(term, job.scopes.length) : [1];
    let best: Offer | undefined;
    for (const scope of scopes) {
      const holders = forecast.byScope.get(scope) ?? 0;
      const general = (sample.sizeOf(scope) + 1) / (sample.placed + job.scopes.length);
      const share = (holders + OWN_RECORDS * general) / (forecast.holders + OWN_RECORDS);
      const unseen =
        acceptance *
        forecast.unseen *
        share *
        (escapes[scope] ?? 1) ** ESCAPE_POWER *
        (this.settled.scopes[scope] ?? 1);
      const offer = this.offer({ words, scope }, unseen, holders);
      if (offer.score > (best?.score ?? 0)) best = offer;
    }
    return best;
  }

  split({ choice, blind }: Split): Offer | undefined {
    const forecast = this.forecaster.forecast(blind?.whole ?? choice);
    const holders = (forecast?.byScope.get(choice.scope) ?? 0) * (blind?.share ?? 1);
    return forecast && this.offer(choice, (forecast.unseen * holders) / forecast.holders, holders);
  }

  /** An offer's score by what has been learned since the last review. */
  current(offer: Offer): Offer {
    const kind = offer.choice.forecast?.kind ?? 'word';
    const score = (offer.score * this.levels[kind].value) / this.settled[kind];
    return { ...offer, score: Math.min(score, this.box.limits.pageSize) };
  }

  /** The unseen records that a mined choice should match. */
  expected({ forecast }: Choice): number | undefined {
    return forecast && forecast.unseen * this.levels[forecast.kind].value;
  }

  /** Holds a forecast against the first page of its answer. */
  calibrate({ choice: { forecast, scope }, rows, newRecords, ahead, state }: Reading): void {
    if (!forecast) return;
    const known = rows - newRecords;
    const exposure = forecast.unseen * (state === 'open' || state === 'cut' ? (known + 1) / (known + ahead + 1) : 1);
    const level = this.levels[forecast.kind];
    this.scopeLevels[scope]?.add(newRecords, (exposure * level.value) / (this.settled.scopes[scope] ?? 1));
    level.add(newRecords, exposure);
  }

  private offer(choice: Choice, unseen: number, holders: number): Offer {
    const { limits, job, syntax } = this.box;
    const { settled } = this;
    const cap = limits.cap ?? Infinity;
    const known = holders / settled.visibility;
    const wide = known + unseen * settled.word > cap;
    const kind = isSplit(choice) ? 'split' : wide ? 'wide' : 'word';
    const fresh = unseen * settled[kind];
    const matches = known + fresh;
    // A word that goes with others into one query shares its pages. Alone, half of its last page is lost on average.
    const joined = kind === 'word' && syntax.or !== undefined;
    const filled = matches / limits.pageSize + (joined ? 0 : 0.5);
    const pages = Math.max(joined ? 1 / syntax.mostWords : 1, Math.min(filled, limits.pagesFor(Infinity)));
    const overhead = job.queryOverhead / (joined ? syntax.mostWords : 1);
    const score = (fresh * Math.min(1, cap / matches) ** CAP_POWER[kind]) / (pages + overhead);
    return { choice: { ...choice, forecast: { unseen, kind } }, matches, score };
  }
}
