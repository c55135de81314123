import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import {
  type HarvestOptions,
  type HarvestSettings,
  harvestOptions,
  type LookupOptions,
  lookupOptions,
} from '../input/options.js';
import type { Report } from '../output/report.js';
import { checkCall, type RunControls } from './events.js';
import { browserFor } from './web.js';

/**
 * Gets the records behind the search form at each of `urls`, and writes the output folder. It rejects if no form could
 * be harvested at all. A limit, an abort, a block or failed queries are told in the report.
 */
export const harvest = (options: HarvestOptions & RunControls): Promise<Report> => start(harvestOptions, options);

/** Asks a form exact questions: each row of `seeds`, times each of `each`. Otherwise it is like `harvest`. */
export const lookup = (options: LookupOptions & RunControls): Promise<Report> => start(lookupOptions, options);

async function start(schema: z.ZodType<HarvestSettings>, options: HarvestOptions & RunControls): Promise<Report> {
  const [settings, controls] = checkCall(schema, options);
  // A first harvest mostly needs the browser, which takes about as long to start as the rest of the code takes to load.
  const browser = browserFor(settings);
  if (settings.browserOnly || !existsSync(join(settings.out, 'template.json'))) browser.start();
  try {
    const [{ withRun }, { harvestRound }] = await Promise.all([import('./run.js'), import('./harvest/round.js')]);
    return await withRun(settings, { ...controls, browser }, (run) => harvestRound(run, settings));
  } finally {
    await browser.close();
  }
}
