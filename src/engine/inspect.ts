import type { z } from 'zod';
import { checkOptions, formOptionsOf, inspectOptions } from '../input/options.js';
import { type RunControls, takeControls } from './events.js';
import { inspectFile } from './inspect-file.js';
import { inspectUrl, type UrlFindings } from './inspect-url.js';
import { withWeb } from './web.js';

export type InspectOptions = z.input<typeof inspectOptions>;

/** Shows what deeptrawl sees at `url`, or in the saved page `file`, and what it would do. Nothing is kept. */
export async function inspect(given: InspectOptions & RunControls): Promise<UrlFindings> {
  const [controls, rest] = takeControls(given);
  const { url, file = '', ...options } = checkOptions(inspectOptions, rest);
  if (url === undefined) return inspectFile(file, options, true);
  return withWeb({ ...options, urls: [url] }, controls, (web) => inspectUrl(web, url, formOptionsOf(options)));
}
