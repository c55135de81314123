// What a harvest takes over from those before it.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../collections.js';
import { keyOf } from '../../discovery/keys.js';
import type { StoredRecords } from '../../discovery/plan.js';
import type { Answer } from '../../extract/answer.js';
import type { Query } from '../../forms/model.js';
import type { Recipe } from '../../recipe/recipe.js';
import type { EarlierPages } from '../../session/unchanged.js';
import { answerPlaces, answersAt } from '../../store/answers.js';
import { harvestsWithAnswers } from '../../store/harvests.js';
import { fromJson } from '../../store/json.js';
import { queryJson, readRecords } from '../../store/records.js';
import type { Pass } from './pass.js';

export type Earlier = (query: Query) => Promise<EarlierPages>;

/** Bounds what one query holds in memory: these pages as they were read, and as they come now. */
const MOST_PAGES = 200;

const readingOf = ({ layout, pager }: Recipe): unknown => fromJson(JSON.stringify({ layout, pager }));

/** The answers that the last full harvest has kept, if it read its pages as this pass does. */
export async function earlierAnswers({ db, row, source }: Pass): Promise<Earlier | undefined> {
  const [last] = source.options.relearn ? [] : await harvestsWithAnswers(db, row.source_id);
  if (!last || !isDeepStrictEqual(readingOf(fromJson(last.site)), readingOf(source.site.recipe))) return undefined;
  const places = groupBy(await answerPlaces(db, last.id), ({ ask }) => ask);
  return async (query) => {
    const positions = (places.get(queryJson(query)) ?? []).slice(0, MOST_PAGES).map(({ position }) => position);
    const rows = positions.length > 1 ? await answersAt(db, last.id, positions) : [];
    return (number) => {
      const row = rows.findLast(({ page }) => page === number);
      const answer = row && fromJson<Answer>(row.answer);
      return answer?.kind === 'page' ? answer : undefined;
    };
  };
}

/**
 * Under `--only-new`, the records of earlier harvests, or undefined if there are none to go by. Those that this
 * harvest added are left out, so that a run which goes on with it makes the same planner.
 */
export async function storedRecords({ db, row, source }: Pass): Promise<StoredRecords | undefined> {
  if (!source.options.onlyNew || row.baseline === null) return undefined;
  const stored = new Map<number, number>();
  for await (const records of readRecords(db, row, 'all')) {
    for (const { id, first_seen } of records)
      if (first_seen < row.started_at) stored.set(keyOf(id), Date.parse(first_seen));
  }
  return stored.size > 0 ? stored : undefined;
}
