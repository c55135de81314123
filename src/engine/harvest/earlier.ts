import { isDeepStrictEqual } from 'node:util';
import type { Answer } from '../../extract/answer.js';
import type { Query } from '../../forms/model.js';
import type { Recipe } from '../../recipe/recipe.js';
import type { EarlierPages } from '../../session/unchanged.js';
import { answerAt, answerPlaces } from '../../store/answers.js';
import { harvestsWithAnswers } from '../../store/harvests.js';
import { fromJson } from '../../store/json.js';
import { queryJson } from '../../store/records.js';
import type { Pass } from './pass.js';

export type Earlier = (query: Query) => EarlierPages;

const readingOf = ({ layout, pager }: Recipe): unknown => fromJson(JSON.stringify({ layout, pager }));

/** The answers that the last full harvest has kept, if it read its pages as this pass does. */
export async function earlierAnswers({ run, row, source }: Pass): Promise<Earlier | undefined> {
  const { db } = run.store;
  const [last] = source.options.relearn ? [] : await harvestsWithAnswers(db, row.source_id);
  if (!last || !isDeepStrictEqual(readingOf(fromJson(last.site)), readingOf(source.site.recipe))) return undefined;
  const places = await answerPlaces(db, last.id);
  // Where a page was asked for more than once, the last time counts.
  const positions = new Map(places.map(({ ask, page, position }) => [`${page}${ask}`, position]));
  return (query) => async (number) => {
    const position = positions.get(`${number}${queryJson(query)}`);
    const answer = position === undefined ? undefined : fromJson<Answer>(await answerAt(db, last.id, position));
    return answer?.kind === 'page' ? answer : undefined;
  };
}
