// How each question of a lookup ended, read from the journal a batch at a time.
import { join } from 'node:path';
import { groupBy } from '../../collections.js';
import type { Answer, FoundRecord, NoAnswer } from '../../extract/answer.js';
import { type Query, queryKey } from '../../forms/model.js';
import type { Question, Questions } from '../../input/questions.js';
import { csvOf } from '../../output/export/csv.js';
import { type Table, uniqueNames } from '../../output/export/table.js';
import { replaceFile } from '../../output/files.js';
import { answersTo } from '../../store/answers.js';
import { fromJson } from '../../store/json.js';
import { queryJson } from '../../store/records.js';
import type { Pass } from './pass.js';

const QUESTIONS_AT_ONCE = 2000;
const OUTCOMES = { found: 'found', notFound: 'not found', failed: 'failed' };

interface Result {
  /** Absent if the run ended before the question did. */
  readonly outcome?: keyof typeof OUTCOMES;
  readonly records: readonly FoundRecord[];
  readonly trouble?: NoAnswer;
  /** What the site said in place of an answer. */
  readonly notice?: string;
  /** All of the answer was read. */
  readonly isWhole: boolean;
}

export async function resultsFor({ db, row, failedQueries }: Pass, queries: readonly Query[]) {
  const stored = groupBy(await answersTo(db, row.id, queries.map(queryJson)), ({ ask }) => ask);
  return (query: Query): Result => {
    const answers = (stored.get(queryJson(query)) ?? []).map(({ answer }) => fromJson<Answer>(answer));
    const pages = answers.filter((answer) => answer.kind === 'page');
    const [records, last] = [pages.flatMap((page) => page.records), pages.at(-1)];
    const trouble = failedQueries.get(queryKey(query)) ?? answers.find((answer) => answer.kind !== 'page');
    if (trouble) return { outcome: 'failed', records: [], trouble, isWhole: false };
    if (!last || last.more) return { records: [], isWhole: false };
    const isCut = pages.some(
      (page) => page.cutNotice ?? page.preview ?? page.unexplained ?? (page.total ?? 0) > records.length,
    );
    return { outcome: records.length > 0 ? 'found' : 'notFound', records, notice: last.notice, isWhole: !isCut };
  };
}

export async function* outcomesOf(pass: Pass, questions: Questions): AsyncGenerator<[Question, Result][]> {
  for (let from = 0; from < questions.length; from += QUESTIONS_AT_ONCE) {
    const length = Math.min(QUESTIONS_AT_ONCE, questions.length - from);
    const batch = Array.from({ length }, (_, i) => questions.at(from + i) ?? []).flat();
    const queries = batch.map(({ query }) => query);
    const resultOf = await resultsFor(pass, queries);
    yield batch.map((question) => [question, resultOf(question.query)]);
  }
}

/** The user's own table, with the outcome and the answer beside each row. A row is repeated for each record of a list. */
export async function writeLookupTable(pass: Pass, questions: Questions, names: readonly string[]) {
  const { run } = pass;
  const headings = [...questions.headings, 'outcome', ...names, 'message'].map(uniqueNames());
  const table: Table = {
    name: 'lookups',
    columns: headings.map((name) => ({ name, type: 'text' })),
    async *rows() {
      for await (const batch of outcomesOf(pass, questions)) {
        yield batch.flatMap(([{ cells }, { outcome, records, trouble, notice }]) =>
          (records.length > 0 ? records : [undefined]).map((record) => [
            ...cells,
            outcome ? OUTCOMES[outcome] : 'not asked',
            ...names.map((name) =>
              record && Object.hasOwn(record.fields, name) ? (record.fields[name] ?? null) : null,
            ),
            trouble?.reason ?? notice ?? null,
          ]),
        );
      }
    },
  };
  await replaceFile(join(run.options.out, 'lookups.csv'), csvOf(table, run.notice));
  // A spreadsheet drops the leading zeros of a CSV file, so a workbook comes back as one too.
  if (!/\.xlsx$/i.test(pass.source.options.seeds ?? '')) return;
  const { xlsxOf } = await import('../../output/export/xlsx.js');
  await replaceFile(join(run.options.out, 'lookups.xlsx'), xlsxOf([table]));
}
