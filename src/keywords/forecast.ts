import { weigh } from '../collections.js';
import { isUnspaced } from '../text/words.js';
import { type WordChoice, isSplit } from './choice.js';
import type { Matching } from './matching.js';
import type { Sample } from './sample.js';
import { MINING } from './tuning.js';

const { weights, perShowing, usualRecurrence } = MINING.forecast;

interface Forecast {
  /** Unseen records in all scopes, before calibration. */
  readonly unseen: number;
  /** Known records that the query matches, in all and by scope. */
  readonly holders: number;
  readonly byScope: ReadonlyMap<number, number>;
}

/** Forecasts how many unseen records a query matches, from the known records that it matches. */
export class Forecaster {
  /** By a field's place: how often a word that it holds once should come in as much text again. */
  private recurrence: number[] = [];

  constructor(
    private readonly sample: Sample,
    private readonly matching: Matching,
  ) {}

  /** Measures the vocabulary afresh, by Good and Turing's estimate. */
  review(): void {
    const { index } = this.sample;
    const counts = index.fields.map(() => ({ once: 0, twice: 0 }));
    index.words.forEach((_, term) => {
      const count = counts[firstPlace(index.latestFields(term))];
      if (count && index.frequency(term) <= 2) count[index.frequency(term) === 2 ? 'twice' : 'once']++;
    });
    this.recurrence = counts.map(({ once, twice }) => Math.min(1, (2 * twice + 1) / (once + 2)));
  }

  /** Undefined if no known record would be found by it. */
  forecast(choice: WordChoice, askedIn?: ReadonlySet<number>): Forecast | undefined {
    const { sample, matching } = this;
    const [word = ''] = choice.words;
    const isNumber = /^\d+$/.test(word);
    const byScope = new Map<number, number>();
    const finders = new Set<number>();
    let [holders, reaches, seldomSeen, brevity, places] = [0, 0, 0, 0, 0];
    sample.forEachHolder(choice, (record, fields) => {
      const reach = matching.reach(fields, isNumber);
      if (reach === 0) return;
      const scope = sample.scopes.get(record);
      // The word's own answer in another scope is no sign that its records are easy to find.
      const byItself = askedIn?.has(scope) ? 1 : 0;
      finders.add(sample.finders.get(record));
      byScope.set(scope, 1 + (byScope.get(scope) ?? 0));
      holders++;
      reaches += reach;
      seldomSeen += perShowing ** Math.max(0, sample.timesShown.get(record) - byItself - 1);
      brevity += sample.index.brevity(record);
      places = fields;
    });
    if (holders === 0) return undefined;
    const rarity = 1 / finders.size;
    const own = isSplit(choice) ? 0 : rarity;
    const unspaced = isUnspaced(word);
    const characters = unspaced
      ? Array.from(word, (each) => Math.log((sample.index.frequencyOf(each) + 1) / sample.size))
      : [];
    const features = {
      seldomSeen: Math.log(seldomSeen + 0.5),
      finders: Math.log(finders.size),
      // Records with few words are the last to be found, and are most like each other.
      brevity: Math.log(brevity / holders),
      rarity,
      fieldRecurs: own * Math.log((this.recurrence[firstPlace(places)] ?? usualRecurrence) / usualRecurrence),
      length: unspaced ? 0 : own * (word.length - 7),
      unspaced: unspaced ? own : 0,
      commonCharacters: own * characters.reduce((sum, each) => sum + each + 3, 0),
    };
    return { unseen: (reaches / holders) * Math.exp(weigh(features, weights)), holders, byScope };
  }
}

/** The place of the first field in a set. */
const firstPlace = (fields: number): number => 31 - Math.clz32(fields & -fields);
