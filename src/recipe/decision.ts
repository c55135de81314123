/** One thing that a learner could have chosen. */
export interface Candidate<Value> {
  readonly value: Value;
  readonly score: number;
  /** What spoke for or against it, in short phrases for a person. */
  readonly why: readonly string[];
}

/** A learner's choice, with all that it weighed, the best first. */
export interface Decision<Value> {
  readonly chosen?: Value;
  readonly candidates: readonly Candidate<Value>[];
}
