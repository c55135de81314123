// Preloaded into a worker, so that a test's sites can tell which process asks.
import { subscribe } from 'node:diagnostics_channel';

subscribe('undici:request:create', (/** @type {any} */ { request }) => request.addHeader('x-worker', `${process.pid}`));
