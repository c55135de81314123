import type { Page } from '../page/page.js';
import { chooseRegion } from './html/choose.js';
import { learnList, selectRegion } from './html/learn-list.js';
import { learnIdentity } from './identity/learn-identity.js';
import { findTwins } from './identity/samples.js';
import { chooseArray, markupPaths } from './json/choose.js';
import { drawnLink } from './json/drawn.js';
import type { HtmlList, Layout } from './layout.js';
import { markupOf, rowReader } from './rows.js';
import { linesAround } from './status/lines.js';
import { idleNotices } from './status/status.js';
import { baseOf, type Sample, urlOf, type View } from './view.js';

export interface Evidence {
  answer: Sample;
  /** The same query asked again: adverts and volatile parts differ. */
  repeat?: View;
  /** Views that are not this answer: the untouched form page, other queries' answers. */
  others: readonly View[];
  /** For JSON, the page as the browser drew it. The records must be visible there. */
  drawn?: Page;
  /** The user's own selector for the records. */
  selector?: string;
}

/** How much of a row's telling content another must share to be the same record. Another query's rows are mostly not. */
const TWIN_LIKENESS = { repeat: 0.25, other: 0.55 };

/** How many records `view` seems to list. */
export function looksLikeResults(view: View, others: readonly View[], drawn?: Page): number {
  const list = findList({ answer: { view, query: {} }, others, drawn });
  return list ? rowReader(list)(view, {}).rows.length : 0;
}

/** Undefined if the answer has no records. */
export function learnLayout(evidence: Evidence): Layout | undefined {
  const list = findList(evidence);
  if (!list) return undefined;
  const {
    answer: { view, query },
    repeat,
    drawn,
  } = evidence;
  const read = rowReader(list);
  const { rows, markup } = read(view, query);
  if (rows.length === 0) return undefined;
  const others = evidence.others.map((other) => rowReader(structuredClone(list))(other, {}).rows);
  const twins = [
    ...findTwins(rows, repeat ? read(repeat, query).rows : [], TWIN_LIKENESS.repeat),
    ...(repeat ? [] : findTwins(rows, others.flat(), TWIN_LIKENESS.other)),
  ];
  const link = drawn && list.kind === 'json' ? drawnLink(rows, drawn) : undefined;
  const samples = { rows, query, url: urlOf(view), base: baseOf(view), others, twins };
  const idle = markup ? idleNotices(linesAround(markup.page.root, markup.items), query) : [];
  return { list, ...learnIdentity(samples, list, link), totals: [], idle };
}

function findList(evidence: Evidence): Layout['list'] | undefined {
  const {
    answer: { view },
    repeat,
    drawn,
  } = evidence;
  if (view.kind === 'html') return listInMarkup(evidence);
  const array = chooseArray(view, repeat, drawn);
  return (
    array ??
    markupPaths(view, drawn)
      .map((path) => listInMarkup(evidence, path))
      .find(Boolean)
  );
}

function listInMarkup(
  { answer: { view, query }, repeat, others, selector }: Evidence,
  within?: string[],
): HtmlList | undefined {
  const page = markupOf(view, within);
  if (!page) return undefined;
  const contrast = {
    query,
    others: others.flatMap((other) => (other.kind === view.kind && markupOf(other, within)) || []),
    repeat: repeat && markupOf(repeat, within),
  };
  const region = selector ? selectRegion(page, selector) : chooseRegion(page, contrast);
  return region && { ...learnList(page, region, query, selector), ...(within && { within }) };
}
