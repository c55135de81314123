import type { Query } from '../../forms/model.js';
import type { Count } from '../answer.js';
import { type Claims, claimsIn } from './claims.js';
import type { JsonStatus } from './json-status.js';
import type { Line } from './lines.js';
import { type Message, messageIn, offersSuggestions, saysNothing, saysTrouble, type WordedLine } from './message.js';
import { type Extent, type PlacedClaim, Totals } from './totals.js';

export interface PageStatus extends Message {
  readonly count: Count;
  /** Every number that may be the total. */
  readonly claims: readonly PlacedClaim[];
}

export interface Surroundings {
  readonly lines: readonly Line[];
  readonly json?: JsonStatus;
  /** How many records the page lists. */
  readonly shown: number;
  /** Absent where the page is only looked at, and nothing is to be learned from it. */
  readonly extent?: Extent;
  /** They are those that the untouched form page lists, so what that page says holds here too. */
  readonly asBlank?: boolean;
  /** They only resemble the records that were learned. */
  readonly foreign?: boolean;
}

/** In lines from the records. */
export const NEAR = 8;
const FAR = 60;
const REMEMBERED_LINES = 2000;
const QUOTED = /["“„«‘「][^"“”„«»‘’「」]{0,80}["”“»’」]/g;
const HAS_DIGIT = /\d/;

export const isJustAbove = ({ offset }: Line): boolean => offset < 0 && offset >= -NEAR;

/** Reads what a site says about each answer: its size, or why it has no records. */
export class StatusReader {
  private readonly standing: ReadonlySet<string>;
  private readonly claims = new Map<string, Claims>();
  readonly totals: Totals;

  /** `standing`: lines that are no news, such as those of the untouched form page. */
  constructor(standing: readonly string[], provenTotals: string[]) {
    this.standing = new Set(standing);
    this.totals = new Totals(provenTotals);
  }

  /** With records on the page, `says` is set only if they are suggestions. */
  read(around: Surroundings, query: Query, pageNumber: number): PageStatus {
    const { count, claims } = this.count(around, query);
    return { claims, ...this.judge(around, count, query, pageNumber) };
  }

  private judge(around: Surroundings, count: Count, query: Query, pageNumber: number): Omit<PageStatus, 'claims'> {
    const { lines, json, shown } = around;
    if (shown > 0) {
      // A style sheet may hide such words on every page, so a total or a later page overrules them.
      if (pageNumber > 1 || count.total !== undefined) return { count };
      const above = this.news(lines.filter(around.foreign ? ({ offset }) => offset < 0 : isJustAbove), query);
      const areOffers = around.foreign ? above.some(saysNothing) : offersSuggestions(above);
      return areOffers ? { count: {}, ...messageIn(above), says: 'nothing-found' } : { count };
    }
    const news = this.news(lines, query);
    const message = messageIn(news);
    const isEmpty = !json?.failed && (count.total === 0 || (json?.listed && !count.total)) && !news.some(saysTrouble);
    const says = message.says ?? (count.cutNotice ? 'refused' : isEmpty ? 'nothing-found' : undefined);
    // Beside "nothing found", any other number counts suggestions or the whole collection.
    if (says === 'nothing-found') return { ...message, says, count: count.total === 0 ? count : {} };
    return { ...message, ...(says && { says }), count: count.total === 0 ? {} : count };
  }

  /** The lines that the untouched form page lacks. */
  private news(lines: readonly Line[], query: Query): WordedLine[] {
    return lines.flatMap((line) => (this.standing.has(line.text) ? [] : { ...line, words: ownWords(line, query) }));
  }

  /** Most lines come again on every page, and reading one takes many patterns. */
  private claimsIn(line: string, shown: number): Claims {
    const key = `${shown} ${line}`;
    if (this.claims.size > REMEMBERED_LINES) this.claims.clear();
    const claims = this.claims.get(key) ?? claimsIn(line, shown);
    this.claims.set(key, claims);
    return claims;
  }

  private count({ lines, json, shown, asBlank, extent }: Surroundings, query: Query): PageStatus {
    const claims: PlacedClaim[] = json?.totals.map((claim) => ({ ...claim, near: true, standing: false })) ?? [];
    let [cap, grandTotal] = [json?.cap, json?.grandTotal];
    let announced = json?.tooMany ?? false;
    for (const line of lines) {
      const distance = Math.abs(line.offset);
      if (distance > FAR) continue;
      const near = distance <= NEAR;
      const standing = this.standing.has(line.text) && !(asBlank && near);
      if ((standing && !near) || ((standing || !near) && !HAS_DIGIT.test(line.text))) continue;
      const said = this.claimsIn(ownWords(line, query), shown);
      for (const { total, approximate, reason, wording } of said.totals)
        claims.push({ total, approximate, reason, wording, near, standing });
      cap ??= said.cap;
      grandTotal ??= said.grandTotal;
      announced ||= !standing && (said.tooMany === true || said.cap !== undefined);
    }
    if (extent && shown > 0) this.totals.observe(claims, shown, extent);
    const { total, approximate } = this.totals.rank(claims, shown).find(({ credible }) => credible)?.claim ?? {};
    const fitsCap = total !== undefined && cap !== undefined && total < cap;
    const count = {
      ...(total !== undefined && { total }),
      ...(approximate && { approximate }),
      ...(announced && !fitsCap && { cutNotice: true }),
      ...(cap !== undefined && !fitsCap && { cap }),
      ...(grandTotal !== undefined && grandTotal >= (total ?? 0) && { grandTotal }),
    };
    return { count, claims };
  }
}

/** A page repeats the query, whose words must not be taken for the site's. */
function ownWords({ text }: Line, query: Query): string {
  const values = Object.values(query)
    .map((value) => value.toLowerCase().trim())
    .filter(Boolean);
  const unquoted = text
    .toLowerCase()
    .replace(QUOTED, (quoted) => (values.some((value) => quoted.includes(value)) ? '“”' : quoted));
  return values.reduce((words, value) => (/\S \S/.test(value) ? words.replace(value, '“”') : words), unquoted);
}

/** Lines that say "nothing found" on a page with records: a style sheet hides them, and they mean nothing. */
export const idleNotices = (lines: readonly Line[], query: Query): string[] =>
  lines.filter((line) => saysNothing({ ...line, words: ownWords(line, query) })).map(({ text }) => text);
