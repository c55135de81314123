import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Ask, Asker } from '../../src/discovery/plan.js';
import type { AnyAnswer } from '../../src/engine/harvest/ask.js';
import { Journal, type AskedPage } from '../../src/engine/harvest/journal.js';
import { appendAnswer } from '../../src/store/answers.js';
import type { Store } from '../../src/store/store.js';
import { DIALECTS, scratchStore } from '../store/databases.js';

/** Grows a tree of prefixes, two pages each. What it asks next depends on the order in which answers came. */
function prefixAsker() {
  const waiting = [''];
  const seen: string[] = [];
  const asker: Asker = {
    next(): Ask | undefined {
      const [q] = waiting.splice(seen.length % Math.max(1, waiting.length), 1);
      return q === undefined ? undefined : { kind: 'search', query: { q }, fromPage: 1 };
    },
    observe({ query: { q = '' } }, answer) {
      if (answer.kind !== 'page') return false;
      seen.push(`${q}/${answer.number}`);
      if (!answer.more && q.length < 3) waiting.push(`${q}a`, `${q}b`);
      return answer.more;
    },
  };
  return { asker, seen };
}
const ALL_PAGES = 30;

/** One run of `moves`, each of which answers one of up to three open asks. Returns the pages that the site served. */
async function runOnce(store: Store, id: number, moves: readonly { pick: number; fails: boolean }[]) {
  const { asker, seen } = prefixAsker();
  const journal = new Journal(store, id, asker);
  await journal.replay(() => undefined);
  const replayed = [...seen];
  const open: AskedPage[] = [];
  const served: string[] = [];
  for (const { pick, fails } of moves) {
    for (let step; open.length < 3 && (step = journal.next()); ) open.push(step);
    const [step] = open.splice(pick % Math.max(1, open.length), 1);
    if (!step) break;
    const spare = await journal.answerSetAside(step);
    const page: AnyAnswer = { kind: 'page', number: step.page, records: [], more: step.page === 1 };
    if (!spare && !fails) served.push(`${step.ask.query.q}/${step.page}`);
    const { goOn, entry } = journal.observe(step, spare ?? (fails ? { kind: 'failed', reason: 'down' } : page));
    if (entry) await store.write((tx) => appendAnswer(tx, { ...entry, requests: 0, records: 0 }));
    if (goOn) open.push({ ask: step.ask, page: step.page + 1 });
  }
  return { replayed, seen, served };
}

const runs = (fails: fc.Arbitrary<boolean>) =>
  fc.array(fc.array(fc.record({ pick: fc.nat(2), fails }), { maxLength: 15, size: 'max' }), { maxLength: 4 });
const TO_THE_END = Array.from({ length: 100 }, () => ({ pick: 0, fails: false }));

describe.each(DIALECTS)('on %s', (dialect) => {
  test('a replay shows the planner just what it saw before, in the same order', async () => {
    const store = await scratchStore(dialect);
    let id = 0;
    const property = fc.asyncProperty(runs(fc.constant(false)), async (earlier) => {
      id++;
      let before: string[] = [];
      for (const moves of [...earlier, []]) {
        const { replayed, seen } = await runOnce(store, id, moves);
        expect(replayed).toEqual(before);
        before = seen;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('whatever failed is asked again, and no page is fetched twice', async () => {
    const store = await scratchStore(dialect);
    let id = 0;
    const property = fc.asyncProperty(runs(fc.nat(3).map((n) => n === 0)), async (earlier) => {
      id++;
      const served: string[] = [];
      for (const moves of earlier) served.push(...(await runOnce(store, id, moves)).served);
      const last = await runOnce(store, id, TO_THE_END);
      expect(last.seen).toHaveLength(ALL_PAGES);
      expect([...served, ...last.served].sort()).toEqual(last.seen.toSorted());
    });
    await fc.assert(property, { seed: 2, numRuns: 60 });
  });
});
