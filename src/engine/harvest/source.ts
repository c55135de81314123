import { openingQueries } from '../../discovery/opening.js';
import type { PlanSettings } from '../../discovery/plan.js';
import { DeeptrawlError } from '../../errors.js';
import type { Query, SearchForm } from '../../forms/model.js';
import type { FormOptions } from '../../input/options.js';
import { findInput, requireInput, valueFor } from '../../input/pins.js';
import { generalWords, loadSeedTable, matchSeeds } from '../../input/seeds.js';
import type { SiteKnowledge } from '../../web/site/knowledge.js';
import { type LearnedSite, type OpenedForm, openForm } from '../../web/site/open.js';
import type { Traffic } from '../../web/traffic.js';
import type { Web } from '../web.js';

export function openSource({ options: run, browser }: Web, traffic: Traffic, url: string, options: FormOptions) {
  // With the user's cookies all sessions would share one search on the server.
  const loggedIn = run.storageState !== undefined || Object.keys(run.headers).some((name) => /^cookie$/i.test(name));
  return openForm(url, {
    traffic,
    browser,
    concurrency: loggedIn ? 1 : run.concurrency,
    browserOnly: run.browserOnly,
    acceptTerms: options.acceptTerms,
    formSelector: options.form,
    recordsSelector: options.records,
  });
}

/** The address, then whatever picks a part of it. An input pinned by its label or by its name is the same source. */
export function sourceName(url: string, options: FormOptions, form?: SearchForm): string {
  const pins = Object.entries(options.set).map(([given, value]) => {
    const input = form && findInput(form, given);
    return input ? `${input.name}=${input.dependsOn ? value : valueFor(input, value)}` : `${given}=${value}`;
  });
  const parts = [...(options.form ? [options.form] : []), ...pins.sort()];
  return parts.length > 0 ? `${url} [${parts.join(', ')}]` : url;
}

/** Learns how the form is asked and how its answers are read, and settles what the planner starts from. */
export async function learnSource(
  opened: OpenedForm,
  options: FormOptions,
  known?: SiteKnowledge,
): Promise<{ site: LearnedSite; settings: PlanSettings }> {
  const { form } = opened;
  const opening: PlanSettings = {
    pinned: plainPins(form, options),
    seeds: options.seeds ? matchSeeds(await loadSeedTable(options.seeds), form) : {},
    fallbackWords: await generalWords(form.language, form.text),
    coverage: options.coverage,
    queryOverhead: 0,
    today: new Date().toISOString().slice(0, 10),
  };
  const site = await opened.learn(openingQueries(form, opening), known);
  return { site, settings: { ...opening, pinned: await allPins(site, options), queryOverhead: site.queryOverhead } };
}

/** Those that the untouched form can settle. Filter links and a dependent list's options show only later. */
function plainPins(form: SearchForm, { set }: FormOptions): Query {
  const pins = Object.entries(set).flatMap(([given, value]): [string, string][] => {
    const input = findInput(form, given);
    return input && !input.dependsOn ? [[input.name, valueFor(input, value)]] : [];
  });
  return Object.fromEntries(pins);
}

async function allPins(site: LearnedSite, options: FormOptions): Promise<Query> {
  let pinned = plainPins(site.form, options);
  const given = new Map(Object.entries(options.set).map(([name, value]) => [requireInput(site.form, name), value]));
  // In the form's order, so that a list is pinned before those that depend on it.
  for (const input of site.form.inputs) {
    const value = given.get(input);
    if (value === undefined || !input.dependsOn) continue;
    const offered = await site.options(input.name, pinned);
    if (offered.kind !== 'options') {
      throw new DeeptrawlError(`Cannot read the options of ${input.label || input.name}: ${offered.reason}`);
    }
    pinned = { ...pinned, [input.name]: valueFor(input, value, offered.options) };
  }
  return pinned;
}
