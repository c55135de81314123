import { openingQueries } from '../../discovery/opening.js';
import type { PlanSettings } from '../../discovery/plan.js';
import { UsageError } from '../../errors.js';
import type { Input, Option, Query, SearchForm } from '../../forms/model.js';
import type { FormChoice } from '../../forms/page-form.js';
import type { FormOptions } from '../../input/options.js';
import { findInput, requireInput, valueFor } from '../../input/pins.js';
import { type Questions, questionsFor, spreadOut, type Wanted } from '../../input/questions.js';
import { generalWords, loadSeedTable } from '../../input/seeds.js';
import { matchSeeds } from '../../input/seeds-match.js';
import type { Template } from '../../input/template-file.js';
import type { LearnOptions } from '../../learn/draft.js';
import { openAsMember } from '../../learn/member.js';
import { type OpenedForm, openForm } from '../../learn/open.js';
import { pagerFrom } from '../../recipe/pager-flag.js';
import type { Recipe } from '../../recipe/recipe.js';
import type { Access } from '../../session/transport.js';
import type { Site } from '../../session/site.js';
import type { Reply, Traffic } from '../../web/traffic.js';
import type { Web, WebOptions } from '../web.js';

/** A form that a run is to work on. */
export interface FormOrder {
  readonly url: string;
  readonly options: FormOptions;
  /** Counts this form's requests alone. */
  readonly traffic: Traffic;
  /** Is shown each record's own page. */
  readonly onRecordPage?: (reply: Reply) => Promise<void>;
  /** See `harvests.round` in the store's schema. */
  readonly round?: string;
}

/** A form that is open and learned. */
export interface Source extends FormOrder {
  readonly name: string;
  readonly site: Site;
}

/** What learning starts from. */
export type Given = Pick<LearnOptions, 'known' | 'written'> & Pick<FormChoice, 'harvested'>;

export const isSignedIn = ({ login, steps, storageState, headers }: WebOptions): boolean =>
  (login ?? steps ?? storageState) !== undefined || Object.keys(headers).length > 0;

export function openSource(web: Web, { url, options, traffic }: FormOrder, given: Given): Promise<OpenedForm> {
  const { options: run, browser, prepare, account } = web;
  const access: Access = {
    url,
    traffic,
    browser,
    prepare: prepare && ((tab) => prepare(tab.page).then(() => tab.wait())),
    acceptTerms: options.acceptTerms,
    formSelector: options.form,
    harvested: given.harvested,
  };
  const learning: LearnOptions = {
    ...given,
    // With the user's cookies all sessions would share one search on the server.
    concurrency: account ? 1 : run.concurrency,
    delayMs: run.delayMs,
    browserOnly: run.browserOnly,
    notify: web.notice,
  };
  return account ? openAsMember(account, access, learning) : openForm(access, learning);
}

/** The parts of a template that flags write. */
export function flaggedParts({ records, next, fields, total }: FormOptions): Pick<Template, 'site'> {
  const layout = { ...(fields && { custom: fields }), ...(total !== undefined && { totals: [total] }) };
  return { site: { records, pager: next === undefined ? undefined : pagerFrom(next), layout } };
}

/** A recipe as it may be stored. A member's requests can hold that member's tokens anywhere. */
export function withoutSecrets(recipe: Recipe, options: WebOptions): Recipe {
  const { headers: { authorization, ...headers } = {}, ...request } = recipe.request;
  if (!isSignedIn(options)) return { ...recipe, request: { ...request, ...(recipe.request.headers && { headers }) } };
  const { feeds, digest, ...form } = recipe.form;
  return { ...recipe, form: feeds ? form : recipe.form, request: { ...request, patterns: undefined } };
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
  given?: Given,
  onQuestions?: (questions: Questions) => void,
): Promise<{ site: Site; settings: PlanSettings; questions?: Questions }> {
  const { each } = options;
  const table = options.seeds ? await loadSeedTable(options.seeds) : undefined;
  const settingsFor = async (form: SearchForm): Promise<PlanSettings> => ({
    pinned: plainPins(form, options),
    seeds: table && !each ? matchSeeds(table, form) : {},
    fallbackWords: await generalWords(form.language, form.text),
    coverage: options.coverage,
    queryOverhead: 0,
    today: new Date().toISOString().slice(0, 10),
  });
  const offers = new Map<string, readonly Option[]>();
  const offered = async (input: Input, query: Query): Promise<readonly Option[]> => {
    if (!input.dependsOn) return input.options;
    const key = `${input.name}=${query[input.dependsOn] ?? ''}`;
    const options = offers.get(key) ?? (await opened.optionsOf(input, query));
    offers.set(key, options);
    return options;
  };
  const questionsOn = async (form: SearchForm, partial: boolean) =>
    questionsFor(form, { table, each, offered, partial, pinned: await allPins(form, options, offered, partial) });
  // A form of lists alone may be a first step, with the other inputs still to come.
  const isChoice = ({ inputs }: SearchForm): boolean => inputs.every(({ kind }) => kind === 'list');
  const trials = async (form: SearchForm) => spreadOut(await questionsOn(form, !each || isChoice(form)));
  if (each) onQuestions?.(await questionsOn(opened.form, isChoice(opened.form)));

  const site = await (each
    ? opened.learn(trials, { ...given, isLookup: true })
    : opened.learn(async (form) => openingQueries(form, await settingsFor(form)), {
        ...given,
        questions: table?.shipped === false ? trials : undefined,
      }));
  opened.check(options);
  const settings = {
    ...(await settingsFor(site.form)),
    pinned: await allPins(site.form, options, offered),
    queryOverhead: site.recipe.request.overhead ?? 0,
  };
  if (!each && site.recipe.layout.list.kind !== 'answer') return { site, settings };
  if (!each && !table)
    throw new UsageError('This form answers exact questions. Give them with --seeds, or use lookup.');
  const questions = await questionsOn(site.form, false);
  if (!each || site.recipe.form.steps) onQuestions?.(questions);
  return { site, settings, questions };
}

/** Those that the untouched form can settle. Filter links and a dependent list's options show only later. */
function plainPins(form: SearchForm, { set }: FormOptions): Query {
  const pins = Object.entries(set).flatMap(([given, value]): [string, string][] => {
    const input = findInput(form, given);
    return input && !input.dependsOn ? [[input.name, valueFor(input, value)]] : [];
  });
  return Object.fromEntries(pins);
}

/** With `partial`, a name that the form lacks is passed over: it may be that of a later step. */
async function allPins(
  form: SearchForm,
  options: FormOptions,
  offered: Wanted['offered'],
  partial = false,
): Promise<Query> {
  let pinned = plainPins(form, options);
  const find = partial ? findInput : requireInput;
  const given = new Map(Object.entries(options.set).map(([name, value]) => [find(form, name), value]));
  // In the form's order, so that a list is pinned before those that depend on it.
  for (const input of form.inputs) {
    const value = given.get(input);
    if (value !== undefined && input.dependsOn)
      pinned = { ...pinned, [input.name]: valueFor(input, value, await offered(input, pinned)) };
  }
  return pinned;
}
