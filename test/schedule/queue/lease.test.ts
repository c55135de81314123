import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Lease, LeaseLost } from '../../../src/schedule/queue/lease.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a lease outlives a failed renewal, and ends when the lock is gone', async () => {
  const extend = vi.fn().mockRejectedValueOnce(new Error('reset')).mockResolvedValue(true);
  const lease = new Lease('token', 1000, extend);
  await vi.advanceTimersByTimeAsync(5000);
  expect(lease.signal.aborted).toBe(false);
  extend.mockResolvedValue(false);
  await vi.advanceTimersByTimeAsync(200);
  expect([lease.signal.reason, vi.getTimerCount()]).toEqual([expect.any(LeaseLost), 0]);
});

test('a worker that is cut off from the database gives up when its term ends', async () => {
  const lease = new Lease('token', 1000, () => new Promise(() => undefined));
  await vi.advanceTimersByTimeAsync(900);
  expect(lease.signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(200);
  expect(lease.signal.aborted).toBe(true);
});
