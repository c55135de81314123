#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { main } from './cli/program.js';

// V8 takes parsed pages for long-lived and lets dead ones pile up in its old space, which doubles a harvest's memory.
setFlagsFromString('--no-allocation-site-pretenuring');
// With memory to spare it would also let the heap grow to four times what is in use before it collects.
setFlagsFromString('--heap-growing-percent=50');

await main(process.argv);
