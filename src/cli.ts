#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { main } from './cli/program.js';

// V8 takes parsed pages for long-lived and lets dead ones pile up in its old space, which doubles a harvest's memory.
setFlagsFromString('--no-allocation-site-pretenuring');

await main(process.argv);
