import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findMatches, indexChanges } from '../../src/output/search/search.js';
import { taskOf } from '../../src/output/task.js';
import { highlighted, snippetOf } from '../../src/output/search/snippet.js';
import { queryTerms, termsOf } from '../../src/output/search/terms.js';
import { frequentSearches } from '../../src/store/crawl/revisits.js';
import { openStore } from '../../src/store/open.js';
import type { Store } from '../../src/store/store.js';
import { runCli } from '../cli/run.js';
import { parseLines } from '../folders.js';
import { DIALECTS, scratchLocation, scratchStore } from '../store/databases.js';
import { putPage, putRecords, SHOP, settled, takePage } from './fill.js';

async function found(store: Store, query: string): Promise<string[]> {
  await indexChanges(store, taskOf());
  return (await findMatches(store, query, 10)).map(({ url }) => url!.slice(SHOP.length));
}

describe.each(DIALECTS)('on %s', (dialect) => {
  test('words are found in any inflection and script', async () => {
    const store = await scratchStore(dialect);
    await putRecords(store, {
      en: { name: 'Running pumps', maker: { town: ['Café Müller'] }, year: 1987 },
      ru: { name: 'Зелёные книги о новой России' },
      zh: { name: '北京大学图书馆收藏了iPhone手机' },
      decoy: { name: '东北的南京' },
      ko: { name: '서울에서 만나요' },
    });
    const expected = {
      en: ['pump run', 'CAFE muller', '１９８７'],
      ru: ['книга', 'зеленая книгой', 'россия'],
      zh: ['北京', '书馆', '馆', '北京图书馆', 'iphone 手机'],
      ko: ['서울'],
    };
    for (const [id, queries] of Object.entries(expected)) {
      for (const query of queries) expect(await found(store, query), query).toEqual([id]);
    }
    for (const query of ['pump книга', 'name', '上海']) expect(await found(store, query), query).toEqual([]);
  });

  test('titles, importance and the words as typed rank first', async () => {
    const store = await scratchStore(dialect);
    await putPage(store, 1, 'Notes', 'On the valve', 0.1);
    await putPage(store, 2, 'Notes', 'On the valve', 0.9);
    await putPage(store, 3, 'Valve', 'On the notes', 0.9);
    await putPage(store, 4, 'Parts', 'brass tap, steel hinge');
    await putPage(store, 5, 'Parts', 'steel tap, brass hinge');
    expect(await found(store, 'valve')).toEqual(['page/3', 'page/2', 'page/1']);
    expect(await found(store, 'brass hinge')).toEqual(['page/5', 'page/4']);
  });

  test('the index takes in only what changed, removals included', async () => {
    const store = await scratchStore(dialect);
    const many = Object.fromEntries(Array.from({ length: 2100 }, (_, i) => [`r${i}`, { name: `bolt n${i}` }]));
    await putRecords(store, { ...many, a: { name: 'anvil' }, b: { name: 'bellows' } });
    await putPage(store, 1, 'Anvils', '');
    await settled(store);
    expect((await found(store, 'anvil')).sort()).toEqual(['a', 'page/1']);
    expect(await found(store, 'n2099')).toEqual(['r2099']);

    await putRecords(store, { ...many, b: { name: 'chisel' } });
    await takePage(store, 1);
    let indexed = 0;
    await indexChanges(store, taskOf({ onProgress: (event) => 'done' in event && (indexed = event.done) }));
    expect(indexed).toBe(3);
    expect([await found(store, 'anvil'), await found(store, 'bellows'), await found(store, 'chisel')]).toEqual([
      [],
      [],
      ['b'],
    ]);
  });

  test('whatever is typed or stored is text', async () => {
    const store = await scratchStore(dialect);
    await putRecords(store, {
      a: { name: 'rock AND "roll" NEAR title:x', odd: `\0 \ud800 ½ ﷺ ${'é'.repeat(9000)}` },
      b: {},
    });
    await putPage(store, 1, '', Array.from({ length: 120_000 }, (_, i) => `w${i}`).join(' '));
    for (const query of ['"roll', 'rock AND', 'NEAR(rock*', "title:x' \\ &|!", '-rock', '½', 'ﷺ']) {
      expect(await found(store, query), query).toEqual(['a']);
    }
    expect(await found(store, 'w30000')).toEqual(['page/1']);
    const property = fc.asyncProperty(fc.string({ unit: 'binary' }), async (query) => {
      expect(await findMatches(store, query, 1)).toBeInstanceOf(Array);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('the command prints hits without escape sequences, and logs each search', async () => {
    const location = await scratchLocation(dialect);
    const store = await openStore(location, { create: true });
    try {
      await putRecords(store, { a: { code: 'A1', name: 'Brass \x1b[2J\x9b valve' } });
      const flags = location.store ? ['--store', location.store] : ['--out', location.out];
      const plain = await runCli('search', '-brass', 'valves', ...flags);
      expect(plain.stdout).toContain(`1.  Brass  [2J  valve\n    ${SHOP}a\n`);
      const json = await runCli('search', '-brass valves', '--json', ...flags);
      expect(parseLines(json.stdout)).toMatchObject([{ kind: 'record', id: 'a', score: 1, fields: { code: 'A1' } }]);
      expect(plain.stdout + json.stdout).not.toMatch(/[^\P{Cc}\n]/u);
      expect(await frequentSearches(store.db, '2000', 10)).toEqual(new Map([['-brass valves', 2]]));
    } finally {
      await store.close();
    }
  });
});

test('any stretch of Chinese text finds it', () => {
  const characters = fc.array(fc.constantFrom(...'北京大学图书馆南市长江桥的数据库'.split('')), { maxLength: 6 });
  const property = fc.property(characters, characters, characters, (before, query, after) => {
    const terms = termsOf([...before, ...query, ...after].join(''));
    expect(terms).toEqual(expect.arrayContaining(queryTerms(query.join(''))));
  });
  fc.assert(property, { seed: 1 });
});

test('a snippet is where most of the words meet', () => {
  const filler = 'Nothing of note happens here. '.repeat(20);
  const terms = queryTerms('brass valve');
  const snippet = snippetOf(`Brass. ${filler}We sell brass valves.\n${filler}`, terms);
  expect(highlighted(snippet, terms, (word) => `[${word}]`)).toMatch(
    /^…\w.{20,40} \[brass\] \[valves\]\. · Nothing.{60,120}\w…$/,
  );
  expect(snippetOf(`${'大学'.repeat(200)}北京${'大学'.repeat(200)}`, queryTerms('北京'))).toMatch(
    /^….{40}北京.{118}…$/,
  );
});
