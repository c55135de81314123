import { createRequire } from 'node:module';

export const { version: VERSION } = createRequire(import.meta.url)('../package.json') as { version: string };

/** The package's folder. The command line is bundled, so no other module can tell it from its own place. */
export const PACKAGE_ROOT = new URL('../', import.meta.url);

export const DEFAULT_USER_AGENT = `deeptrawl/${VERSION}`;
