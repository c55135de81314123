import type { Page } from '../page/page.js';
import { chooseRegion } from './html/choose.js';
import { learnList, selectRegion } from './html/learn-list.js';
import { chooseArray, drawnLink } from './json/choose.js';
import type { Layout } from './layout.js';
import { learnIdentity } from './learn-identity.js';
import { markupOf, rowReader } from './rows.js';
import { baseOf, type Sample, type View } from './view.js';

export interface Evidence {
  answer: Sample;
  /** The same query asked again: adverts and volatile parts differ. */
  repeat?: View;
  /** Views that are not this answer: the untouched form page, other queries' answers. */
  others: readonly View[];
  /** For JSON, the page as the browser drew it. */
  drawn?: Page;
  /** The user's own selector for the records. */
  selector?: string;
}

function findList({ answer: { view, query }, repeat, others, drawn, selector }: Evidence): Layout['list'] | undefined {
  if (view.kind === 'json') return chooseArray(view.value, view.url, drawn);
  const region = selector
    ? selectRegion(view.page, selector)
    : chooseRegion(
        view.page,
        others.flatMap((other) => markupOf(other) ?? []),
        repeat && markupOf(repeat),
      );
  return region && learnList(view.page, region, query, selector);
}

/** How many records `view` seems to list. */
export function looksLikeResults(view: View, others: readonly View[], drawn?: Page): number {
  const list = findList({ answer: { view, query: {} }, others, drawn });
  return list ? rowReader(list)(view, {}).rows.length : 0;
}

/** Undefined if the answer has no records. */
export function learnLayout(evidence: Evidence): Layout | undefined {
  const list = findList(evidence);
  if (!list) return undefined;
  const { answer, repeat, others, drawn } = evidence;
  const read = rowReader(list);
  const { rows } = read(answer.view, answer.query);
  if (rows.length === 0) return undefined;
  const seen = {
    answer: rows,
    repeat: repeat ? read(repeat, answer.query).rows : [],
    others: others.map((other) => read(other, {}).rows),
    base: baseOf(answer.view),
  };
  return {
    list,
    ...learnIdentity(seen, drawn && list.kind === 'json' ? drawnLink(rows, drawn) : undefined),
    totals: [],
  };
}
