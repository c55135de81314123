import { hash } from 'node:crypto';
import { SiteBlocked } from '../../errors.js';
import { formOptionsOf, type HarvestSettings } from '../../input/options.js';
import { type Report, type SourceReport, worstEnding } from '../../output/report.js';
import { endRound, reportsOfRound } from '../../store/harvests.js';
import { fromJson } from '../../store/json.js';
import { writeOutputs } from '../outputs.js';
import type { Run } from '../run.js';
import { Forms } from './forms.js';
import { sourceName } from './source.js';

/** Harvests each of a command's addresses once, over as many runs as that takes, and writes the output folder. */
export async function harvestRound(run: Run, settings: HarvestSettings): Promise<Report> {
  const options = formOptionsOf(settings);
  const names = settings.urls.map((url) => sourceName(url, options)).sort();
  const round = hash('sha256', JSON.stringify(names));
  const done = (await reportsOfRound(run.store.db, round)).map((report) => fromJson<SourceReport>(report));
  const doneUrls = new Set(done.map(({ url }) => url));

  const forms = await Forms.open(run, options, round);
  for (const url of settings.urls) if (!doneUrls.has(url)) forms.harvest(url, options);
  const { reports } = await forms.drain();
  const ending = worstEnding([...done, ...reports].map((report) => report.stopped));
  const [report] = await Promise.all([writeOutputs(run, { stopped: ending }, reports), run.browser.close()]);
  if (ending !== 'limit' && ending !== 'interrupted') await run.store.write((tx) => endRound(tx, round));

  const { errors } = forms;
  const [first] = errors;
  if (first && errors.length === settings.urls.length && !errors.some((error) => error instanceof SiteBlocked))
    throw first;
  return report;
}
