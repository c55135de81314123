import type { FoundRecord } from '../extract/answer.js';
import type { Context } from './context.js';
import { columnsOf, directionOf, textsOf } from './fields.js';
import { keyOf } from './keys.js';
import type { Results } from './results.js';
import type { Task } from './tasks.js';

/** The first page comes twice, so a shorter list is as soon read through. */
const FEWEST_PAGES = 4;

/**
 * Whether `sorted`, an answer in alphabetical order of which the first page has been read, holds just the records of
 * `own`. Any other record would push the last of them past the place where it is looked for, so one page shows what
 * reading all of them would.
 */
export function* endsInPlace(sorted: Results, own: Results, { client }: Context): Task<boolean> {
  const size = sorted.firstPage.length;
  const pages = Math.ceil(own.rows / size);
  const isAll = own.ended && own.rows === own.keys.size && own.rows === client.seen.size;
  if (!isAll || sorted.ended || pages < FEWEST_PAGES) return false;
  for (const field of columnsOf(sorted.sample).keys()) {
    const ends = client.seen.endsOf(field);
    const textsIn = (records: readonly FoundRecord[]): string[] =>
      records.map(({ fields }) => textsOf(fields, field).join().toLowerCase());
    const head = textsIn(sorted.sample);
    if (!ends || head[0] !== ends.first || directionOf(head) !== 1) continue;
    const page = (yield* client.pageOf(sorted.query, pages)) ?? [];
    const tail = textsIn(page);
    return (
      page.length === own.rows - (pages - 1) * size &&
      page.every(({ id }) => own.keys.has(keyOf(id))) &&
      tail.at(-1) === ends.last &&
      directionOf([...head, ...tail]) === 1
    );
  }
  return false;
}
