import { type PlacedTerm, tokensOf } from './terms.js';

const WIDTH = 160;
/** Characters shown before the first match. */
const LEAD = 40;

/** The stretch of `text` that holds the most of `terms`, on one line. */
export function snippetOf(whole: string, terms: readonly string[]): string {
  const text = whole.replace(/\s*\n\s*/g, ' · ');
  if (text.length <= WIDTH) return text;
  const tokens = tokensOf(text);
  const from = Math.min(densestStart(tokens.filter(({ term }) => terms.includes(term))) - LEAD, text.length - WIDTH);
  const shown = tokens.filter(({ start }) => start >= from && start < from + WIDTH + LEAD);
  const start = from > 0 ? (shown[0]?.start ?? from) : 0;
  const limit = start + WIDTH;
  const end = limit >= text.length ? text.length : (shown.findLast((token) => token.end <= limit)?.end ?? limit);
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}

function densestStart(hits: readonly PlacedTerm[]): number {
  let best = { start: 0, terms: 0 };
  for (const [index, { start }] of hits.entries()) {
    const near = hits.slice(index, index + WIDTH).filter(({ end }) => end <= start + WIDTH - LEAD);
    const terms = new Set(near.map(({ term }) => term)).size;
    if (terms > best.terms) best = { start, terms };
  }
  return best.start;
}

/** `text` with each occurrence of `terms` passed through `mark`. */
export function highlighted(text: string, terms: readonly string[], mark: (word: string) => string): string {
  let result = '';
  let done = 0;
  for (const { term, start, end } of tokensOf(text)) {
    if (end <= done || !terms.includes(term)) continue;
    result += text.slice(done, start) + mark(text.slice(Math.max(start, done), end));
    done = end;
  }
  return result + text.slice(done);
}
