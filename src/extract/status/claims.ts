import { pattern, words } from '../../text/lexicon.js';
import { EDGE } from './lines.js';

/** Why a number may be the total, and how far that is trusted. A bare number counts only once its behaviour has shown it. */
export const REASONS = {
  fittingRange: { strength: 4, why: 'follows a range that fits the page' },
  found: { strength: 3, why: 'worded as what was found' },
  partOf: { strength: 3, why: 'the page is a part of it' },
  counted: { strength: 2, why: 'counts records' },
  otherRange: { strength: 2, why: 'follows a range' },
  inAll: { strength: 1, why: 'worded as a total' },
  bare: { strength: 0, why: 'unknown words, not yet proven' },
};

/** A number that may be the size of the answer. */
export interface Claim {
  readonly total: number;
  readonly approximate: boolean;
  readonly reason: keyof typeof REASONS;
  /** The words beside it, or its JSON key: the same on every page. */
  readonly wording: string;
}

const WORDS = '(?:[^\\d\\s¦.,;:|()]+ )';
const TO = pattern`[-–—~～〜]|${words.through}`;
const OF = pattern`/|${words.outOf}`;
const ABOUT = pattern`[~≈>]|${words.about}`;
const OR_MORE = pattern`\+|${words.orMore}`;
const ELSEWHERE = pattern`${words.elsewhere}|/ ?${words.page}`;

/** A whole number that is not part of a price, a date, a time or a code. */
const NUMBER = /(?<![\d$€£¥#a-z]|\d[.,:])\d{1,10}(?![\d%a-z]|[.,:]\d| ?[€₽])/g;
const RANGE = pattern`(\d+) ?[条條件]? ?${TO} ?第? ?(\d+)`;

/** Tests on the text before a number. */
const before = {
  rangeOf: pattern`\d+ ?${TO} ?\d+\)? ?${WORDS}{0,2}\(?${OF} ?${WORDS}{0,3}[~>]?$`,
  partOf: pattern`(\d+) ${WORDS}{0,2}${OF} ${WORDS}{0,3}[~>]?$`,
  rangeStart: pattern`\d ?[条條件]? ?${TO} ?第? ?$`,
  page: pattern`${words.page}[.:]? ?(?:\d+ ?${OF} ?)?$`,
  found: pattern`${words.found} ?${WORDS}{0,2}(?:${words.records}|${ABOUT})? ?[:：]? ?~?$`,
  named: pattern`${words.records} ?(?:[:：(] ?)~?$`,
  inAll: pattern`${words.inAll} ?(?:${OF}|${words.records})? ?[:：]? ?${ABOUT}? ?$`,
  showing: pattern`${words.showing}[:：]? ?$`,
  about: pattern`${ABOUT}\.? ?$`,
  atMost: pattern`${words.atMost}[.:]? ?$`,
  filteredFrom: pattern`${words.filteredFrom} ?$`,
};

/** Tests on the text after it. */
const after = {
  rangeEnd: pattern`^ ?[条條件]? ?${TO} ?第? ?\d`,
  partOf: pattern`^ ${WORDS}{0,1}${OF} \d`,
  page: pattern`^ ?${words.page}`,
  things: pattern`^${OR_MORE}? ?${WORDS}{0,2}${words.records}`,
  found: pattern`^${OR_MORE}? ?${WORDS}{0,3}${words.found}`,
  elsewhere: pattern`^ ?${WORDS}{0,2}${ELSEWHERE}|^ ?${words.records}${ELSEWHERE}`,
  orMore: pattern`^ ?${OR_MORE}`,
  first: pattern`^ ${words.firstOnes}`,
  grand: pattern`^ ${words.inAll}${EDGE}?\)`,
};
const REACH = 60;

export interface Claims {
  readonly totals: Claim[];
  cap?: number;
  tooMany?: boolean;
  grandTotal?: number;
}

/** What one line, in lower case, says about the size of an answer whose page lists `shown` records. */
export function claimsIn(line: string, shown: number): Claims {
  const claims: Claims = { totals: [] };
  if (words.tooMany.test(line)) claims.tooMany = true;
  const numbers = [...line.matchAll(NUMBER)];
  const range = RANGE.exec(line);
  const fits = range ? Number(range[2]) - Number(range[1]) + 1 === shown : spansPage(line, numbers, shown);
  for (const { 0: digits, index } of fits && !range ? numbers.slice(2) : numbers) {
    const total = Number(digits);
    const left = line.slice(Math.max(0, index - REACH), index);
    const right = line.slice(index + digits.length, index + digits.length + REACH);
    if (before.rangeStart.test(left) || after.rangeEnd.test(right)) continue;
    if (before.page.test(left) || after.page.test(right) || after.elsewhere.test(right)) continue;
    if (before.filteredFrom.test(left) || after.grand.test(right)) claims.grandTotal = total;
    else if (before.atMost.test(left) || after.first.test(right)) {
      // "The first 20 of 345" may be only this page, and its total shows any cut.
      const thisPage = total === shown && after.partOf.test(right);
      if (!thisPage && total >= shown && (after.things.test(right) || words.shown.test(line))) claims.cap = total;
    } else {
      const reason = reasonFor(left, right, shown, fits, numbers.length);
      const approximate = before.about.test(left) || after.orMore.test(right);
      claims.totals.push({ total, approximate, reason, wording: wordingOf(left, right) });
    }
  }
  return claims;
}

/** In any language: the first and the last record of this page, and then a greater number. */
function spansPage(line: string, numbers: readonly RegExpExecArray[], shown: number): boolean {
  const [from = 0, to = 0, total = 0] = numbers.map(([digits]) => Number(digits));
  return numbers.length === 3 && to - from + 1 === shown && total > to && !words.page.test(line);
}

function reasonFor(left: string, right: string, shown: number, rangeFits: boolean, numbers: number): Claim['reason'] {
  if (before.rangeOf.test(left)) return rangeFits ? 'fittingRange' : 'otherRange';
  if (after.partOf.test(right) || before.showing.test(left)) return 'bare';
  const part = before.partOf.exec(left)?.[1];
  const counted = after.things.test(right) || before.named.test(left);
  if (part !== undefined)
    return Number(part) >= shown && (counted || (shown > 1 && Number(part) === shown)) ? 'partOf' : 'bare';
  // In any language, the third number beside a range that fits the page is the total.
  if (rangeFits && numbers === 3 && shown > 1) return 'fittingRange';
  if (before.found.test(left) || after.found.test(right)) return 'found';
  if (before.inAll.test(left)) return counted ? 'found' : 'inAll';
  return counted ? 'counted' : 'bare';
}

export function wordingOf(left: string, right: string): string {
  // Only how the words begin, so that singular and plural are one wording.
  const next = /^\+? ?(\p{L}{1,4})/u.exec(right)?.[1];
  return next ? `# ${next}` : `${/(\p{L}{1,4})\p{L}{0,20}\W{0,3}$/u.exec(left)?.[1] ?? ''} #`;
}
