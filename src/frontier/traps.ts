import { z } from 'zod';
import type { Ledger, Lessons } from './lessons.js';
import { familyOf, isGrowingPath, shapeOf } from './shape.js';
import type { Tier, Trap } from './states.js';

/** What a fetch brought: something `new`, a `barren` page that differs only in what could be foretold, or a `copy`. */
export type Yield = 'new' | 'barren' | 'copy';

/** Each fetch without news adds to a drought. Doubtful links are left at `patience`: a year of empty months each way. */
const DROUGHT = { barren: 1, copy: 2, patience: 26 };
/** A shape is given up after so many copies in a row. Each of its new pages after the first multiplies that number. */
const COPIES = { inARow: 12, growth: 4, mostNew: 5 };

const tallySchema = z.object({ new: z.number(), copiesInARow: z.number(), drought: z.number() });
type Tally = z.infer<typeof tallySchema>;

/** These lessons hold for one pass over a site, and the next starts without them. */
export const PASS_TOPICS = ['shape', 'family'] as const;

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
  private readonly shapes: Ledger<Tally>;
  /** Shapes that never gave news share their family's drought, so that a trap gains nothing by changing its shape. */
  private readonly families: Ledger<number>;
  private readonly passedOver = new Map<string, number>();

  constructor(lessons: Lessons) {
    this.shapes = lessons.ledger('shape', tallySchema, { new: 0, copiesInARow: 0, drought: 0 });
    this.families = lessons.ledger('family', z.number(), 0);
  }

  observe(url: URL, tier: Tier, result: Yield): void {
    const shape = shapeOf(url);
    const tally = this.shapes.get(shape);
    this.shapes.set(shape, {
      new: Math.min(COPIES.mostNew, tally.new + Number(result === 'new')),
      copiesInARow: result === 'copy' ? tally.copiesInARow + 1 : 0,
      drought: result === 'new' ? 0 : tally.drought + DROUGHT[result],
    });
    if (tier === 'waiting' || tally.new > 0) return;
    const family = familyOf(url);
    this.families.set(family, result === 'new' ? 0 : this.families.get(family) + DROUGHT[result]);
  }

  /** An index can have no words of its own, and still be the only way to real pages such as `found`. */
  credit(index: URL, found: URL): void {
    if (shapeOf(index) !== shapeOf(found)) this.observe(index, 'doubtful', 'new');
  }

  /** Why `url` should not be fetched now, if there is a reason. */
  objection(url: URL, tier: Tier): Objection | undefined {
    const family = familyOf(url);
    if (isGrowingPath(url)) return { trap: 'growing-path', pattern: `${family}…` };
    const shape = shapeOf(url);
    const tally = this.shapes.get(shape);
    if (tier === 'waiting') return givesOnlyCopies(tally) ? { trap: 'copies', pattern: shape } : undefined;
    const [drought, pattern] = tally.new > 0 ? [tally.drought, shape] : [this.families.get(family), `${family}…`];
    return drought < DROUGHT.patience ? undefined : { trap: 'nothing-new', pattern };
  }

  /** Of the addresses of a shape that gave only copies, a few are still fetched: the 1st, 4th, 9th and so on. */
  takesSample({ trap, pattern }: Objection): boolean {
    if (trap !== 'copies') return false;
    const passed = (this.passedOver.get(pattern) ?? 0) + 1;
    this.passedOver.set(pattern, passed);
    return Number.isInteger(Math.sqrt(passed));
  }
}

const givesOnlyCopies = (tally: Tally): boolean =>
  tally.copiesInARow >= COPIES.inARow * COPIES.growth ** Math.max(0, tally.new - 1);
