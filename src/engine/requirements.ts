import { isDeepStrictEqual } from 'node:util';
import { sum } from '../collections.js';
import type { FormOptions, Requirements } from '../input/options.js';
import { recordsMet, type SourceReport } from '../output/report.js';
import { counted, figure } from '../output/terminal.js';
import { allSources } from '../store/harvests.js';
import { fromJson } from '../store/json.js';
import type { Database } from '../store/store.js';

type Options = Requirements & Partial<Pick<FormOptions, 'set' | 'form'>> & { readonly urls: readonly string[] };

/**
 * A sentence for each way in which a command falls short of `require` and `minRecords`, or undefined if it has neither.
 * Of the folder's `sources` only the command's own count: those among the run's `results`, and those that an earlier
 * run or a worker harvested with the same address and pins.
 */
export async function unmetRequirements(
  db: Database,
  { require, minRecords, urls, set, form }: Options,
  sources: readonly SourceReport[],
  results: readonly SourceReport[],
): Promise<string[] | undefined> {
  if (require === undefined && minRecords === undefined) return undefined;
  const [addresses, names] = [new Set(urls), new Set(results.map(({ source }) => source))];
  for (const { name, url, options } of await allSources(db)) {
    const stored = fromJson<FormOptions>(options);
    if (addresses.has(url) && isDeepStrictEqual([stored.set, stored.form], [set, form])) names.add(name);
  }
  const own = sources.filter(({ source }) => names.has(source));
  const reached = new Set(own.map(({ url }) => url));
  const shortfalls = [
    ...urls.filter((url) => !reached.has(url)).map((url) => `${url} was not harvested`),
    ...own.flatMap((source) => shortfallOf(source) ?? []),
  ];
  const records = sum(own, (source) => (source.harvest ? recordsMet(source) : 0));
  return [
    ...(require ? shortfalls.map((shortfall) => `A complete harvest is required, and ${shortfall}.`) : []),
    ...(records < (minRecords ?? 0)
      ? [`At least ${counted(minRecords ?? 0, 'record is', 'records are')} required, and it found ${figure(records)}.`]
      : []),
  ];
}

function shortfallOf({ source, harvest, coverage, stopped }: SourceReport): string | undefined {
  if (!harvest) return `${source} was not harvested`;
  if (coverage.verdict !== 'complete') return `the verdict on ${source} is ${coverage.verdict}`;
  // The verdict covers the result pages, and the records' own pages come after them.
  return stopped === 'finished' || stopped === 'coverage' ? undefined : `that of ${source} was cut short`;
}
