import type { PlanSummary } from '../discovery/plan.js';
import { createPlanner } from '../discovery/planner.js';
import { DeeptrawlError, RunStopped, UsageError } from '../errors.js';
import type { FormOptions } from '../input/options.js';
import type { FoundRecord } from '../extract/answer.js';
import { asShown } from '../extract/single-page.js';
import { NoForm } from '../learn/form.js';
import type { OpenedForm } from '../learn/open.js';
import { askSite } from './harvest/ask.js';
import { flaggedParts, learnSource, openSource } from './harvest/source.js';
import { inspectPage, type PageFindings } from './inspect-file.js';
import type { Web } from './web.js';

/** Enough to tell the roles and the cap of most forms. */
const SURVEY_REQUESTS = 50;
const SAMPLE_RECORDS = 5;

/** What a harvest of a live form would do. */
export interface HarvestPreview {
  readonly mode: 'http' | 'browser';
  readonly requests: number;
  readonly plan: PlanSummary;
}

export interface UrlFindings extends PageFindings {
  readonly survey?: HarvestPreview;
  /** Why there is no survey. */
  readonly note?: string;
}

/** Runs the start of a harvest, and keeps nothing. A page without a form that can be asked is read as it is. */
export async function inspectUrl(web: Web, url: string, options: FormOptions): Promise<UrlFindings> {
  const traffic = web.traffic.metered();
  let opened: OpenedForm | undefined;
  try {
    opened = await openSource(web, { url, options, traffic }, { written: flaggedParts(options).site });
    const { records, ...survey } = await surveyForm(opened, options, () => traffic.requests);
    const { forms, next } = inspectPage(opened.page);
    return { forms, records, next, survey, decisions: opened.decisions() };
  } catch (error) {
    // The subclasses say that the page itself cannot be had, or that the options are wrong.
    if (!(error instanceof DeeptrawlError) || error instanceof UsageError) throw error;
    if (!opened && !(error instanceof NoForm) && error.constructor !== DeeptrawlError) throw error;
    const page = opened?.page ?? (await web.browser.render(url, traffic));
    return { ...inspectPage(page, options, true), note: error.message };
  } finally {
    await opened?.close();
  }
}

async function surveyForm(opened: OpenedForm, options: FormOptions, requests: () => number) {
  const { site, settings } = await learnSource(opened, options);
  const planner = createPlanner(site.form, { ...settings, survey: true });
  let records: readonly FoundRecord[] = [];
  const enough = (): boolean => requests() >= SURVEY_REQUESTS || (records.length > 0 && planner.summary().surveyed);
  try {
    for (let ask = planner.next(); ask; ask = enough() ? undefined : planner.next()) {
      for await (const answer of askSite(site, ask)) {
        if (answer.kind === 'page' && records.length === 0) records = answer.records.slice(0, SAMPLE_RECORDS);
        if (!planner.observe(ask, answer) || enough()) break;
      }
    }
  } catch (error) {
    if (!(error instanceof RunStopped) || error.reason !== 'limit') throw error;
  }
  return {
    mode: site.mode,
    requests: requests(),
    plan: planner.summary(),
    records: records.map((record) => asShown(record, site.recipe.layout)),
  };
}
