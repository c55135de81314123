import { expect, test } from 'vitest';
import { cancelOrder, queueOrder, runWorker } from '../../../src/index.js';
import { readLines } from '../../folders.js';
import { serveWarehouse } from '../../sites/warehouse.js';
import { onPostgres, scratchFleet } from './harness.js';

onPostgres('the library', () => {
  test('queues an order, cancels another, works on the first and collects it', async () => {
    const { out, store } = await scratchFleet();
    const [wanted, unwanted] = [await serveWarehouse(25), await serveWarehouse(25)];
    const order = await queueOrder({ command: 'harvest', urls: [wanted.url], store, out, delayMs: 0 });
    const { id } = await queueOrder({ command: 'crawl', urls: [unwanted.url], store, out, delayMs: 0 });
    await cancelOrder({ store, id });

    const messages: string[] = [];
    await runWorker({ store, once: true, onProgress: ({ message }) => messages.push(message) });
    expect(messages[0]).toContain('takes up to 4 sites at once');
    expect((await order.wait()).report).toMatchObject({ records: 25, coverage: { verdict: 'complete' } });
    expect([order.sites, readLines(out, 'records.jsonl').length, unwanted.requests]).toEqual([1, 25, []]);
  });
});

test('an order without a store that workers can reach is refused', async () => {
  await expect(queueOrder({ command: 'harvest', urls: ['http://127.0.0.1/'] })).rejects.toThrow('needs a store');
});
