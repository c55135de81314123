import { RequestFailed } from '../../errors.js';
import type { Option, Query, Submission } from '../../forms/model.js';
import type { PageReading, View } from '../../extract/reader.js';

/** One page of an answer as a driver got it. It can go on only until its driver is given other work. */
export interface Step extends PageReading {
  readonly view: View;
  readonly status: number;
  /** Whether the search form is on the page, as a sign that the session is alive. */
  readonly hasForm: boolean;
  /** `perhaps`: nothing announces a next page, and only trying (a scroll, a higher offset) can tell. */
  readonly more: 'yes' | 'no' | 'perhaps';
  /** The page was changed in place, so it may still show the records of earlier steps. */
  readonly inPlace?: boolean;
  readonly cursor?: string;
  /** The API call that the page made for it. */
  readonly request?: Submission;
  next(): Promise<Step | undefined>;
}

/** One session with a site. The browser, form replay and API replay each implement it. */
export interface Driver {
  submit(query: Query): Promise<Step>;
  /** Page `number` of `query`, from the cursor of the page before. */
  resume?(query: Query, cursor: string, number: number): Promise<Step | undefined>;
  options(input: string, query: Query): Promise<readonly Option[] | undefined>;
  /** Ends the session. The next call begins a new one. */
  close(): Promise<void>;
}

/** Replay met something that only the page's scripts can do. `always`: every query would meet it. */
export class NeedsBrowser extends Error {
  override readonly name = 'NeedsBrowser';
  constructor(readonly always = false) {
    super('Only the browser can send this request.');
  }
}

/** The reply is neither records nor a known way of saying that there are none. */
export class SessionLost extends RequestFailed {}

/** The page's own checks kept the query from being sent. */
export class NotSent extends Error {
  override readonly name = 'NotSent';
}

export const idsOf = ({ records }: PageReading): string => records.map(({ id }) => id).join(' ');
