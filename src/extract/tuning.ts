/** The tuned constants of the learners in this folder. Limits on time and memory stand where they apply. */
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
  /** Below this, the best region is a menu or a few teasers. */
  leastScore: 6.5,
  /** The regions that are judged on evidence as well as looks. */
  finalists: 10,
  /** How much may be on every other page too: of an item's text, of the chosen region's items, of a further finalist's. */
  standing: { item: 0.9, region: 0.9, finalist: 0.5 },
  /** Records with optional parts are only loosely alike. The rows of one record may be closely so. */
  alike: { loosely: 0.55, twins: 0.8, closely: 0.9 },
  /** The most sibling elements in one record. */
  widestSpan: 12,
  /** The share of a grid's rounds in which a position must hold the same kind of value. */
  steadyCycle: 0.9,
  /** An answer's only record: its fewest labels, its most characters, and the most runs of text in a mere message. */
  lone: { labels: 3, length: 1500, messageRuns: 5 },
  /** Beyond this many characters, the text around an element is a sentence and the element one of its words. */
  sentence: 40,
  /** The share of positions that may be missing from a list, where its paths name the records anyway. */
  positionGaps: 0.6,
  /** The candidates that a person is shown. */
  shownLists: 5,
  /**
   * When a part is volatile. A snippet is often the same for two queries, so well under half must do. A stock count
   * that moves now and then stays below this within one harvest.
   */
  drift: { comparisons: 12, share: 0.3 },
};

/** What makes a region a page's records. Sizes are logarithms; the rest are shares of the items. */
export const LOOKS = {
  /** Distinct items. */
  count: 1.6,
  /** Text in an item that the others lack. */
  ownText: 1.2,
  /** Separate runs of text in an item. */
  parts: 0.8,
  ownLink: 1.5,
  heading: 0.7,
  /** Holds words that are marked as the query's. */
  highlighted: 1.5,
  image: 0.3,
  /** Rows under column headings. */
  tabular: 1.5,
  alike: 1.5,
  /** Called a result, a product or the like, or inside something that is. */
  named: 1.5,
  /** Nothing but links, as in a menu. */
  onlyLinks: -2,
  /** A short label with a tick box or a count. */
  facet: -2,
  inLandmark: -3,
  inSideBar: -2,
  namedAround: -1.5,
  /** Under a heading such as "You may also like". */
  offered: -2.5,
  /** Many links or several headings in an item, which is then rather a part of the page. */
  section: -2.5,
  /** Two things are alike by chance more often than five. */
  few: -3,
  /** One unlinked value, such as a cell. */
  bare: -2.5,
  /** Items with a label each, all different: the fields of one record. */
  labelled: -8,
  /** The items take turns in what they hold, and so are the parts of records. */
  cyclic: -3,
  /** Inline elements within sentences. */
  inProse: -4,
  /** The item is a row or a section that holds several records. */
  holdsList: -3,
  /** Among an item's siblings is one that links to another record. */
  swallows: -4,
  /** A text box in one item alone: the search form is among them. */
  holdsForm: -5,
  /** The item is a part of a larger one that repeats as often. */
  partOfItem: -2,
};

/** What other views and the page's own words add to a region's looks. */
export const EVIDENCE = {
  /** Its items are on every other page too. */
  standing: -3,
  /** Its items are gone when the query is repeated. */
  passing: -6,
  /** A total stands beside it. */
  counted: 1.5,
  /** The total is its number of items. */
  exact: 1.5,
  /** A range beside it, such as "21–40 of 300", spans its number of items. */
  spanned: 2,
  /** The page says that it has one record, so these are that record's parts. */
  single: -8,
  /** It fills most of the element that also holds the pager. */
  paged: 2,
  /** Its items have the query's words. */
  echoing: 2,
};

/** What makes an array a JSON reply's records. */
export const ARRAYS = { rows: 1, text: 1, fields: 1, beside: -4, moving: -4 };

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
