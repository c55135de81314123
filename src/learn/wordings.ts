// Learns a form's ways of saying "found" and "not found", by comparing its answers with those to what cannot exist.
import { isDeepStrictEqual } from 'node:util';
import type { AnswerRule, Layout } from '../extract/layout.js';
import { isFound, isInPlace, isMissing, marksOf, messageOf, named, telling } from '../extract/single/answer.js';
import type { AnswerLine } from '../extract/single/lines.js';
import { saysNothing } from '../extract/status/message.js';
import type { Query } from '../forms/model.js';
import type { BoundInput } from '../recipe/recipe.js';
import { words } from '../text/lexicon.js';
import { NONSENSE } from './empty.js';
import { TUNING } from './tuning.js';

export type AnswerLayout = Layout & { list: AnswerRule };

/** What the site said to one question. */
export interface Said {
  readonly lines: readonly AnswerLine[];
  readonly status: number;
}

/** Undefined if the question could not be sent. */
export type Inquire = (query: Query) => Promise<Said | undefined>;

/** The statuses with which a site may say "not found". */
const MISSING_STATUSES = new Set([400, 404, 410, 422]);

export const typedIn = (inputs: readonly BoundInput[], query: Query): BoundInput[] =>
  inputs.filter(({ name, kind }) => (kind === 'text' || kind === 'number') && query[name]);

/** The same form with another last number or word. Nonsense may only get "wrong format". */
const unlikely = (value: string, turn: number): string =>
  value.replace(/\d/.test(value) ? /\d+(?=\D*$)/ : /\p{L}+(?=\P{L}*$)/u, (run) =>
    Array.from(
      run,
      (sign, i) => (/\d/.test(sign) ? '9785' : /\p{Lu}/u.test(sign) ? 'QXZJ' : 'qxzj')[(i + turn) % 4],
    ).join(''),
  );

const changed = (query: Query, typed: readonly BoundInput[], change: (value: string, input: BoundInput) => string) => ({
  ...query,
  ...Object.fromEntries(typed.map((input) => [input.name, change(query[input.name] ?? '', input)])),
});

/** What the words suggest. In anything longer than a message, they are data. */
export function hintIn(rule: AnswerRule, { lines, status }: Said): 'trouble' | 'nothing' | undefined {
  const said = telling(rule, lines).map(({ wording }) => wording.replace(/\b0\b/g, '#'));
  if (status >= 400) return MISSING_STATUSES.has(status) ? undefined : 'trouble';
  if (said.length > TUNING.answers.messageLines) return undefined;
  if (said.some((line) => words.trouble.test(line))) return 'trouble';
  const saysNone = (text: string) => said.length === 1 && saysNothing({ text, words: text, offset: 0, alert: false });
  return said.some((line) => words.nothing.test(line) || saysNone(line)) ? 'nothing' : undefined;
}

function noteMissing(rule: AnswerRule, { lines, status }: Said): void {
  const wordings = telling(rule, lines).map(({ wording }) => wording);
  if (!rule.missing.some((known) => isDeepStrictEqual(known, wordings))) rule.missing.push(wordings);
  if (status >= 400 && !rule.statuses.includes(status)) rule.statuses.push(status);
}

/** Asks each of `probes`, and takes what all the answers have in common for "not found". */
async function learnFrom(rule: AnswerRule, inquire: Inquire, probes: readonly Query[], by: 'text' | 'wording') {
  let common: Said | undefined;
  for (const probe of probes) {
    const said = await inquire(probe);
    if (!said || hintIn(rule, said) === 'trouble' || isFound(rule, said.lines)) return;
    if (isMissing(rule, said.lines) && (said.status < 400 || rule.statuses.includes(said.status))) return;
    const { lines, status } = common ?? said;
    const shared = lines.filter((line) => said.lines.some((other) => other[by] === line[by]));
    // Answers that differ in much are about things that do exist.
    const varying = lines.filter((line) => !shared.includes(line));
    if (status !== said.status || varying.length > shared.length) return;
    if (by === 'text' && varying.some(({ label }) => label)) return;
    common = { lines: shared, status };
  }
  if (common) noteMissing(rule, common);
}

/** Asks `query` with the `typed` values changed to what cannot exist: first nonsense, then something well formed. */
export async function learnMissing(rule: AnswerRule, inquire: Inquire, query: Query, typed: readonly BoundInput[]) {
  if (typed.length === 0) return;
  const nonsense = NONSENSE.map((word) => changed(query, typed, (_, { maxLength }) => word.slice(0, maxLength)));
  if (rule.missing.length === 0 && typed.every(({ kind }) => kind === 'text'))
    await learnFrom(rule, inquire, nonsense, 'wording');
  const wellFormed = [0, 1, 2].map((turn) => changed(query, typed, (value) => unlikely(value, turn)));
  await learnFrom(rule, inquire, wellFormed, 'text');
}

/** Whether an answer holds some of "not found". What else it has may be no more than a tip or an advert that rotates. */
export const echoesMissing = (rule: AnswerRule, { lines }: Said): boolean =>
  telling(rule, lines).some(({ wording }) => rule.missing.some((known) => known.includes(wording)));

/** Asks a question again: `least` times, or more often if its answer echoes "not found". Undefined if that failed. */
export async function repeatsOf(rule: AnswerRule, inquire: Inquire, query: Query, first: Said, least: number) {
  const repeats: Said[] = [];
  while (repeats.length < (echoesMissing(rule, first) ? TUNING.answers.doubtedRepeats : least)) {
    const again = await inquire(query);
    if (!again) return undefined;
    repeats.push(again);
  }
  return repeats;
}

/** Takes an answer for "found" if it came in all `repeats`. What differed in them counts for no change. */
export function noteFound({ list: rule, volatile }: AnswerLayout, first: Said, repeats: readonly Said[]): boolean {
  const steady = first.lines.filter(({ text }) =>
    repeats.every(({ lines }) => lines.some((other) => other.text === text)),
  );
  const wordings = first.lines.map(({ wording }) => wording);
  const misses = rule.missing.flat();
  if (!telling(rule, steady).some(({ wording }) => !misses.includes(wording))) return false;
  if (rule.found.length === 0) {
    rule.idle.push(...new Set(misses.filter((line) => wordings.includes(line))));
    rule.missing = rule.missing.map((known) => known.filter((line) => !rule.idle.includes(line)));
  }
  for (const [name, line] of named(rule, first.lines)) {
    const isVolatile = !steady.includes(line) || (rule.idle.includes(line.wording) && line.wording.includes('#'));
    if (isVolatile && !volatile.fields.includes(name)) volatile.fields.push(name);
  }
  rule.places = [...new Set([...rule.places, ...telling(rule, steady).map(({ place }) => place)])];
  const { labels, words: own } = marksOf(rule, steady);
  const marks = labels.length > 0 ? labels : own;
  // What two answers share is the site's sentence, without the names in it.
  const shared = rule.found.map((kind) => kind.filter((mark) => marks.includes(mark))).find(({ length }) => length > 1);
  // After so many kinds, answers are free text.
  rule.found.push(shared ?? (rule.found.length < TUNING.answers.kinds ? marks : []));
  return true;
}

/** Finds out what an answer means that is like none before it. The rule changes only while the site is seen to work. */
export async function learnWording(
  layout: AnswerLayout,
  inquire: Inquire,
  { query, said, inputs, sample }: { query: Query; said: Said; inputs: readonly BoundInput[]; sample: Query },
): Promise<void> {
  const rule = structuredClone(layout.list);
  const [message, hint] = [messageOf(rule, said.lines), hintIn(rule, said)];
  if (hint === 'trouble' || rule.errors.includes(message)) return;
  if (rule.found.length > 0 && !isFound(rule, (await inquire(sample))?.lines ?? [])) return;
  await learnMissing(rule, inquire, query, typedIn(inputs, query));
  // An error that comes and goes must be taken for neither.
  const repeats = await repeatsOf(rule, inquire, query, said, TUNING.answers.repeats);
  if (!repeats) return;
  const recurs = repeats.every(
    ({ status, lines }) => status === said.status && !isFound(rule, lines) && !isMissing(layout.list, lines),
  );
  const isSheet = rule.found.some((kind) => kind.length > 1 && kind.every((mark) => mark.endsWith(':')));
  const fits =
    rule.found.length === 0 ||
    (isInPlace(rule, said.lines) && (!isSheet || marksOf(rule, said.lines).labels.length > 0));
  if (recurs && (hint === 'nothing' || said.status === 404)) noteMissing(rule, said);
  const isKnown =
    recurs &&
    (isMissing(rule, said.lines) || (fits && said.status < 400 && noteFound({ ...layout, list: rule }, said, repeats)));
  if (isKnown) Object.assign(layout.list, rule);
  else if (message) layout.list.errors = [...layout.list.errors, message].slice(-TUNING.answers.kinds);
}
