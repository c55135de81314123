import type { Coverage } from '../discovery/plan.js';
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
  readonly onProgress?: (event: ProgressEvent) => void;
}
