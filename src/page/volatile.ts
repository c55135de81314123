import { type Content, LONGEST_FORMULA, type Section } from './content.js';
import { hashText, wideHash } from './signature.js';

type Part = Pick<Section, 'slot' | 'text'>;

/** A section or picture without its text, enough to compare it later: its slot, its pattern and its hash. */
export type Print = readonly [slot: number, pattern: number, hash: number];

export const TITLE_SLOT = 1;
const NO_PATTERN = -1;

/** The line with its numbers and tokens blanked: the same for every "Built in 12 ms". */
const patternOf = ({ slot, text }: Part): number =>
  text.length > LONGEST_FORMULA ? NO_PATTERN : hashText(text.replace(/\w+/g, blankIfNumbered), slot);
const blankIfNumbered = (word: string): string => (/\d/.test(word) ? '#' : word);

/** Those of the sections, then the pictures, then the title. */
export const printsOf = ({ sections, images, title }: Content): Print[] =>
  [...sections, ...images, { slot: TITLE_SLOT, text: title }].map((part) => [
    part.slot,
    patternOf(part),
    wideHash(part.text),
  ]);

/** How many sections away a volatile one can be from the lasting one that marks its place. */
const OFFSETS = [-3, -2, -1, 1, 2, 3];

/** Names the place of `prints[i]` by the text that stands `offset` sections away. The ends of the page count as one. */
function anchorOf(prints: readonly Print[], i: number, offset: number): number {
  const [slot = 0] = prints[i] ?? [];
  const [, , neighbour = 0] = i + offset < 0 || i + offset >= prints.length - 1 ? [] : (prints[i + offset] ?? []);
  return ((neighbour % 2 ** 32) ^ Math.imul(slot + offset, 0x9e3779b1)) >>> 0;
}

/**
 * Marks for what differs between two views of one page: adverts, clocks, counters. A line is known by its pattern if
 * both views have that; else by its slot, if no text stays in that; else by the lasting text on either side of it.
 */
export function findVolatile(first: readonly Print[], second: readonly Print[]): number[] {
  const inBoth = (part: 1 | 2): Set<number> => {
    const inFirst = new Set(first.map((print) => print[part]));
    return new Set(second.map((print) => print[part]).filter((value) => inFirst.has(value)));
  };
  const [patterns, lasting] = [inBoth(1), inBoth(2)];
  const lastingSlots = new Set([...first, ...second].filter(([, , hash]) => lasting.has(hash)).map(([slot]) => slot));
  const marksIn = (prints: readonly Print[]): number[] =>
    prints.flatMap(([slot, pattern, hash], i) => {
      if (lasting.has(hash)) return [];
      if (pattern !== NO_PATTERN && patterns.has(pattern)) return pattern;
      if (!lastingSlots.has(slot)) return slot;
      const lasts = (offset: number): boolean => lasting.has(prints[i + offset]?.[2] ?? NaN) || i + offset === -1;
      const nearest = [
        OFFSETS.findLast((offset) => offset < 0 && lasts(offset)),
        OFFSETS.find((offset) => offset > 0 && lasts(offset)),
      ];
      return nearest.flatMap((offset) => (offset === undefined ? [] : anchorOf(prints, i, offset)));
    });
  return [...new Set([...marksIn(first), ...marksIn(second)])];
}

/** For each of `prints`, whether none of the `volatile` marks fits it. */
export const stableFlags = (prints: readonly Print[], volatile: ReadonlySet<number>): boolean[] =>
  prints.map(
    ([slot, pattern], i) =>
      volatile.size === 0 ||
      !(
        volatile.has(slot) ||
        volatile.has(pattern) ||
        OFFSETS.some((offset) => volatile.has(anchorOf(prints, i, offset)))
      ),
  );

export function stablePrints(prints: readonly Print[], volatile: ReadonlySet<number>): Print[] {
  const flags = stableFlags(prints, volatile);
  return prints.filter((_, i) => flags[i]);
}

/** Equal for equal content. Undefined where there is nothing but a title. */
export const contentHash = (prints: readonly Print[]): string | undefined =>
  prints.some(([slot]) => slot !== TITLE_SLOT)
    ? wideHash(prints.map(([, , hash]) => hash).join()).toString(36)
    : undefined;
