import type { Input, Query } from '../forms/model.js';

/** A part of the form that lists and ranges cannot open, so that words must. */
export interface Scope {
  /** Bound in every query of this scope. */
  readonly query: Query;
  /** How many records it holds, if the site has said so exactly. */
  readonly total?: number;
}

/** What template discovery hands over to the keyword planner. */
export interface KeywordJob {
  readonly box: Input;
  /** They do not overlap. A form that is only a keyword box has one, with an empty query. */
  readonly scopes: readonly Scope[];
  /** Lists known to select records, with only their selecting options. One not bound by a scope can split a cut answer. */
  readonly lists: readonly Input[];
  /** The most records that one query returns, if it is known yet. */
  readonly cap?: number;
  readonly seeds: readonly string[];
  /** The form page's own text. */
  readonly text: string;
  readonly fallbackWords: readonly string[];
  readonly coverage: number;
  readonly queryOverhead: number;
}
