import { z } from 'zod';
import { hashText } from '../page/signature.js';
import type { Ledger, Lessons } from './lessons.js';
import { familyOf, isGrowingPath, shapeOf } from './shape.js';
import type { Tier, Trap } from './states.js';

/** What a fetch brought: something `new`, a `barren` page that differs only in what could be foretold, or a `copy`. */
export type Yield = 'new' | 'barren' | 'copy';

/** Fetches that a family of addresses may spend on doubtful links. A year of empty months fits in each direction. */
const CREDIT = { start: 26, most: 60, new: 4, barren: -1, copy: -2 };
/** A shape is given up after so many copies in a row, if few of its pages were new. A sample is still fetched. */
const COPIES = { inARow: 12, newShare: 0.1, sampleOneIn: 32 };

const tallySchema = z.object({ fetched: z.number(), new: z.number(), copiesInARow: z.number(), dryInARow: z.number() });

/** These lessons hold for one pass over a site, and the next starts without them. */
export const PASS_TOPICS = ['shape', 'credit'] as const;

export interface Objection {
  readonly trap: Trap;
  /** The addresses that it concerns, for a person. */
  readonly pattern: string;
}

/**
 * Learns which of a site's addresses bring nothing new. A trap is endless because its pages link to more of their kind,
 * so only links from barren pages are rationed: what a page with something to say links to is always fetched, however
 * little it holds, unless its shape has shown itself to be copies.
 */
export class TrapDetector {
  private readonly shapes: Ledger<z.infer<typeof tallySchema>>;
  private readonly credits: Ledger<number>;

  constructor(lessons: Lessons) {
    this.shapes = lessons.ledger('shape', tallySchema, { fetched: 0, new: 0, copiesInARow: 0, dryInARow: 0 });
    this.credits = lessons.ledger('credit', z.number(), CREDIT.start);
  }

  /** `discovered` are the addresses that no earlier page had linked to. */
  observe(url: URL, tier: Tier, result: Yield, discovered: readonly URL[] = []): void {
    const shape = shapeOf(url);
    // An index can have no words of its own, and still be the only way to real pages.
    const leadsOn = result !== 'new' && discovered.some((link) => shapeOf(link) !== shape && this.pays(link));
    const worth = leadsOn ? 'barren' : result;
    const tally = this.shapes.get(shape);
    this.shapes.set(shape, {
      fetched: tally.fetched + 1,
      new: tally.new + Number(worth === 'new'),
      copiesInARow: worth === 'copy' ? tally.copiesInARow + 1 : 0,
      dryInARow: worth === 'new' ? 0 : tally.dryInARow + 1,
    });
    if (tier === 'waiting' || leadsOn) return;
    const family = familyOf(url);
    this.credits.set(family, Math.min(CREDIT.most, Math.max(0, this.credits.get(family)) + CREDIT[worth]));
  }

  /** Why `url` should not be fetched now, if there is a reason. */
  objection(url: URL, tier: Tier): Objection | undefined {
    const family = familyOf(url);
    if (isGrowingPath(url)) return { trap: 'growing-path', pattern: `${family}…` };
    const shape = shapeOf(url);
    const tally = this.shapes.get(shape);
    const onlyCopies = tally.copiesInARow >= COPIES.inARow && tally.new <= tally.fetched * COPIES.newShare;
    const isSample = tier === 'waiting' && hashText(url.href) % COPIES.sampleOneIn === 0;
    if (onlyCopies && !isSample) return { trap: 'copies', pattern: shape };
    if (tier === 'waiting' || this.credits.get(family) > 0 || this.pays(url)) return undefined;
    return { trap: 'nothing-new', pattern: `${family}…` };
  }

  /** Whether most pages of this shape were new, and one of the last few too. */
  private pays(url: URL): boolean {
    const tally = this.shapes.get(shapeOf(url));
    return tally.new * 2 > tally.fetched && tally.dryInARow < 3;
  }
}
