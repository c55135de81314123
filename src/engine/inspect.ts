import type { z } from 'zod';
import { formOptionsOf, inspectOptions } from '../input/options.js';
import { checkCall, type RunControls } from './events.js';
import { inspectFile } from './inspect-file.js';
import { inspectUrl, type UrlFindings } from './inspect-url.js';
import { withWeb } from './web.js';

export type InspectOptions = z.input<typeof inspectOptions>;

/** Shows what deeptrawl sees at `url`, or in the saved page `file`, and what it would do. Nothing is kept. */
export async function inspect(given: InspectOptions & RunControls): Promise<UrlFindings> {
  const [{ url, file = '', ...options }, controls] = checkCall(inspectOptions, given);
  if (url === undefined) return inspectFile(file, options, true);
  return withWeb({ ...options, urls: [url] }, controls, (web) => inspectUrl(web, url, formOptionsOf(options)));
}
