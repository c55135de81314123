import type { Gap, KeywordFinding, TemplateFinding } from '../discovery/plan.js';
import { type Reading, textOf } from './reading.js';

/** The keyword planner's part of a plan's summary. */
export interface Findings {
  readonly keywords: KeywordFinding[];
  readonly templates: TemplateFinding[];
  readonly gaps: readonly Gap[];
  readonly cap?: number;
  /** The fullest page so far. */
  readonly pageSize: number;
  readonly ended?: 'finished' | 'coverage';
}

/** The words that brought new records, over all scopes, best first. */
export function keywordFindings(readings: Iterable<Reading>): KeywordFinding[] {
  const found = new Map<string, KeywordFinding>();
  for (const { choice, pages, newRecords } of readings) {
    const word = textOf(choice);
    const sum = found.get(word) ?? { pages: 0, newRecords: 0 };
    found.set(word, { word, pages: sum.pages + pages, newRecords: sum.newRecords + newRecords });
  }
  return [...found.values()].filter(({ newRecords }) => newRecords > 0).sort((a, b) => b.newRecords - a.newRecords);
}

/** The inputs that the queries bound, the box last. */
export function templateFindings(readings: Iterable<Reading>): TemplateFinding[] {
  const found = new Map<string, TemplateFinding>();
  for (const reading of readings) {
    const inputs = Object.keys(reading.query);
    const sum = found.get(inputs.join()) ?? { queries: 0, pages: 0, newRecords: 0 };
    const [pages, newRecords] = [sum.pages + reading.pages, sum.newRecords + reading.newRecords];
    found.set(inputs.join(), { inputs, informative: newRecords > 0, queries: sum.queries + 1, pages, newRecords });
  }
  return [...found.values()];
}
