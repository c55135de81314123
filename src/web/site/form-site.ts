import type { Query, SearchForm } from '../../forms/model.js';
import type { Answer, NoAnswer, OptionsAnswer } from '../../extract/answer.js';

/** Where to take up a query that was left or interrupted. */
export interface Bookmark {
  readonly page: number;
  /** From the page before. Without one, the earlier pages are requested again and passed over. */
  readonly cursor?: string;
}

/** A search form that can be asked. How it is asked, in a browser or over HTTP, stays behind this. */
export interface FormSite {
  readonly form: SearchForm;
  /** Requests, other than pages, that it takes to start a query. */
  readonly queryOverhead: number;
  /** How many searches may run at once just now. */
  readonly capacity: number;
  /** Each page is requested when it is pulled. Faults are retried inside; only `RunStopped` is thrown. */
  search(query: Query, from?: Bookmark): AsyncIterable<Answer>;
  options(input: string, query: Query): Promise<OptionsAnswer | NoAnswer>;
  close(): Promise<void>;
}
