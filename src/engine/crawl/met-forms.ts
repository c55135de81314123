import { RequestFailed, SiteBlocked } from '../../errors.js';
import { FormSpotter } from '../../frontier/form-spotter.js';
import type { CrawlSettings } from '../../input/crawl-options.js';
import { formOptionsOf } from '../../input/options.js';
import type { SourceReport } from '../../output/report.js';
import { type CrawlForm, closeForm, meetForm, waitingForms } from '../../store/crawl/forms.js';
import { lastHarvest, sourceNamed } from '../../store/harvests.js';
import { Forms } from '../harvest/forms.js';
import { sourceName } from '../harvest/source.js';
import type { Run } from '../run.js';
import type { LinkLane } from './link-lane.js';

/** Runs the frontier, and harvests the search forms that `lane` meets: each once in a pass, however many pages have it. */
export async function drainWithForms(run: Run, settings: CrawlSettings, lane: LinkLane): ReturnType<Forms['drain']> {
  const { store } = run;
  const forms = await Forms.open(run, settings);
  const started: CrawlForm[] = [];
  const optionsFor = ({ selector }: CrawlForm) => formOptionsOf({ ...settings, form: selector ?? undefined });
  const nameOf = (form: CrawlForm): string => sourceName(form.url, optionsFor(form));

  function start(form: CrawlForm): void {
    started.push(form);
    forms.harvest(form.url, optionsFor(form), (reply) => lane.adopt(reply));
  }

  async function isHarvested(form: CrawlForm): Promise<boolean> {
    const source = await sourceNamed(store.db, nameOf(form));
    const harvest = source && (await lastHarvest(store.db, source.id));
    return (harvest?.finished_at ?? '') >= form.met_at;
  }

  // First those that an earlier run met on these sites.
  for (const form of await waitingForms(store.db)) {
    if (!lane.frontier.owns(form.site)) continue;
    if (await isHarvested(form)) await store.write((tx) => closeForm(tx, form, 'harvested'));
    else start(form);
  }
  const spotter = new FormSpotter();
  lane.onPage = async (tx, site, page) => {
    for (const spotted of spotter.spot(page)) {
      const form = await meetForm(tx, { ...spotted, site, url: page.url });
      if (form) start(form);
    }
  };
  const { stopped, reports } = await forms.drain();

  // Nobody asked for these forms by name, so one that turns out to be of no use is no failure.
  const harmless = forms.errors.filter((error) => !(error instanceof RequestFailed || error instanceof SiteBlocked));
  const isUnusable = (report: SourceReport): boolean => harmless.some(({ message }) => message === report.error);
  const unusable = new Set(reports.filter(isUnusable).map(({ source }) => source));
  for (const form of started) {
    const state = unusable.has(nameOf(form)) ? 'unusable' : 'harvested';
    const isDone = stopped === 'finished' || state === 'unusable' || (await isHarvested(form));
    if (isDone) await store.write((tx) => closeForm(tx, form, state));
  }
  return { stopped, reports: reports.map((report) => (isUnusable(report) ? { ...report, failures: 0 } : report)) };
}
