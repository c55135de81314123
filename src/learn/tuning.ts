/** The limits of learning a site. */
export const TUNING = {
  /** Opening queries in all, and those that may fail. */
  trials: { most: 60, failures: 5 },
  /** A pattern shows best in several records. A site that lists fewer for so many more queries is learned from those. */
  example: { records: 3, patience: 8 },
  /** Queries that a known layout may fail to read before it is taken to be out of date. */
  knownLayoutTrials: 5,
  /** Answers with a list that the user's selector may fail to match before it is taken to be wrong. */
  selectorMisses: 3,
  /** A page is a listing with so many records, or with fewer and a pager. */
  listing: { records: 5, paged: 2 },
  /**
   * For answers that are no lists: the openings after which a harvest tries its seeds as questions, the different answers
   * that are compared, and the alike ones or misses after which no more are waited for. So many labelled values make
   * an answer no list, and more lines than `messageLines` make it no message. An answer of a new kind must come
   * `repeats` times more, or `doubtedRepeats` if it holds some of "not found". `kinds` of them are told apart.
   */
  answers: {
    openings: 10,
    examples: 3,
    patience: 12,
    facts: 3,
    messageLines: 3,
    repeats: 2,
    doubtedRepeats: 5,
    kinds: 12,
  },
  /** Forms that may lead to the search form. */
  steps: 4,
  /** Pager candidates that are tried on one page. */
  pagers: 5,
  /** Filters outside the form that are tried. */
  looseFilters: 8,
  /** Page sizes to ask for: in turn while they work, or the smaller one if the first is refused. */
  pageSize: { steps: [100, 500], fallback: 50, slowMs: 5000 },
  /** Enough examples to cover a long list whose values the page turns into codes. */
  examplesKept: 500,
  /** How far, in degrees, the point of a search may lie from the records that it finds. */
  nearDegrees: 5,
} as const;
