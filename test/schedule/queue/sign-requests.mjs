// Loaded into a worker, so that a test's site can tell which process asks over HTTP.
import { subscribe } from 'node:diagnostics_channel';

subscribe('undici:request:create', ({ request }) => request.addHeader('x-worker', String(process.pid)));
