import { sum } from '../collections.js';
import type { Part } from './dimension.js';
import type { Inputs } from './inputs.js';
import type { Inquiry } from './inquiry.js';
import type { Reading } from './reading.js';
import type { Slice } from './slice.js';
import type { Task } from './tasks.js';

/** What a test may cost: a share of the answer's own pages, and at least a few. */
const BUDGET = { share: 0.05, least: 2 };
/** With totals, so few parts are all counted. */
const FEW_PARTS = 8;
/** Nobody sets so large a limit at an odd number. */
const ODD_LIMIT = 1000;

/**
 * Tests whether the longest answer so far was cut without a word, by looking in narrower queries for a record that it
 * lacks. If one is found, its length is the cap.
 */
export function* testDoubt(slice: Slice, whole: Reading, inputs: Inputs, inquiry: Inquiry): Task {
  const { cap } = inquiry;
  if (cap.endingOf(whole) !== 'doubtful') return;
  const likely = cap.looksLikeCap(whole.rows);
  const parts = likely || whole.rows < ODD_LIMIT ? yield* narrowerQueries(slice, inputs, inquiry) : [];
  const probed = parts.flatMap(({ values }) => inquiry.readingOf({ ...slice.query, ...values }) ?? []);
  if (probed.some((answer) => answer.exceeds(whole.keys))) return void (cap.value = whole.rows);
  const counted = whole.total !== undefined && !whole.approximate;
  const worded = parts.some(({ values }) => inputs.boxes.some(({ name }) => Object.hasOwn(values, name)));
  const thorough = counted && likely && !worded && parts.length <= FEW_PARTS;
  const isNew = (answer: Reading): boolean => answer.lastPage.some((key) => !whole.keys.has(key));
  let budget = thorough ? Infinity : Math.max(BUDGET.least, whole.pages * BUDGET.share);
  let answered = 0;
  const partAnswers: Reading[] = [];
  for (const part of parts) {
    // Where the sample is the whole answer, a part's total can be checked against it without reading on.
    const expected = counted && whole.sample.length === whole.keys.size ? part.sampled : undefined;
    const pages = expected === undefined ? cap.pagesFor(part.share * whole.rows) : 1;
    if (pages > budget && (answered > 0 || part !== parts.at(-1))) continue;
    const answer = yield* inquiry.read(
      { ...slice.query, ...part.values },
      (read) => isNew(read) || (expected !== undefined && read.total === expected),
    );
    if (answer.exceeds(whole.keys)) return void (cap.value = whole.rows);
    if (!answer.failure) answered++;
    partAnswers.push(answer);
    budget -= Math.max(1, answer.pages);
  }
  const tested = answered > 0 && answered === partAnswers.length && sum(partAnswers, ({ rows }) => rows) > 0;
  slice.doubt = !likely || (tested && counted) ? 'cleared' : tested ? 'unlikely' : 'remains';
}

/** The parts of the first input that narrows the slice. Lists that the records show need no probe, so they go first. */
function* narrowerQueries(slice: Slice, { dimensions, lists, boxes }: Inputs, inquiry: Inquiry): Task<readonly Part[]> {
  const shown = lists
    .filter(({ field }) => field !== undefined)
    .sort((a, b) => a.input.options.length - b.input.options.length);
  for (const dimension of new Set([...shown, ...dimensions])) {
    const isBox = boxes.some((box) => box === dimension);
    if (!dimension.shape(slice) && !isBox) continue;
    if (!shown.some((list) => list === dimension)) yield* dimension.test(slice);
    const role = inquiry.roles.get(dimension.name)?.role;
    const parts = role === 'nothing' || role === 'sorts' ? [] : yield* dimension.parts(slice);
    const narrower = parts.filter(({ sampled, unaskable }) => !unaskable && sampled !== slice.sample.length);
    const probes = narrower.flatMap(({ values }) => inquiry.readingOf({ ...slice.query, ...values }) ?? []);
    // A list may mean nothing without a box beside it, and then finds nothing.
    const barren = probes.length > 0 && probes.every(({ rows }) => rows === 0);
    if (!barren && narrower.some(({ sampled }) => sampled !== 0)) return narrower;
  }
  return [];
}
