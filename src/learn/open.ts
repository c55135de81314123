import { isDeepStrictEqual } from 'node:util';
import { DeeptrawlError, SiteBlocked } from '../errors.js';
import { layoutSchema } from '../extract/layout.js';
import { findNext } from '../extract/pager/find.js';
import { textAround } from '../forms/page-form.js';
import type { Input, Option, Query, SearchForm } from '../forms/model.js';
import type { Page } from '../page/page.js';
import { controlsBehind } from '../recipe/bindings/index.js';
import { type Recipe, recipeSchema } from '../recipe/recipe.js';
import { formOf, type Site } from '../session/site.js';
import type { Access } from '../session/transport.js';
import { learnAnswer } from './answer.js';
import { assemble, siteOf } from './assemble.js';
import { type Choices, checkChoices, decisionsOf } from './choices.js';
import type { Decisions } from './decisions.js';
import { asView, type Draft, type LearnOptions, recordsIn, settingsOf } from './draft.js';
import { noteFilters } from './filters.js';
import { draftOf, fetchEntrance, listingOn } from './form.js';
import { learnList, recallList } from './list.js';
import { recall } from './recall.js';
import { addStep, nextForm } from './steps.js';
import { type LearnedList, Trials } from './trials.js';

/** Queries for a form, the likeliest to return records first. */
type Openings = (form: SearchForm) => Iterable<Query> | Promise<Iterable<Query>>;

/** A search form or a listing that has been found and read. */
export interface OpenedForm {
  readonly form: SearchForm;
  readonly page: Page;
  /** Name → kind, of the form's own controls. */
  readonly controls: Record<string, string>;
  /** Asks until an answer has records, and learns from it how to ask and read all others. */
  learn(openings: Openings, given?: Pick<LearnOptions, 'known' | 'written' | 'isLookup' | 'questions'>): Promise<Site>;
  /** What was chosen so far, and what else could have been. */
  decisions(): Decisions;
  /** Throws if one of these choices of the user's matches nothing in the answer that was learned from. */
  check(choices: Choices): void;
  /** What a dependent list offers once `query` is set. */
  optionsOf(input: Input, query: Query): Promise<readonly Option[]>;
  /** Also closes what `learn` returned. */
  close(): Promise<void>;
}

/** Opens the form at `access.url`. A known recipe that still works over HTTP needs no browser and no learning. */
export async function openForm(access: Access, options: LearnOptions): Promise<OpenedForm> {
  const stored = recipeSchema.safeParse(options.known).data;
  const entrance =
    options.browserOnly || access.prepare ? undefined : await fetchEntrance(access, stored?.form.charset);
  const { records, pager = stored?.pager } = options.written ?? {};
  const isAsWritten = stored && stored.records === records && isDeepStrictEqual(stored.pager, pager);
  const recalled = isAsWritten && entrance ? await recall(access, options, stored, entrance) : undefined;
  const isRecalled = typeof recalled === 'object';
  const draft = isRecalled
    ? recalled.draft
    : await draftOf(access, options, recalled === 'request' && entrance ? await fetchEntrance(access) : entrance);
  let site: Site | undefined;
  return {
    form: searchFormOf(draft),
    page: draft.blank.page,
    controls: Object.fromEntries(
      controlsBehind(draft.route.inputs).flatMap(({ name, kind, loose }) => (loose ? [] : [[name, kind]])),
    ),
    decisions: () => decisionsOf(draft, site),
    check: (choices) => site && checkChoices(draft, site, choices),
    async learn(openings, given) {
      draft.options = { ...options, ...given };
      if (!isRecalled) return (site = await learnSite(draft, openings, recalled === 'request'));
      site = siteOf(draft, recalled.recipe, recalled.sample);
      const [first] = site.pages.read(recalled.sample, recalled.recipe.sample, 1);
      if (first && !options.written?.inputs && site.recipe.layout.list.kind !== 'answer')
        noteFilters(site.recipe, first, access.url);
      site.keep(site.recipe.sample, recalled.sample);
      return site;
    },
    async optionsOf({ name, label }, query) {
      const offered = await draft.session.options(name, settingsOf(draft, query));
      if (offered.kind === 'options') return offered.options;
      throw new DeeptrawlError(`Cannot read the options of ${label || name}: ${offered.reason}`);
    },
    async close() {
      await Promise.all([draft.session.close(), site?.close()]);
    },
  };
}

const searchFormOf = ({ route, blank }: Draft): SearchForm => formOf(route, textAround(blank));

/** `broken`: the known recipe has just failed over HTTP. */
async function learnSite(draft: Draft, openings: Openings, broken: boolean): Promise<Site> {
  const { route, access, options } = draft;
  const { known, written, notify, isLookup, questions } = options;
  if (written?.inputs) route.inputs = structuredClone(written.inputs);
  const isOtherList = written?.records !== undefined && written.records !== known?.records;
  const layout = isOtherList ? undefined : layoutSchema.safeParse({ ...known?.layout, ...written?.layout }).data;
  let unexplained: string[] | undefined;
  for (;;) {
    const trials = new Trials(draft, await openings(searchFormOf(draft)));
    const kept = layout && (await recallList(draft, trials, layout));
    if (kept && broken) notify?.(`The stored request for ${access.url} no longer works. It has been learned again.`);
    const exact = questions && (() => questions(searchFormOf(draft)));
    const mayAnswer = !kept && !written?.records && !route.form.listing && (isLookup ?? exact);
    const result =
      kept ?? (mayAnswer ? await learnAnswer(draft, trials, exact) : undefined) ?? (await learnList(draft, trials));
    if (!result) {
      const why = trials.explain(written?.records);
      if (route.form.listing ?? (why instanceof SiteBlocked || !listingOn(draft.blank.page).paged)) throw why;
      route.form.listing = true;
      unexplained = ["the form returned no records, so only the page's own list was read"];
      continue;
    }
    if ('layout' in result) {
      if (layout && !kept && written?.layout?.list) throw wrongList(access.url);
      if (layout && !kept)
        notify?.(`The stored list no longer finds the records of ${access.url}. It has been learned again.`);
      noteListing(draft, result);
      return assemble(draft, Object.assign(recipeOf(draft, result), { unexplained }), result, trials.made);
    }
    const form = nextForm(draft, result);
    if (form) await addStep(draft, result, form);
  }
}

/** A form may want a word while its own page lists the same kind of records, page after page. That list is cheaper. */
function noteListing(draft: Draft, { example, layout }: LearnedList): void {
  const { route, blank } = draft;
  const isListed = () => recordsIn(draft, layout, { view: asView(blank), query: {} }).length > 1;
  if (Object.keys(example.query).length === 0 || route.form.steps || !findNext(blank.page, 1) || !isListed()) return;
  route.form.listing = true;
  for (const input of route.inputs) input.required = false;
}

function recipeOf({ route, options: { known, written } }: Draft, { example, layout }: LearnedList): Recipe {
  const { inputs, layout: ownLayout, sample, ...own } = structuredClone(written ?? {});
  const kept = { empty: known?.empty, pager: known?.pager?.kind === 'none' ? known.pager : undefined };
  // The transports hold the route, so it becomes the recipe.
  return Object.assign(route, kept, { layout: { ...layout, ...ownLayout }, sample: example.query }, own);
}

const wrongList = (url: string): DeeptrawlError =>
  new DeeptrawlError(
    `The list that you wrote in the template finds no records on ${url}. Correct site.layout.list, or delete site.layout to have it learned.`,
  );
