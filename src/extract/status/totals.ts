import { type Claim, REASONS, wordingOf } from './claims.js';

export interface PlacedClaim extends Claim {
  /** Close to the records. */
  readonly near: boolean;
  /** The untouched form page says the same. */
  readonly standing: boolean;
}

/** How far an answer has been read, this page included. */
export interface Extent {
  readonly read: number;
  /** Wording → its number on the previous page. Absent on a first page. */
  readonly earlier?: ReadonlyMap<string, number>;
}

/** How one wording's number has compared with the records that were read. */
interface History {
  /** The sizes of the answers that it has counted exactly. */
  readonly matched: Set<number>;
  /** It has been greater than a page, so it does not count the page. */
  exceeded: boolean;
  /** More records have been read than it said. */
  contradicted: boolean;
}

const MOST_WORDINGS = 500;

/** A wording as a person may write it, such as "# results found", in the short form that claims have. */
export function shortened(wording: string): string {
  const [left = '', right] = wording.toLowerCase().split('#');
  return right === undefined ? wording : wordingOf(left, right);
}

/** Wording → its greatest number. A page may use the same words for a part of the answer too. */
export const numbersOf = (claims: readonly PlacedClaim[]): Map<string, number> =>
  new Map(claims.toSorted((a, b) => a.total - b.total).map(({ wording, total }) => [wording, total]));

/** Ranks the numbers that may be a page's total. Words only suggest one; reading that many records proves it. */
export class Totals {
  private readonly histories = new Map<string, History>();

  /** `proven` is the layout's list, and is kept up to date. */
  constructor(private readonly proven: string[]) {}

  observe(claims: readonly PlacedClaim[], shown: number, { read, earlier }: Extent): void {
    const exact = claims.filter(({ standing, approximate, wording }) => !standing && !approximate && wording !== ' #');
    const numbers = numbersOf(exact);
    for (const { wording, total, near } of exact) {
      if (total !== numbers.get(wording) || (!this.histories.has(wording) && this.histories.size >= MOST_WORDINGS))
        continue;
      const history = this.histories.get(wording) ?? { matched: new Set(), exceeded: false, contradicted: false };
      this.histories.set(wording, history);
      history.exceeded ||= total > shown;
      history.contradicted ||= total < read && near;
      // A number that moves from page to page is a position.
      const isEnd = total === read && (!earlier || earlier.get(wording) === total);
      if (isEnd) history.matched.add(total);
      const at = this.placeOf(wording);
      if (history.contradicted && at >= 0) this.proven.splice(at, 1);
      // Beside a greater total, it may only be the most that the site gives.
      const isCap = claims.some((other) => other.total > total && this.isCredible(other, shown));
      const holds = (isEnd && earlier && near) || (history.exceeded && history.matched.size > 1);
      if (holds && !history.contradicted && !isCap && at < 0) this.proven.push(wording);
    }
  }

  /** The best first. Of equals the largest: a total that is too small could confirm a harvest that is not complete. */
  rank(claims: readonly PlacedClaim[], shown: number) {
    const ranked = claims.map((claim) => {
      const { reason, near, standing, total, wording } = claim;
      const isProven = this.placeOf(wording) >= 0;
      const credible = this.isCredible(claim, shown);
      const strength = isProven ? 100 : REASONS[reason].strength * 10 + Number(near) * 15;
      const score = Number(credible) * 1000 + Number(!standing) * 200 + strength;
      const why = [
        isProven ? "in the layout's totals" : REASONS[reason].why,
        (total < shown || this.histories.get(wording)?.contradicted) && 'more records were read',
        standing && 'the untouched page says the same',
        !near && 'far from the records',
      ];
      return { claim, credible, score, why: why.filter((phrase) => typeof phrase === 'string') };
    });
    return ranked.sort((a, b) => b.score - a.score || b.claim.total - a.claim.total);
  }

  private placeOf(wording: string): number {
    return this.proven.findIndex((one) => one === wording || shortened(one) === wording);
  }

  private isCredible({ total, reason, standing, wording }: PlacedClaim, shown: number): boolean {
    const history = this.histories.get(wording);
    if (total < shown) return false;
    if (reason === 'fittingRange' || this.placeOf(wording) >= 0) return true;
    return reason !== 'bare' && !history?.contradicted && (!standing || history?.exceeded === true);
  }
}
