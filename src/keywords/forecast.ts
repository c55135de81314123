import { isUnspaced } from '../text/words.js';
import { forEachHolder } from './holders.js';
import type { Matching } from './matching.js';
import { type Choice, isSplit } from './reading.js';
import type { Sample } from './sample.js';
import { Spelling } from './spelling.js';

/**
 * The logarithm of a query's unseen records is a weighted sum of these features, up to a level that the harvest
 * measures as it goes. The weights are a Poisson regression on databases in English, Russian, Chinese and German.
 */
export const WEIGHTS = {
  /** Known records that hold the words. */
  holders: 0.1,
  /** The same, each counting less for every further answer that showed it: unseen records are most like those seen just once. */
  seldomSeen: 0.5,
  /** The queries that brought them. Records from one query share its subject, and say less about the rest. */
  finders: 0.5,
  /** The rest speak for a word that few queries have met, and fade as more do. */
  rarity: -1.1,
  /** How often the words of its field come back: often in prose, never in codes. */
  fieldRecurs: 1.4,
  inSeveralFields: 0.6,
  hasDigit: -0.9,
  spelling: 0.045,
  unspaced: -0.7,
  unspacedSpelling: 0.19,
  /** The share of the records that lie in scopes where it has been asked already. */
  askedElsewhere: 1,
};

type Features = Record<keyof typeof WEIGHTS, number>;

/** Typical values, on which the features are centred. */
const USUAL = { recurrence: 0.3, logChance: -20 };
const PER_SIGHTING = 0.35;
const LEAST_LOG_CHANCE = -50;

export interface Forecast {
  /** Unseen records in all scopes, before calibration. */
  readonly unseen: number;
  /** Known records that the query matches, in all and by scope. */
  readonly holders: number;
  readonly byScope: ReadonlyMap<number, number>;
}

/** Forecasts how many unseen records a query matches, from the known records that it matches. */
export class Forecaster {
  private spelling: Spelling;
  /** By a field's place: how often a word that it holds once should come in as much text again. */
  private recurrence: number[] = [];

  constructor(
    private readonly sample: Sample,
    private readonly matching: Matching,
  ) {
    this.spelling = new Spelling(sample.index);
  }

  /** Measures the vocabulary afresh. */
  review(): void {
    const { index } = this.sample;
    if (this.spelling.index !== index) this.spelling = new Spelling(index);
    const counts = index.fields.map(() => ({ once: 0, twice: 0 }));
    index.words.forEach((_, term) => {
      const count = counts[firstPlace(index.latestFields(term))];
      if (count && index.frequency(term) === 1) count.once++;
      else if (count && index.frequency(term) === 2) count.twice++;
    });
    // Good and Turing's estimate.
    this.recurrence = counts.map(({ once, twice }) => Math.min(1, (2 * twice + 1) / (once + 2)));
  }

  /** Undefined if no known record would be found by it. */
  forecast(choice: Choice, askedIn?: ReadonlySet<number>): Forecast | undefined {
    const evidence = this.evidenceFor(choice, askedIn);
    if (!evidence) return undefined;
    const { features, reach, holders, byScope } = evidence;
    let sum = 0;
    for (const name of NAMES) sum += WEIGHTS[name] * features[name];
    return { unseen: reach * Math.exp(sum), holders, byScope };
  }

  private evidenceFor(choice: Choice, askedIn: ReadonlySet<number> | undefined) {
    const { sample, matching } = this;
    const byScope = new Map<number, number>();
    const finders = new Set<number>();
    let [holders, reaches, seldomSeen, inSeveralFields, places] = [0, 0, 0, 0, 0];
    forEachHolder(sample, choice, (record, fields) => {
      const reach = matching.reach(fields);
      if (reach === 0) return;
      const scope = sample.scopeOf(record);
      // The word's own answer in another scope is no sign that its records are easy to find.
      const byItself = askedIn?.has(scope) ? 1 : 0;
      finders.add(sample.finderOf(record));
      byScope.set(scope, 1 + (byScope.get(scope) ?? 0));
      holders++;
      reaches += reach;
      seldomSeen += PER_SIGHTING ** Math.max(0, sample.timesSighted(record) - byItself - 1);
      if (fields & (fields - 1)) inSeveralFields++;
      places = fields;
    });
    if (holders === 0) return undefined;
    const [word = ''] = choice.words;
    const rarity = 1 / finders.size;
    const own = isSplit(choice) ? 0 : rarity;
    const unspaced = isUnspaced(word) ? own : 0;
    const spelling = own && Math.max(this.spelling.logChance(word), LEAST_LOG_CHANCE) - USUAL.logChance;
    const recurrence = this.recurrence[firstPlace(places)] ?? USUAL.recurrence;
    const elsewhere = askedIn ? [...askedIn].reduce((sum, scope) => sum + sample.sizeOf(scope), 0) : 0;
    const features: Features = {
      holders: Math.log(holders),
      seldomSeen: Math.log(seldomSeen + 0.5),
      finders: Math.log(finders.size),
      rarity,
      fieldRecurs: own * Math.log(recurrence / USUAL.recurrence),
      inSeveralFields: (own * inSeveralFields) / holders,
      hasDigit: /\d/.test(word) ? own : 0,
      spelling: (own - unspaced) * spelling,
      unspaced,
      unspacedSpelling: unspaced * spelling,
      askedElsewhere: elsewhere / (sample.placed + 1),
    };
    return { features, reach: reaches / holders, holders, byScope };
  }
}

const NAMES = Object.keys(WEIGHTS) as (keyof Features)[];

/** The place of the first field in a set. */
const firstPlace = (fields: number): number => 31 - Math.clz32(fields & -fields);
