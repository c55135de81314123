// Crawlee at its fastest for a short job: nothing on disk, no ramp-up, no throttling, no session pool.
import { Configuration } from '@crawlee/basic';

const concurrency = Number(process.argv[2]);
export const queries = process.argv.slice(3);

export const options = { minConcurrency: concurrency, maxConcurrency: concurrency, useSessionPool: false };

export const configuration = new Configuration({ persistStorage: false });
