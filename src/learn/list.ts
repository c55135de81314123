import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../errors.js';
import type { FoundRecord } from '../extract/answer.js';
import { leavesOf } from '../extract/json/paths.js';
import type { Layout } from '../extract/layout.js';
import { listDecision } from '../extract/learn.js';
import { findNext } from '../extract/pager/find.js';
import { learnLayout, looksLikeResults, ResultReader, type View } from '../extract/reader.js';
import { textOf } from '../page/dom.js';
import { endpointOf } from '../recipe/request.js';
import { slotsOf, spell } from '../recipe/slots.js';
import { sentAnything } from '../session/browser.js';
import type { Delivery } from '../session/transport.js';
import type { Draft } from './draft.js';
import { learnRequest } from './request.js';
import { nextForm } from './steps.js';
import { callsIn, type Example, type LearnedList, type Source, sourcesOf, type Trial, type Trials } from './trials.js';
import { TUNING } from './tuning.js';

const pageIn = ({ document }: Pick<Delivery, 'document'>): View => ({ kind: 'html', page: document.page });

export const recordsIn = ({ blank }: Draft, layout: Layout, view: View, { query }: Trial): readonly FoundRecord[] =>
  new ResultReader(layout, blank.page).read(view, query, 1).records;

/** Keeps a layout that still reads the site's answers. */
export async function recallList(draft: Draft, trials: Trials, layout: Layout): Promise<LearnedList | undefined> {
  for await (const trial of trials) {
    const source = sourcesOf(trial.delivery).find(({ view }) => recordsIn(draft, layout, view, trial).length > 0);
    if (source) {
      const example = { ...trial, ...source };
      if (!trial.delivery.inBrowser) return { example, layout, replayed: trial.delivery };
      return (await learnRequest(draft, example, () => layout)) ?? { example, layout };
    }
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
  ...(route.form.listing ? [] : [pageIn({ document: blank })]),
  ...made
    .filter(({ query, delivery }) => query !== trial.query && !delivery.unasked && sentAnything(delivery))
    .slice(-2)
    .map(({ delivery }) => pageIn(delivery)),
];

/** Whether the list stands on a page that says that nothing was found, as help or a menu does. */
function saysNothing(draft: Draft, example: Example, made: readonly Trial[]): boolean {
  const layout = learnLayout({ answer: example, others: othersThan(draft, example, made) });
  return (
    !selectorOf(draft) &&
    layout !== undefined &&
    !findNext(example.delivery.document.page, 1) &&
    deniesList(draft, layout, example)
  );
}

/** "Nothing found" says nothing where a style sheet hides it on every page, or where the records hold the query. */
function deniesList(draft: Draft, layout: Layout, example: Example): boolean {
  if (layout.idle.every((line) => textOf(draft.blank.page.root).includes(line))) return false;
  const words = Object.values(example.query).filter((value) => value.length > 2);
  const records = recordsIn(draft, layout, example.view, example);
  const holdsWord = ({ fields }: FoundRecord): boolean =>
    words.some((word) => leavesOf(fields).join(' ').toLowerCase().includes(word.toLowerCase()));
  return records.length < TUNING.example.records || !records.every(holdsWord);
}

/** A list with no pager that the untouched page shows too may be all the records, or only help on how to search. */
function mayBeFixture(draft: Draft, example: Example, made: readonly Trial[]): boolean {
  if (example.call || selectorOf(draft) || draft.route.form.listing || findNext(example.delivery.document.page, 1))
    return false;
  const layout = learnLayout({ answer: example, others: othersThan(draft, example, made) });
  const idsIn = (view: View) => layout && recordsIn(draft, layout, view, example).map(({ id }) => id);
  return (
    layout !== undefined &&
    (isDeepStrictEqual(idsIn(example.view), idsIn(pageIn({ document: draft.blank }))) ||
      deniesList(draft, layout, example))
  );
}

function bestExample(draft: Draft, trial: Trial, made: readonly Trial[]): { example: Example; records: number } {
  const { page } = trial.delivery.document;
  const example = { ...trial, view: pageIn(trial.delivery) };
  const selector = selectorOf(draft);
  if (selector) {
    const isNamed = ({ view }: Source) =>
      listDecision({ answer: { view, query: trial.query }, others: [], drawn: page, selector }).chosen === selector;
    const named = { ...example, ...callsIn(trial.delivery.exchanges).find(isNamed) };
    const layout = learnLayout({ answer: named, others: [], selector, drawn: named.call && page });
    return { example: named, records: layout ? recordsIn(draft, layout, named.view, trial).length : 0 };
  }
  const [inCall] = callsIn(trial.delivery.exchanges)
    .map((source) => ({ example: { ...trial, ...source }, records: looksLikeResults(source.view, [], page) }))
    .sort((a, b) => b.records - a.records);
  if (inCall && inCall.records > 0 && !asksAboutJob(inCall.example)) return inCall;
  return { example, records: looksLikeResults(example.view, othersThan(draft, trial, made), undefined, trial.query) };
}

/** A call that names what an earlier reply made up, such as a job's id, is another call for every query. */
function asksAboutJob({ call, delivery: { exchanges } }: Example): boolean {
  const earlier = callsIn(
    exchanges.slice(
      0,
      exchanges.findIndex(({ request }) => request === call?.request),
    ),
  );
  const given = new Set(earlier.flatMap(({ view }) => (view.kind === 'json' ? leavesOf(view.value) : [])));
  const sent = call
    ? [...slotsOf(call.request).values()].filter(
        ({ path }) => path[0] === 'path' || /id|job|token|task/i.test(path.at(-1) ?? ''),
      )
    : [];
  return sent.some(
    ({ value }) =>
      /\d/.test(spell(value)) && given.has(spell(value)) && !exchanges[0]?.request.url.includes(spell(value)),
  );
}

/** Asks the example's query again, since what stays is records and what changes is adverts and counters. */
async function study(draft: Draft, example: Example, trials: Trials): Promise<LearnedList | undefined> {
  const others = othersThan(draft, example, trials.made);
  const drawn = example.call && example.delivery.document.page;
  const learnWith = (repeat?: View) =>
    learnLayout((draft.evidence = { answer: example, repeat, others, drawn, selector: selectorOf(draft) }));

  // Over HTTP, one request serves as both the repeat and the proof that replay works.
  const learned = example.delivery.inBrowser ? await learnRequest(draft, example, learnWith) : undefined;
  if (learned) return learned;
  const again = await trials.send(example.query);
  const endpoint = ({ call }: Source) => call && endpointOf(call.request, example.query);
  const repeat = again && sourcesOf(again).find((source) => endpoint(source) === endpoint(example));
  const layout = learnWith(repeat && looksLikeResults(repeat.view, [], drawn) > 0 ? repeat.view : undefined);
  const latest =
    again && repeat && layout && recordsIn(draft, layout, repeat.view, example).length > 0
      ? { ...example, ...repeat, delivery: again }
      : example;
  return layout && { example: latest, layout, replayed: latest.delivery.inBrowser ? undefined : latest.delivery };
}
