// Learns a form that answers one exact question at a time.
import { best, share, tally } from '../collections.js';
import { learnLayout } from '../extract/learn.js';
import { rowReader } from '../extract/rows.js';
import type { AnswerRule } from '../extract/layout.js';
import { isFound, isMissing, marksOf, newsReader } from '../extract/single/answer.js';
import { claimsIn } from '../extract/status/claims.js';
import type { View } from '../extract/view.js';
import { type Query, queryKey } from '../forms/model.js';
import { settingsFor } from '../recipe/bindings/index.js';
import { endpointOf } from '../recipe/request.js';
import { slotsOf, spell } from '../recipe/slots.js';
import { unlessFault } from '../session/faults.js';
import type { Received } from '../session/pages.js';
import type { Session } from '../session/session.js';
import type { Site } from '../session/site.js';
import { asView, type Draft } from './draft.js';
import { learnRequest } from './request.js';
import { nextForm } from './steps.js';
import { dataIn, type Example, type LearnedList, type TrialView, type Trial, Trials } from './trials.js';
import { TUNING } from './tuning.js';
import {
  type AnswerLayout,
  echoesMissing,
  hintIn,
  type Inquire,
  learnMissing,
  learnWording,
  noteFound,
  repeatsOf,
  type Said,
  typedIn,
} from './wordings.js';

/** A trial, read where its answer is. */
type Heard = Example & Said;

const versionsAmong = (answers: readonly Said[]): number =>
  new Set(answers.map(({ lines }) => lines.map(({ text }) => text).join())).size;

/** The one call that carries the question, if there is one. Otherwise the page. */
function sourceOf({ query, delivery: { exchanges, document } }: Trial): TrialView & Pick<Said, 'status'> {
  const values = Object.values(query).filter(Boolean);
  const carriers = exchanges.filter(({ request }) =>
    slotsOf(request).some(({ value }) => values.some((each) => spell(value).includes(each))),
  );
  const last = carriers.at(-1) ?? exchanges.findLast(({ kind }) => kind === 'document');
  const isAlone = new Set(carriers.map(({ request }) => endpointOf(request, query))).size === 1;
  const data = last && isAlone ? dataIn(last) : undefined;
  return { view: asView(document), ...data, status: last?.reply.status ?? 200 };
}

/**
 * Learns the form as one whose answers are no lists. Undefined if they are lists, or if nothing shows what they are.
 * A lookup's trials are its questions. A harvest has others, and asks its questions only if those bring no list.
 */
export async function learnAnswer(
  draft: Draft,
  trials: Trials,
  questions?: () => Promise<Iterable<Query>>,
): Promise<LearnedList | undefined> {
  const { blank, route } = draft;
  const newsIn = newsReader(blank.page);
  const hear = (trial: Trial): Heard => {
    const source = sourceOf(trial);
    return { ...trial, ...source, lines: newsIn(source.view, trial.query) };
  };
  if (questions) {
    for await (const trial of trials) {
      if (nextForm(draft, trial) || isList(draft, [hear(trial)])) return undefined;
      if (trials.made.length >= TUNING.answers.openings) break;
    }
  }
  const rule: AnswerRule = { kind: 'answer', found: [], places: [], missing: [], statuses: [], idle: [], errors: [] };
  const asked = questions ? new Trials(draft, await questions()) : trials;
  const askAnew: Inquire = (query) =>
    asked.send(query).then((delivery) => delivery && hear({ query, delivery }), unlessFault);
  const probed = new Map<string, Said | undefined>();
  const inquire: Inquire = async (query) => {
    const said = probed.get(queryKey(query)) ?? (await askAnew(query));
    probed.set(queryKey(query), said);
    return said;
  };
  const check = (query: Query) => learnMissing(rule, inquire, query, typedIn(route.inputs, query));
  const isHit = (heard: Heard) =>
    heard.status < 400 && heard.lines.length > 0 && !isMissing(rule, heard.lines) && !hintIn(rule, heard);

  let first: Heard | undefined;
  let hits: Heard[] = [];
  for await (const trial of asked) {
    const heard = hear(trial);
    if (nextForm(draft, trial)) return undefined;
    trials.throwIfBlocked(trial.delivery);
    if (!first) await check((first = heard).query);
    hits = [...hits, heard].filter(isHit);
    // A message is the same for every question, so answers that differ are the surer ones.
    if (versionsAmong(hits) >= TUNING.answers.examples || hits.length >= TUNING.answers.patience) break;
    if (questions && hits.length === 0 && asked.made.length >= TUNING.answers.patience) break;
  }
  if (questions) trials.made.push(...asked.made);
  if (hits.length > 0 && isList(draft, hits)) return undefined;

  const identity = { link: false, fields: [], telling: [] };
  const layout: AnswerLayout = { list: rule, identity, volatile: { fields: [], parameters: [] }, totals: [], idle: [] };
  for (let example; (example = surest(rule, hits)); hits = hits.filter((hit) => hit !== example && isHit(hit))) {
    const { query } = example;
    await check(query);
    const repeats = isHit(example) && (await repeatsOf(rule, askAnew, query, example, 1));
    if (!repeats || !noteFound(layout, example, repeats)) continue;
    // A wrong postcode may get another message than a wrong order number.
    const typed = typedIn(route.inputs, query);
    for (const input of typed.length > 1 ? typed : []) await learnMissing(rule, inquire, query, [input]);
    const replay = (view?: View) => {
      // A piece of a page that is fetched alone has its lines in other places.
      const lines = view ? newsIn(view, query) : [];
      const same = lines.filter(({ text }) => example.lines.some((line) => line.text === text));
      rule.places = [...new Set([...rule.places, ...same.map(({ place }) => place)])];
      return layout;
    };
    return (await learnRequest(draft, example, replay)) ?? { example, layout };
  }
  // All questions so far have missed. What "found" looks like is learned from the first one that does not.
  if (questions || !first || rule.missing.length === 0) return undefined;
  await learnRequest(draft, first, () => layout);
  return { example: first, layout };
}

/** Of the answers least like "not found", the one that most others resemble without being the same, or else the fullest. */
function surest(rule: AnswerRule, hits: readonly Heard[]): Heard | undefined {
  const shapeOf = ({ lines }: Heard) => lines.map(({ place, label }) => `${place} ${label ?? ''}`).join();
  return best(hits, (hit) => {
    const alike = hits.filter((other) => shapeOf(other) === shapeOf(hit));
    const { labels, words } = marksOf(rule, hit.lines);
    return (
      -100 * Number(echoesMissing(rule, hit)) +
      10 * Number(versionsAmong(alike) > 1) +
      labels.length +
      Number(words.includes('#')) +
      alike.length / (hits.length + 1)
    );
  });
}

/** Whether answers list records. Rows that recur from question to question, or that go with labelled values, are parts of one. */
function isList({ blank }: Draft, answers: readonly Heard[]): boolean {
  const countsOne = ({ lines }: Heard) =>
    lines.some(({ label, text }) => !label && claimsIn(text, 1).totals.some(({ total }) => total === 1));
  if (answers.length > 1 && answers.every(countsOne)) return true;
  return answers.some((answer) => {
    const layout = learnLayout({ answer, others: [asView(blank)] });
    const rowsOf = ({ view, query }: Heard) => (layout ? rowReader({ list: layout.list })(view, query).rows : []);
    const rows = rowsOf(answer);
    const others = answers.filter((other) => other !== answer);
    const labelsOf = ({ lines }: Heard) => lines.flatMap(({ label }) => label ?? []);
    const facts = [...tally(labelsOf(answer))].filter(
      ([label, times]) => times === 1 && others.every((other) => labelsOf(other).includes(label)),
    );
    if (rows.length < 2 || (!answer.call && facts.length >= TUNING.answers.facts)) return false;
    const headsOf = (heard: Heard) => rowsOf(heard).map(({ fields }) => Object.values(fields)[0]);
    const recurring = others.flatMap(headsOf);
    const areRecords =
      rows.length >= TUNING.listing.records || rows.every(({ fields }) => Object.keys(fields).length > 1);
    const areNew = share(headsOf(answer), (head) => recurring.includes(head)) <= 0.5;
    return layout?.identity.link === true || (areRecords && areNew);
  });
}

/** Learns what an answer of a new kind means, and reads it again. */
export async function repairAnswer(
  { blank }: Draft,
  site: Site,
  session: Session,
  received: Received,
  query: Query,
): Promise<Received[]> {
  const { recipe, pages } = site;
  const layout = recipe.layout as AnswerLayout;
  const newsIn = newsReader(blank.page);
  const saidIn = ({ view, status }: Received, asked: Query): Said => ({ lines: newsIn(view, asked), status });
  const inquire: Inquire = async (asked) => {
    const read = async () => pages.read(await session.transport.send(settingsFor(recipe.inputs, asked)), asked, 1);
    const [first] = (await read().catch(unlessFault)) ?? [];
    return first && saidIn(first, asked);
  };
  site.emptyPages.check(received);
  const [said, isFirst] = [saidIn(received, query), layout.list.found.length === 0];
  await learnWording(layout, inquire, { query, said, inputs: recipe.inputs, sample: recipe.sample });
  if (isFirst && isFound(layout.list, said.lines)) recipe.sample = query;
  return pages.read(received.delivery, query, 1);
}
