/** One item of work: a link, a query with its pages, or a record's own page. */
export interface WorkItem {
  run(): Promise<void>;
}

/** A supply of work on the frontier: one form's queries, or a crawl's links. */
export interface Lane {
  /** Undefined while there is nothing to start. The frontier asks again whenever a task ends. */
  next(): Promise<WorkItem | undefined>;
}
