import type { Input } from '../forms/model.js';

export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };
export type Fields = Readonly<Record<string, Json>>;

export interface FoundRecord {
  /** The same for every query, page and harvest that returns this record. */
  readonly id: string;
  /** The record's own page, without parameters that differ from view to view. */
  readonly url: string | null;
  readonly fields: Fields;
}

/** What a result page says about the size of its answer. */
export interface Count {
  /** The total as shown. It may stop at the cap without saying so. */
  readonly total?: number;
  /** The page calls its total an estimate or a lower bound: "about 1,200", "1000+". */
  readonly approximate?: boolean;
  /** The page says that not all matches can be shown. */
  readonly cutNotice?: boolean;
  /** The limit that this notice names. */
  readonly cap?: number;
  /** The size of the whole collection, where it is shown too: "filtered from 3,000 entries". */
  readonly grandTotal?: number;
}

/** One page of a query's answer. A first page without records means that nothing matches. */
export interface ResultPage extends Count {
  readonly kind: 'page';
  /** From 1. */
  readonly number: number;
  readonly records: readonly FoundRecord[];
  /** Whether the page offers a next one. */
  readonly more: boolean;
  /** On a page without records, what it says that the untouched form does not. A refusal can hide here. */
  readonly notice?: string;
  /** Lets a later request go on with the next page. Absent where the site keeps its place in a session. */
  readonly cursor?: string;
  /** Of the reply that it was read from, where a later harvest can ask for the same page by a cursor. */
  readonly digest?: string;
  /**
   * Counts beside filters, on a first page: input name → option value → the records that this query would match with
   * that value. A site may leave out the options that match none, or all but the largest.
   */
  readonly counts?: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** Signs of further records that could not be followed, each as a phrase for the report. They rule out `complete`. */
  readonly unexplained?: readonly string[];
  /** The page is a preview, such as groups that each end in "See all 12". Narrower queries show the rest. */
  readonly preview?: boolean;
}

/** A query's end without a page. `refused`: the site would not take these values. `failed`: it kept going wrong. */
export interface NoAnswer {
  readonly kind: 'refused' | 'blocked' | 'failed';
  readonly reason: string;
  /** The user's session is over, so no other query would fare better. */
  readonly signedOut?: true;
}

export type Answer = ResultPage | NoAnswer;

/** What a dependent list offers once its parent is set. */
export interface OptionsAnswer {
  readonly kind: 'options';
  readonly options: Input['options'];
}
