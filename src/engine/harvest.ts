import { SiteBlocked } from '../errors.js';
import { checkOptions, formOptionsOf, type HarvestOptions, harvestOptions } from '../input/options.js';
import { type Report, worstEnding } from '../output/report.js';
import type { RunControls } from './events.js';
import { writeOutputs } from './outputs.js';
import { type Run, withRun } from './run.js';

/**
 * Gets the records behind the search form at each of `urls`, and writes the output folder. It rejects if no form could
 * be harvested at all. A limit, an abort, a block or failed queries are told in the report.
 */
export async function harvest({ signal, onProgress, ...given }: HarvestOptions & RunControls): Promise<Report> {
  const options = checkOptions(harvestOptions, given);
  return withRun(options, { signal, onProgress }, async (run) => {
    const { sources, errors } = await harvestOn(run, options);
    const report = await writeOutputs(run, { stopped: worstEnding(sources.map(({ stopped }) => stopped)) }, sources);
    const [error] = errors;
    if (error && errors.length === options.urls.length && !errors.some((cause) => cause instanceof SiteBlocked))
      throw error;
    return report;
  });
}

async function harvestOn(run: Run, options: ReturnType<typeof harvestOptions.parse>) {
  const { Forms } = await import('./harvest/forms.js');
  const forms = await Forms.open(run, options);
  for (const url of options.urls) forms.harvest(url, formOptionsOf(options));
  return { sources: (await forms.drain()).reports, errors: forms.errors };
}
