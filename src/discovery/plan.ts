import type { Answer, FoundRecord, NoAnswer, OptionsAnswer } from '../extract/answer.js';
import type { Query } from '../forms/model.js';

export type Ask = SearchAsk | OptionsAsk;

/** What a dependent list offers once the lists above it have the values of `query`. */
export interface OptionsAsk {
  readonly kind: 'options';
  readonly query: Query;
  readonly input: string;
  /** It has been answered before, and the form is to be loaded anew. */
  readonly repeat?: 'again';
}

export interface SearchAsk {
  readonly kind: 'search';
  readonly query: Query;
  /** Above 1, it goes on with a query that was left earlier. */
  readonly fromPage: number;
  /**
   * The query has been answered before, and the site itself must answer it anew. A `control` is known to have
   * records, so an empty answer to it is a fault.
   */
  readonly repeat?: 'again' | 'control';
  /** Only that page is wanted. It is refused where the pages before it would have to be requested too. */
  readonly skips?: boolean;
  /** Wait first, for as long as after this many failures in a row. */
  readonly pause?: number;
}

/**
 * Decides what to ask a form. It is deterministic: the same calls in the same order give the same asks, which is
 * how a harvest is rebuilt after a crash. Several asks may be open at once.
 */
export interface Asker {
  /** Undefined, and no change of state, while there is nothing to ask. With no ask open, that is the end. */
  next(): Ask | undefined;
  /** Takes each page of an ask that `next` returned. True asks for the next page; false closes the ask. */
  observe(ask: Ask, answer: Answer | OptionsAnswer): boolean;
}

export interface Planner extends Asker {
  /** The verdict so far. Cheap enough for a progress display. */
  coverage(): Coverage;
  summary(): PlanSummary;
  /** After the harvest: a search for a record that it did not meet, where the form allows one that is narrow enough. */
  lookup(record: Pick<FoundRecord, 'id' | 'fields'>): Lookup | undefined;
}

export interface Lookup extends Asker {
  /** It must return the record if that still exists. */
  readonly query: Query;
  outcome(): 'found' | 'absent' | 'unclear';
}

export interface PlanSettings {
  /** Inputs that the user fixed. No query leaves them, though a pinned range is split within its bounds. */
  readonly pinned: Query;
  /** Input name → values from the user's seed table. Each is asked before the plan ends. */
  readonly seeds: Readonly<Record<string, readonly string[]>>;
  /** General words in the page's language, for when neither the seeds nor the page's words find anything. */
  readonly fallbackWords: readonly string[];
  /** The estimated share of records at which keyword mining stops. 1 asks every mined word. */
  readonly coverage: number;
  /** Requests, other than pages, that it takes to start a query: 1 where a POST is answered by a redirect. */
  readonly queryOverhead: number;
  /** Bounds open date ranges. ISO 8601; the day that the harvest began. */
  readonly today: string;
  /** Test every input before reading, as `inspect` does. A harvest tests only those that it needs. */
  readonly survey?: boolean;
}

/** When each record of earlier harvests was first seen, in milliseconds since 1970, by `keyOf` its id. */
export type StoredRecords = ReadonlyMap<number, number>;

/** The numbers count records behind the form, and are null where nothing is known. */
export interface Coverage {
  readonly verdict: 'complete' | 'estimated' | 'unknown';
  /** `total` or `exhausted` for a complete harvest; otherwise what the estimate rests on. */
  readonly basis: 'total' | 'exhausted' | 'overlap' | 'none';
  readonly estimate: number | null;
  readonly low: number | null;
  readonly high: number | null;
}

export type Role = 'selects' | 'keywords' | 'prefix' | 'from' | 'to' | 'sorts' | 'page-size' | 'nothing' | 'untested';

export interface InputFinding {
  readonly name: string;
  readonly label: string;
  readonly role: Role;
  /** Why, in a short phrase for a person. */
  readonly evidence: string;
  /** How many values a list offers. */
  readonly values?: number;
}

/** A template is the inputs that its queries bind, in the order in which they were added. */
export interface TemplateFinding {
  readonly inputs: readonly string[];
  readonly informative: boolean;
  readonly queries: number;
  readonly pages: number;
  readonly newRecords: number;
}

export interface KeywordFinding {
  readonly word: string;
  readonly pages: number;
  readonly newRecords: number;
}

/** What lowers the verdict: a slice that could not be read to its end, or a doubt that stayed `unchecked`. */
export interface Gap {
  readonly query: Query;
  readonly outcome: 'cut' | 'unchecked' | NoAnswer['kind'];
  readonly reason: string;
  /** Records that it is known to hide. */
  readonly hidden: number | null;
}

export interface PlanSummary {
  readonly coverage: Coverage;
  /** `coverage`: keyword mining stopped at its goal with words still unasked. */
  readonly ended?: 'finished' | 'coverage';
  /** Only new records were looked for. */
  readonly onlyNew?: true;
  readonly pageSize: number | null;
  readonly cap: number | null;
  readonly inputs: readonly InputFinding[];
  readonly templates: readonly TemplateFinding[];
  /** Those that brought new records, best first. */
  readonly keywords: readonly KeywordFinding[];
  /** What `complete` rests on, or what a harvest of only new records checked. Absent from reports of version 0.1. */
  readonly evidence?: readonly string[];
  readonly gaps: readonly Gap[];
  /** Whether the roles and the cap are known, so that what remains is only reading. `inspect` stops here. */
  readonly surveyed: boolean;
  /** Result pages that the whole harvest is expected to take. */
  readonly expectedPages: number | null;
}
