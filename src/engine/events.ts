import type { z } from 'zod';
import type { Coverage } from '../discovery/plan.js';
import type { Json } from '../extract/answer.js';
import type { Query } from '../forms/model.js';
import { checkOptions } from '../input/options.js';
import type { BrowserPage } from '../web/browser/tab.js';
import type { TrafficHooks } from '../web/hooks.js';

/** What a run tells its caller as it goes. Text in these events may come from a site. */
export type ProgressEvent =
  /** Something that a person should know, and that does not stop the run. */
  | { readonly type: 'notice'; readonly message: string }
  /** A page of results was saved. The figures are those of one source's harvest so far. */
  | {
      readonly type: 'harvest';
      readonly source: string;
      readonly records: number;
      readonly requests: number;
      /** The labels of the inputs that the query bound, or the step that follows the queries. */
      readonly doing: string;
      readonly coverage: Coverage;
    }
  /** A linked page was visited. */
  | { readonly type: 'crawl'; readonly pages: number; readonly waiting: number; readonly requests: number };

/** What a caller gives a run besides its options. */
export interface RunControls extends TrafficHooks {
  /** Stops the run cleanly. The same call goes on from there. */
  readonly signal?: AbortSignal;
  /** A few lines of Playwright, run whenever the form's page has been loaded and before the form is looked for. */
  readonly prepare?: (page: BrowserPage) => unknown;
  /**
   * Is shown each record of a result page before it is stored. It may change the record, or return another. Null drops
   * it. The id stays, and the verdict still counts the site's records.
   */
  readonly onRecord?: (record: ListedRecord) => RecordEdit | Promise<RecordEdit>;
  readonly onProgress?: (event: ProgressEvent) => void;
}

export interface ListedRecord {
  readonly id: string;
  readonly source: string;
  readonly query: Query;
  url: string | null;
  fields: Record<string, Json>;
}

// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- A hook that only looks returns nothing.
type RecordEdit = Partial<Pick<ListedRecord, 'url' | 'fields'>> | null | void;

/** Splits what a caller gave into its options, checked against `schema`, and its controls. */
export function checkCall<Settings>(schema: z.ZodType<Settings>, given: RunControls): [Settings, RunControls] {
  const { signal, onProgress, onRequest, onResponse, onRecord, prepare, ...options } = given;
  return [checkOptions(schema, options), { signal, onProgress, onRequest, onResponse, onRecord, prepare }];
}
