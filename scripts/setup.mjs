// Before `npm test`: installs the packages, builds and finds a browser, each only if it is needed.
import { setUp } from './steps.mjs';

await setUp();
