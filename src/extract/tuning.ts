/** The tuned constants of the learners in this folder. The weights that rank lists are in html/rank.ts and html/choose.ts. */
export const TUNING = {
  /** Fewer records are too often alike by chance. */
  fewest: 3,
  /** Shares of a sample. */
  most: 0.7,
  nearlyAll: 0.85,
  /** Recent records may show an age where older ones show a date. */
  aged: 0.2,
  /** In characters. */
  longText: 30,
  longestTitle: 120,
  /** The share of a table's headings that must be known for it to list the same kind of record. */
  sameColumns: 0.75,
  /** How much of a row's telling content another must share to be the same record. Another query's rows mostly are not. */
  sameRecord: { inRepeat: 0.25, inOther: 0.55 },
  /** The candidates that a person is shown. */
  shownLists: 5,
  /**
   * When a part is volatile. A snippet is often the same for two queries, so well under half must do. A stock count
   * that moves now and then stays below this within one harvest.
   */
  drift: { comparisons: 12, share: 0.3 },
};

/** The features that weigh most, as "+4.8 count". */
export const reasons = <Name extends string>(features: Record<Name, number>, weights: Record<Name, number>): string[] =>
  (Object.keys(weights) as Name[])
    .map((name) => ({ name, weight: features[name] * weights[name] }))
    .filter(({ weight }) => Math.abs(weight) >= 1)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .map(
      ({ name, weight }) =>
        `${weight > 0 ? '+' : ''}${weight.toFixed(1)} ${name.replace(/[A-Z]/g, ' $&').toLowerCase()}`,
    );
