// `npm start [-- COMMAND…]`: sets up, then runs a command, the demo by default.
import { parseArgs } from 'node:util';
import { setUp } from './steps.mjs';

// npm runs scripts in the project's folder, but the user's paths start from their own.
process.chdir(process.env.INIT_CWD ?? '.');

const { values } = parseArgs({ options: { browser: { type: 'string' } }, strict: false });
await setUp(typeof values.browser === 'string' ? values.browser : undefined);

if (process.argv.length === 2) process.argv.push('demo');
await import('../dist/cli.js');
