import { best } from '../../collections.js';
import { type Claim, STRENGTH } from './claims.js';

export interface PlacedClaim extends Claim {
  /** Close to the records. */
  readonly near: boolean;
  /** The untouched form page says the same. */
  readonly standing: boolean;
}

interface Conduct {
  /** The sizes of the first pages whose records it counted exactly. */
  readonly matched: Set<number>;
  exceeded: boolean;
  refuted: boolean;
}

const MATCHES_NEEDED = 2;
const MOST_WORDINGS = 500;

/** Picks a page's total, and learns from how each wording's number behaves which ones give it. */
export class Totals {
  private readonly conduct = new Map<string, Conduct>();

  /** `proven` is the layout's list, and is kept up to date. */
  constructor(private readonly proven: string[]) {}

  choose(claims: readonly PlacedClaim[], shown: number, pageNumber: number): Claim | undefined {
    for (const claim of claims) if (!claim.standing && shown > 0) this.observe(claim, shown, pageNumber);
    const credible = claims.filter((claim) => this.isCredible(claim, shown));
    // Of equals the largest: a total that is too small could confirm a harvest that is not complete.
    const rank = ({ reason, near, standing, total }: PlacedClaim): number =>
      Number(!standing) * 100 + STRENGTH[reason] * 10 + Number(near) * 15 + total / 1e10;
    return best(credible, rank);
  }

  private isCredible({ total, reason, standing, wording }: PlacedClaim, shown: number): boolean {
    if (total < shown) return false;
    if (reason === 'fittingRange' || this.proven.includes(wording)) return true;
    return !standing && reason !== 'bare' && !(reason !== 'found' && this.conduct.get(wording)?.refuted);
  }

  /** A total equals the records of a short answer, exceeds those of a full page, and is never less. */
  private observe({ wording, total, near, reason, approximate }: PlacedClaim, shown: number, pageNumber: number): void {
    if (!near || approximate || wording === ' #' || this.conduct.size >= MOST_WORDINGS) return;
    const conduct = this.conduct.get(wording) ?? { matched: new Set(), exceeded: false, refuted: false };
    this.conduct.set(wording, conduct);
    if (total === shown && pageNumber === 1) conduct.matched.add(shown);
    conduct.exceeded ||= total > shown;
    conduct.refuted ||= total < shown && reason === 'bare';
    const at = this.proven.indexOf(wording);
    const holds = conduct.exceeded && (reason !== 'bare' || conduct.matched.size >= MATCHES_NEEDED);
    if (conduct.refuted && at >= 0) this.proven.splice(at, 1);
    else if (!conduct.refuted && holds && at < 0) this.proven.push(wording);
  }
}
