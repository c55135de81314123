import { z } from 'zod';
import { flag, runOptions, wholeNumber } from './options.js';

export const workerOptions = z.strictObject({
  store: runOptions.shape.store.unwrap(),
  browser: runOptions.shape.browser,
  /** Sites to work on at once. */
  sites: wholeNumber(1).max(256, 'must be 256 or less').default(4),
  /** How long the worker may be silent before its sites go to others. */
  leaseMs: z.number().min(1000, 'must be at least 1s').max(3_600_000, 'must be at most 1h').default(15_000),
  /** End when no site has work left. */
  once: flag,
  /** An order to end, instead of working. */
  cancel: wholeNumber(1).optional(),
});

export type WorkerSettings = z.output<typeof workerOptions>;
