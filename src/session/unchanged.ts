// A page that comes byte for byte as it did in the last harvest need not be parsed and read again.
import { createHash } from 'node:crypto';
import type { Answer, ResultPage } from '../extract/answer.js';
import { VERSION } from '../version.js';
import type { Delivery } from './transport.js';

/** The pages of one query, by number, as the last harvest read them with the same layout. */
export type EarlierPages = (number: number) => ResultPage | undefined;

/** Fetches page `number` by its cursor, and holds it in case it has to be read after all. */
export type FetchAhead = (cursor: string, number: number) => Promise<Delivery | undefined>;

/** Undefined for a page that the browser drew. Another version may read the same bytes in another way. */
export function digestOf({ exchanges: [exchange], inBrowser }: Delivery): string | undefined {
  if (!exchange || inBrowser) return undefined;
  const { url, status, body } = exchange.reply;
  return createHash('sha1').update(`${VERSION} ${status} ${url}`).update(body).digest('base64');
}

/**
 * Gives the same pages as `answers`. How a page reads depends on those before it, so earlier readings stand in only for
 * an unbroken run from a first page that has just been read alike. Where the run breaks, all of it is read after all.
 */
export async function* reusingUnchanged(
  answers: AsyncGenerator<Answer, void>,
  earlier: EarlierPages,
  fetchAhead: FetchAhead,
): AsyncGenerator<Answer, void> {
  let given = 0;
  for await (const answer of answers) {
    if (answer.kind === 'page' && answer.number <= given) continue;
    yield answer;
    const isFirst = answer.kind === 'page' && answer.number === 1 && answer.cursor !== undefined;
    if (!isFirst || JSON.stringify(answer) !== JSON.stringify(earlier(1))) continue;
    for (let { cursor } = answer, number = 2; cursor; number++) {
      const page = earlier(number);
      const delivery = page?.digest && (await fetchAhead(cursor, number));
      if (!delivery || digestOf(delivery) !== page.digest) break;
      yield page;
      if (!page.more) return;
      [cursor, given] = [page.cursor, number];
    }
  }
}
