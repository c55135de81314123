import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../errors.js';
import type { FoundRecord } from '../extract/answer.js';
import { leavesOf } from '../extract/json/paths.js';
import type { Layout } from '../extract/layout.js';
import { learnLayout, listDecision, looksLikeResults } from '../extract/learn.js';
import { findNext } from '../extract/pager/find.js';
import type { View } from '../extract/view.js';
import { textOf } from '../page/dom.js';
import { endpointOf } from '../recipe/request.js';
import { slotsOf, spell } from '../recipe/slots.js';
import { sentAnything } from '../session/browser.js';
import { asView, type Draft, recordsIn } from './draft.js';
import { learnRequest } from './request.js';
import { nextForm } from './steps.js';
import {
  callsIn,
  type Example,
  type LearnedList,
  type TrialView,
  sourcesOf,
  type Trial,
  type Trials,
} from './trials.js';
import { TUNING } from './tuning.js';

/** Keeps a layout that still reads the site's answers. */
export async function recallList(draft: Draft, trials: Trials, layout: Layout): Promise<LearnedList | undefined> {
  for await (const trial of trials) {
    const examples = sourcesOf(trial.delivery).map((source) => ({ ...trial, ...source }));
    const example = examples.find((each) => recordsIn(draft, layout, each).length > 0);
    if (example) return (await learnRequest(draft, example, () => layout)) ?? { example, layout };
    trials.throwIfBlocked(trial.delivery);
    if (trials.made.length >= TUNING.knownLayoutTrials || nextForm(draft, trial)) break;
  }
  return undefined;
}

/** Asks until an answer lists records, and learns them. An answer that is a further form ends the search too. */
export async function learnList(draft: Draft, trials: Trials): Promise<LearnedList | Trial | undefined> {
  const doubtful: { example: Example; records: number; since: number }[] = [];
  const misses: UsageError[] = [];
  for await (const trial of trials) {
    let best;
    try {
      best = bestExample(draft, trial, trials.made);
    } catch (error) {
      // The user's selector matches nothing here, but this may be a page of help or a first step.
      if (!(error instanceof UsageError) || misses.push(error) >= TUNING.selectorMisses) throw error;
      if (nextForm(draft, trial)) return trial;
      continue;
    }
    const { example, records } = best;
    const isSure = records >= TUNING.example.records && !mayBeFixture(draft, example, trials.made);
    const learned = isSure ? await study(draft, example, trials) : undefined;
    if (learned) return learned;
    if (nextForm(draft, trial)) return trial;
    if (records === 0) trials.throwIfBlocked(trial.delivery);
    else if (!isSure) doubtful.push({ example, records, since: trials.made.length });
    if (doubtful[0] && trials.made.length > doubtful[0].since + TUNING.example.patience) break;
  }
  const [largest] = doubtful
    .filter(({ example }) => !saysNothing(draft, example, trials.made))
    .sort((a, b) => b.records - a.records);
  if (!largest && misses[0]) throw misses[0];
  return largest && study(draft, largest.example, trials);
}

const selectorOf = ({ options }: Draft): string | undefined => options.written?.records;

/** What the answer is told apart from: the untouched page, and the answers to other queries. */
const othersThan = ({ blank, route }: Draft, trial: Trial, made: readonly Trial[]): View[] => [
  ...(route.form.listing ? [] : [asView(blank)]),
  ...made
    .filter(({ query, delivery }) => query !== trial.query && !delivery.unasked && sentAnything(delivery))
    .slice(-2)
    .map(({ delivery }) => asView(delivery.document)),
];

/** The layout of a list that nothing vouches for: it has no pager, and the user has not named it. */
function doubtfulLayout(draft: Draft, example: Example, made: readonly Trial[]): Layout | undefined {
  if (selectorOf(draft) || findNext(example.delivery.document.page, 1)) return undefined;
  return learnLayout({ answer: example, others: othersThan(draft, example, made) });
}

/** Whether the list stands on a page that says that nothing was found, as help or a menu does. */
function saysNothing(draft: Draft, example: Example, made: readonly Trial[]): boolean {
  const layout = doubtfulLayout(draft, example, made);
  return layout !== undefined && deniesList(draft, layout, example);
}

/** "Nothing found" says nothing where a style sheet hides it on every page, or where the records hold the query. */
function deniesList(draft: Draft, layout: Layout, example: Example): boolean {
  if (layout.idle.every((line) => textOf(draft.blank.page.root).includes(line))) return false;
  const words = Object.values(example.query).filter((value) => value.length > 2);
  const records = recordsIn(draft, layout, example);
  const holdsWord = ({ fields }: FoundRecord): boolean =>
    words.some((word) => leavesOf(fields).join(' ').toLowerCase().includes(word.toLowerCase()));
  return records.length < TUNING.example.records || !records.every(holdsWord);
}

/** A list with no pager that the untouched page shows too may be all the records, or only help on how to search. */
function mayBeFixture(draft: Draft, example: Example, made: readonly Trial[]): boolean {
  const layout = example.call || draft.route.form.listing ? undefined : doubtfulLayout(draft, example, made);
  if (!layout) return false;
  const idsIn = (view: View) => recordsIn(draft, layout, { ...example, view }).map(({ id }) => id);
  return isDeepStrictEqual(idsIn(example.view), idsIn(asView(draft.blank))) || deniesList(draft, layout, example);
}

function bestExample(draft: Draft, trial: Trial, made: readonly Trial[]): { example: Example; records: number } {
  const { page } = trial.delivery.document;
  const example = { ...trial, view: asView({ page }) };
  const selector = selectorOf(draft);
  if (selector) {
    const isNamed = ({ view }: TrialView) =>
      listDecision({ answer: { view, query: trial.query }, others: [], drawn: page, selector }).chosen === selector;
    const named = { ...example, ...callsIn(trial.delivery.exchanges).find(isNamed) };
    const layout = learnLayout({ answer: named, others: [], selector, drawn: named.call && page });
    return { example: named, records: layout ? recordsIn(draft, layout, named).length : 0 };
  }
  const [inCall] = callsIn(trial.delivery.exchanges)
    .map((source) => ({ example: { ...trial, ...source }, records: looksLikeResults(source.view, [], page) }))
    .sort((a, b) => b.records - a.records);
  if (inCall && inCall.records > 0 && !asksAboutJob(inCall.example)) return inCall;
  return { example, records: looksLikeResults(example.view, othersThan(draft, trial, made), undefined, trial.query) };
}

/** A call that names what an earlier reply made up, such as a job's id, is another call for every query. */
function asksAboutJob({ call, delivery: { exchanges } }: Example): boolean {
  const place = exchanges.findIndex(({ request }) => request === call?.request);
  const earlier = callsIn(exchanges.slice(0, place));
  const given = new Set(earlier.flatMap(({ view }) => (view.kind === 'json' ? leavesOf(view.value) : [])));
  const isMadeUp = (value: string) =>
    /\d/.test(value) && given.has(value) && !exchanges[0]?.request.url.includes(value);
  return (call ? slotsOf(call.request) : []).some(
    ({ path, value }) => (path[0] === 'path' || /id|job|token|task/i.test(path.at(-1) ?? '')) && isMadeUp(spell(value)),
  );
}

/** Asks the example's query again, since what stays is records and what changes is adverts and counters. */
async function study(draft: Draft, example: Example, trials: Trials): Promise<LearnedList | undefined> {
  const others = othersThan(draft, example, trials.made);
  const drawn = example.call && example.delivery.document.page;
  const learnWith = (repeat?: View) =>
    learnLayout((draft.evidence = { answer: example, repeat, others, drawn, selector: selectorOf(draft) }));

  // Over HTTP, one request serves as both the repeat and the proof that replay works.
  const learned = await learnRequest(draft, example, learnWith);
  if (learned) return learned;
  const again = await trials.send(example.query);
  const endpoint = ({ call }: TrialView) => call && endpointOf(call.request, example.query);
  const repeat = again && sourcesOf(again).find((source) => endpoint(source) === endpoint(example));
  const layout = learnWith(repeat && looksLikeResults(repeat.view, [], drawn) > 0 ? repeat.view : undefined);
  if (!layout) return undefined;
  const latest = again && repeat && { ...example, ...repeat, delivery: again };
  return { example: latest && recordsIn(draft, layout, latest).length > 0 ? latest : example, layout };
}
