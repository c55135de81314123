import type { Content, Section } from './content.js';
import { hashText, wideHash } from './signature.js';

type Part = Pick<Section, 'slot' | 'text'>;

/** A section or picture without its text, enough to compare it later: its slot, its pattern and its hash. */
export type Print = readonly [slot: number, pattern: number, hash: number];

export const TITLE_SLOT = 1;

/** The line with its numbers and tokens blanked: the same for every "Built in 12 ms". */
const patternOf = ({ slot, text }: Part): number => hashText(text.replace(/\w+/g, blankIfNumbered), slot);
const blankIfNumbered = (word: string): string => (/\d/.test(word) ? '#' : word);

/** Those of the sections, then the pictures, then the title. */
export const printsOf = ({ sections, images, title }: Content): Print[] =>
  [...sections, ...images, { slot: TITLE_SLOT, text: title }].map((part) => [
    part.slot,
    patternOf(part),
    wideHash(part.text),
  ]);

/**
 * What differs between two views of one page: adverts, clocks, counters. A slot in which no text stays is volatile as
 * a whole; in a slot that also holds lasting text, only lines of the same pattern are.
 */
export function findVolatile(first: readonly Print[], second: readonly Print[]): number[] {
  const inFirst = new Set(first.map(([, , hash]) => hash));
  const inSecond = new Set(second.map(([, , hash]) => hash));
  const both = [...first, ...second];
  const moved = both.filter(([, , hash]) => !inFirst.has(hash) || !inSecond.has(hash));
  const movedHashes = new Set(moved.map(([, , hash]) => hash));
  const lasting = both.filter(([, , hash]) => !movedHashes.has(hash));
  const lastingSlots = new Set(lasting.map(([slot]) => slot));
  const patternsInFirst = new Set(first.map(([, pattern]) => pattern));
  const recurring = new Set(second.map(([, pattern]) => pattern).filter((pattern) => patternsInFirst.has(pattern)));
  return [
    ...new Set(moved.map(([slot, pattern]) => (lastingSlots.has(slot) || recurring.has(pattern) ? pattern : slot))),
  ];
}

export const isStable = ([slot, pattern]: Print, volatile: ReadonlySet<number>): boolean =>
  !volatile.has(slot) && !volatile.has(pattern);

/** Equal for pages whose lasting content is the same. Undefined where nothing but a title lasts. */
export function contentHash(prints: readonly Print[], volatile: ReadonlySet<number>): string | undefined {
  const stable = prints.filter((print) => isStable(print, volatile));
  return stable.some(([slot]) => slot !== TITLE_SLOT)
    ? wideHash(stable.map(([, , hash]) => hash).join()).toString(36)
    : undefined;
}
