// A lookup is a harvest whose queries are all known beforehand. So is a harvest of a form whose answers are no lists.
import type { Ask, Asker, Gap, PlanSummary } from '../../discovery/plan.js';
import type { NoAnswer } from '../../extract/answer.js';
import { type Query, queryKey } from '../../forms/model.js';
import type { Lane } from '../../frontier/work.js';
import { countOf, itemsOf, type Question, type Questions } from '../../input/questions.js';
import { UNKNOWN } from '../../output/report.js';
import { counted } from '../../output/terminal.js';
import { forgetAnswers } from '../../store/answers.js';
import { fromJson } from '../../store/json.js';
import { queryJson, type RecordRow, readRecords } from '../../store/records.js';
import type { Run } from '../run.js';
import type { Job } from '../stages.js';
import type { PassResult } from './conclude.js';
import { outcomesOf, resultsFor, writeLookupTable } from './lookup-results.js';
import type { Pass } from './pass.js';
import { QueryLane } from './queries.js';
import { visitRecords } from './visits.js';

/** A site whose database is down may say "not found" to everything. After so many in a row, that is ruled out. */
const MISSES_IN_A_ROW = 40;
const LISTED_GAPS = 100;
const OUTAGE: NoAnswer = { kind: 'failed', reason: 'It says "not found" even to a question that had an answer.' };

export function announce({ notice, options: { delayMs } }: Run, questions: Questions): void {
  const count = countOf(questions);
  const seconds = Math.ceil((count * delayMs) / 1000);
  const [size, unit] = seconds < 120 ? [1, 'second'] : seconds < 7200 ? [60, 'minute'] : [3600, 'hour'];
  const time = delayMs > 0 ? `, which takes at least ${counted(Math.round(seconds / size), unit)}` : '';
  notice(`${counted(count, 'question')}: about as many requests${time}.`);
}

/** Asks each question in turn, and then those that are put into `again`. */
class Questioner implements Asker {
  readonly again: Query[] = [];
  /** Those that found nothing since the site was last seen to work. */
  misses: Query[] = [];

  constructor(private readonly questions: Iterator<Question, void>) {}

  next(): Ask | undefined {
    let question = this.questions.next();
    while (!question.done && question.value.unasked) question = this.questions.next();
    const query = question.done ? this.again.pop() : question.value.query;
    return query && { kind: 'search', query, fromPage: 1 };
  }

  observe: Asker['observe'] = ({ query }, answer) => {
    if (answer.kind !== 'page') return false;
    if (answer.records.length > 0) this.misses = [];
    else if (answer.number === 1) this.misses.push(query);
    return answer.more;
  };
}

export async function* lookupStages(pass: Pass, questions: Questions): Job<PassResult> {
  const asker = new Questioner(itemsOf(questions));
  const queries = await QueryLane.open(pass, asker);
  asker.misses = [];
  const forget = (asked: readonly Query[]) => pass.commit((tx) => forgetAnswers(tx, pass.row.id, asked.map(queryJson)));
  const checkMisses = async (): Promise<void> => {
    const misses = asker.misses.splice(0);
    if (misses.length === 0 || !hasFoundAny(pass) || (await pass.siteAnswers())) return;
    pass.halted = OUTAGE;
    for (const query of misses) pass.failedQueries.set(queryKey(query), OUTAGE);
    await forget(misses);
  };
  const lane: Lane = {
    next: async () => (asker.misses.length < MISSES_IN_A_ROW ? queries.next() : { run: checkMisses }),
  };

  yield* pass.untilStopped(async function* () {
    // The answer to the sample is in hand. It is used up here, so that each later check reaches the site.
    await pass.siteAnswers();
    yield lane;
    // A record is removed only if its own question twice fails to bring it.
    const doubted = new Set<string>();
    for await (const records of goneRecords(pass)) for (const { query } of records) doubted.add(query);
    for (const query of doubted) asker.again.push(fromJson(query));
    await forget(asker.again);
    yield lane;
    await checkMisses();
    yield visitRecords(pass);
    for await (const records of goneRecords(pass)) await pass.commit((tx) => pass.writer.remove(tx, records));
  });
  return endingOf(pass, questions);
}

const hasFoundAny = ({ layout: { list } }: Pass): boolean => list.kind !== 'answer' || list.found.length > 0;

/** Earlier records whose questions have been answered without them. Those of questions that were not asked stay. */
async function* goneRecords(pass: Pass): AsyncGenerator<RecordRow[]> {
  // A record of a list may have moved into an answer that failed.
  if (pass.halted || !hasFoundAny(pass) || (pass.failedQueries.size > 0 && pass.layout.list.kind !== 'answer')) return;
  for await (const records of readRecords(pass.db, pass.row, 'missing')) {
    const queries = records.map(({ query }) => fromJson<Query>(query));
    const resultOf = await resultsFor(pass, queries);
    const gone = records.filter(({ query }) => resultOf(fromJson(query)).isWhole);
    if (gone.length > 0) yield gone;
  }
}

async function endingOf(pass: Pass, questions: Questions): Promise<PassResult> {
  const { options, site } = pass.source;
  const refused: string[] = [];
  const lookups = { asked: 0, found: 0, notFound: 0, failed: 0 };
  const [failures, gaps, names] = [[] as NoAnswer[], [] as Gap[], new Set<string>()];
  let isWhole = true;
  for await (const batch of outcomesOf(pass, questions)) {
    for (const [{ query, unasked }, { outcome, records, trouble, ...result }] of batch) {
      if (unasked) continue;
      isWhole &&= result.isWhole;
      if (!outcome) continue;
      lookups.asked++;
      lookups[outcome]++;
      for (const { fields } of records) for (const name in fields) names.add(name);
      if (trouble) failures.push(trouble);
      if (trouble?.kind === 'refused') refused.push(queryJson(query));
      const gap = trouble ?? { reason: 'its list was cut off' };
      if (!result.isWhole && gaps.length < LISTED_GAPS)
        gaps.push({ query, outcome: trouble ? 'failed' : 'cut', reason: gap.reason, hidden: null });
    }
  }
  if (options.each) await writeLookupTable(pass, questions, [...names]);
  // An error page looks like an objection to the values, so the next run asks these again too.
  await pass.commit((tx) => forgetAnswers(tx, pass.row.id, refused));

  // A harvest is about all that is behind the form, and nothing shows what other questions would find.
  const isComplete = options.each && isWhole && hasFoundAny(pass);
  const { records } = pass.progress;
  const asked = site.form.inputs.filter(({ name }) => questions.at(0)?.query[name] !== undefined);
  const plan: PlanSummary = {
    coverage: isComplete
      ? { verdict: 'complete', basis: 'exhausted', estimate: records, low: records, high: records }
      : UNKNOWN,
    inputs: asked.map(({ name, label }) => ({ name, label, role: 'selects', evidence: 'the questions set it' })),
    ...{ gaps, templates: [], keywords: [], pageSize: null, cap: null, expectedPages: null, surveyed: true },
  };
  const warnings = hasFoundAny(pass)
    ? []
    : ['Nothing was found, so the site may be down, or the values in a wrong form.'];
  return { plan, failures, report: { lookups, warnings } };
}
