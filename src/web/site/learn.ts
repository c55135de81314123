import { isDeepStrictEqual } from 'node:util';
import { RequestFailed } from '../../errors.js';
import { linkFilters } from '../../forms/link-filters.js';
import { type Query, queryKey } from '../../forms/model.js';
import type { FoundRecord } from '../../extract/answer.js';
import type { Layout } from '../../extract/layout.js';
import { findNext } from '../../extract/pager/find.js';
import { learnLayout, looksLikeResults, ResultReader, type View } from '../../extract/reader.js';
import { ApiDriver, ApiRecipe } from './api-driver.js';
import { BrowserDriver } from './browser-driver.js';
import { NeedsBrowser, type Step } from './driver.js';
import { FormDriver } from './form-driver.js';
import { FormReplay, isPosted } from './form-replay.js';
import { FormTab, type SiteAccess, wasSent } from './form-tab.js';
import type { SiteKnowledge } from './knowledge.js';
import { LearnedSite } from './learned-site.js';
import type { FormReading } from './read-form.js';
import { ResultPages } from './result-pages.js';
import { Sessions } from './sessions.js';
import { type Candidate, candidatesOf, type Trial, Trials } from './trials.js';
import { endpointOf, type Loaded } from './views.js';

export interface LearnOptions {
  readonly concurrency: number;
  readonly browserOnly: boolean;
  readonly recordsSelector?: string;
}

interface Classroom {
  readonly access: SiteAccess;
  readonly tab: FormTab;
  readonly reading: FormReading;
  readonly options: LearnOptions;
}

/** An answer with records, and where in it they are. */
interface Example extends Trial, Candidate {}

interface Lesson {
  readonly example: Example;
  readonly layout: Layout;
  /** A plain HTTP session that got the same records. */
  readonly replayed?: Replayed;
}

interface Replayed {
  readonly replay: FormReplay;
  readonly loaded: Loaded;
}

/** A pattern shows best in several records. A site that never lists so many is learned from fewer. */
const GOOD_EXAMPLE = { records: 3, patience: 8 };
/** Queries that a known layout may fail to read before it is taken to be out of date. */
const KNOWN_LAYOUT_TRIALS = 5;

export async function learnSite(
  room: Classroom,
  opening: Iterable<Query>,
  known?: SiteKnowledge,
): Promise<LearnedSite> {
  function* queries(): Generator<Query> {
    if (known?.sample) yield known.sample;
    yield* opening;
  }
  const trials = new Trials(room.tab, queries());
  const lesson = (known && (await recall(room, trials, known.layout))) ?? (await learnAnew(room, trials));
  if (!lesson) throw trials.explain(room.access.entrance.url, room.options.recordsSelector);
  return assemble(room, lesson, trials.made);
}

async function recall(room: Classroom, trials: Trials, layout: Layout): Promise<Lesson | undefined> {
  for await (const trial of trials) {
    const candidate = candidatesOf(trial.sighting).find(({ view }) => recordsIn(room, layout, view, trial).length > 0);
    if (candidate) {
      const example = { ...trial, ...candidate };
      return withReplay(room, { example, layout }, await replay(room, example));
    }
    trials.throwIfBlocked(trial.sighting);
    if (trials.made.length >= KNOWN_LAYOUT_TRIALS) break;
  }
  return undefined;
}

async function learnAnew(room: Classroom, trials: Trials): Promise<Lesson | undefined> {
  const doubtful: { example: Example; records: number; since: number }[] = [];
  for await (const trial of trials) {
    const { example, records } = bestExample(room, trial, trials.made);
    if (records === 0) trials.throwIfBlocked(trial.sighting);
    else if (records < GOOD_EXAMPLE.records || mayBeFixture(room, example, trials.made)) {
      doubtful.push({ example, records, since: trials.made.length });
    } else {
      const lesson = await study(room, example, trials);
      if (lesson) return lesson;
    }
    if (doubtful[0] && trials.made.length > doubtful[0].since + GOOD_EXAMPLE.patience) break;
  }
  const [largest] = doubtful.sort((a, b) => b.records - a.records);
  return largest && study(room, largest.example, trials);
}

/** The untouched page shows the same list, with no pager: it may be all the records, or only help on how to search. */
function mayBeFixture(room: Classroom, example: Example, made: readonly Trial[]): boolean {
  if (example.request || room.options.recordsSelector || findNext(example.sighting.page, 1)) return false;
  const layout = learnLayout({ answer: example, others: othersThan(room, example, made) });
  if (!layout) return false;
  const idsIn = (view: View) => recordsIn(room, layout, view, example).map(({ id }) => id);
  return isDeepStrictEqual(idsIn(example.view), idsIn(htmlOf(room.reading.blank)));
}

const htmlOf = ({ page }: Pick<Loaded, 'page'>): View => ({ kind: 'html', page });

/** What the answer is told apart from: the untouched page, and the answers to other queries. */
const othersThan = ({ reading }: Classroom, trial: Trial, made: readonly Trial[]): View[] => [
  htmlOf(reading.blank),
  ...made
    .filter(({ query, sighting }) => query !== trial.query && wasSent(sighting))
    .slice(-2)
    .map(({ sighting }) => htmlOf(sighting)),
];

function bestExample(room: Classroom, trial: Trial, made: readonly Trial[]): { example: Example; records: number } {
  const { page } = trial.sighting;
  const inPage = { example: { ...trial, view: htmlOf({ page }) } };
  const selector = room.options.recordsSelector;
  if (selector) {
    const layout = learnLayout({ answer: inPage.example, others: [], selector });
    return { ...inPage, records: layout ? recordsIn(room, layout, inPage.example.view, trial).length : 0 };
  }
  const [inCall] = candidatesOf(trial.sighting)
    .filter(({ request }) => request)
    .map((call) => ({ example: { ...trial, ...call }, records: looksLikeResults(call.view, [], page) }))
    .sort((a, b) => b.records - a.records);
  if (inCall && inCall.records > 0) return inCall;
  return { ...inPage, records: looksLikeResults(inPage.example.view, othersThan(room, trial, made)) };
}

/** Asks the example's query again, since what stays is records and what changes is adverts and counters. */
async function study(room: Classroom, example: Example, trials: Trials): Promise<Lesson | undefined> {
  const others = othersThan(room, example, trials.made);
  const drawn = example.request && example.sighting.page;
  const learnWith = (repeat?: View) =>
    learnLayout({ answer: example, repeat, others, drawn, selector: room.options.recordsSelector });

  // Over HTTP, one request serves as both the repeat and the proof that replay works.
  const replayed = await replay(room, example);
  const fromReplay = replayed && learnWith(htmlOf(replayed.loaded));
  const lesson = fromReplay && withReplay(room, { example, layout: fromReplay }, replayed);
  if (lesson?.replayed) return lesson;

  const again = await trials.send(example.query);
  const endpoint = ({ request }: Candidate) => request && endpointOf(request, example.query);
  const repeat = again && candidatesOf(again).find((candidate) => endpoint(candidate) === endpoint(example));
  const layout = learnWith(repeat?.view);
  return layout && withReplay(room, { example, layout }, replayed);
}

/** Sends an HTML form's query without the browser, in the browser's session. */
async function replay({ access, tab, reading, options }: Classroom, example: Example): Promise<Replayed | undefined> {
  if (options.browserOnly || example.request || reading.blank.found.element.name !== 'form') return undefined;
  try {
    const start = isPosted(reading.blank.found) ? await tab.form() : reading.blank;
    const session = new FormReplay(access, reading, { jar: await tab.cookies(), start });
    return { replay: session, loaded: await session.submit(example.query) };
  } catch (error) {
    if (error instanceof NeedsBrowser || error instanceof RequestFailed) return undefined;
    throw error;
  }
}

const recordsIn = ({ reading }: Classroom, layout: Layout, view: View, { query }: Trial): readonly FoundRecord[] =>
  new ResultReader(layout, reading.blank.page).read(view, query, 1).records;

/** Replay agrees if it returns the same records, give or take a shifting order, and no field is left to a script. */
function withReplay(room: Classroom, lesson: Lesson, replayed: Replayed | undefined): Lesson {
  if (!replayed) return lesson;
  const { example, layout } = lesson;
  const shown = recordsIn(room, layout, example.view, example);
  const fetched = recordsIn(room, layout, htmlOf(replayed.loaded), example);
  const ids = new Set(fetched.map(({ id }) => id));
  const names = new Set(fetched.flatMap(({ fields }) => Object.keys(fields)));
  const same = shown.filter(({ id, fields }) => ids.has(id) && Object.keys(fields).every((name) => names.has(name)));
  return same.length * 2 > shown.length ? { ...lesson, replayed } : lesson;
}

async function assemble(room: Classroom, lesson: Lesson, trials: readonly Trial[]): Promise<LearnedSite> {
  const { access, tab, reading, options } = room;
  const { example, layout, replayed } = lesson;
  const reader = new ResultReader(layout, reading.blank.page);
  const endpoint = example.request && endpointOf(example.request, example.query);
  const source = { reader, endpoint, sendsQueries: wasSent(example.sighting) };
  const recipe = endpoint && !options.browserOnly ? new ApiRecipe() : undefined;
  const inTab = (formTab: FormTab) => {
    const page = new BrowserDriver(formTab, source);
    return recipe ? new ApiDriver(page, recipe, reader, access.traffic) : page;
  };
  const hasAddresses = !isPosted(reading.blank.found);
  const pages = new ResultPages(reader, reading.blank.page);
  const overHttp = (session: FormReplay) => new FormDriver(session, pages, hasAddresses);
  const sessions = new Sessions(
    {
      browser: () => inTab(new FormTab(access, reading.form.inputs)),
      replay: replayed && (() => overHttp(new FormReplay(access, reading))),
    },
    replayed ? overHttp(replayed.replay) : inTab(tab),
  );

  const cookies = await tab.cookies();
  const firstPages = new Map<string, Step>();
  for (const { query, sighting } of trials) {
    const step = new BrowserDriver(tab, source).keptStep(sighting, query);
    if (step) firstPages.set(queryKey(query), replayed && step.more === 'perhaps' ? { ...step, more: 'no' } : step);
  }
  if (replayed) {
    firstPages.set(queryKey(example.query), overHttp(replayed.replay).stepOf(replayed.loaded, example.query, 1));
    await tab.close();
  }

  const documents = example.sighting.exchanges.filter(({ kind }) => kind === 'document');
  const { inputs } = reading.form;
  const filters = hasAddresses && !endpoint && documents.length > 0 ? linkFilters(example.sighting.page, inputs) : [];
  return new LearnedSite({
    form: { ...reading.form, inputs: [...inputs, ...filters] },
    queryOverhead: documents.filter(({ reply }) => reply.status >= 300 && reply.status < 400).length,
    capacity: options.concurrency,
    sample: example.query,
    traffic: access.traffic,
    ...{ reader, sessions, recipe, firstPages, cookies },
  });
}
