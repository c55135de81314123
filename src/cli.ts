#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { main } from './cli/program.js';
import { V8_FLAGS } from './cli/v8-flags.js';

for (const flag of V8_FLAGS) setFlagsFromString(flag);

await main(process.argv);
