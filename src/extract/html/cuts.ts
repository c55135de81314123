import { share } from '../../collections.js';
import { kindOf } from '../../text/values.js';
import { hasWords, isHeading } from './markup.js';
import type { Part } from './parts.js';
import { copyFor } from './place.js';

/** Ways in which a template joins or dresses values without markup, in the order in which they are undone. */
export const CUTS = ['ordinal', 'brackets', 'lines', 'bars', 'dashes'] as const;
export type Cut = (typeof CUTS)[number];

/** The step that leads from a place to the values that are cut from it. */
export const PIECE = 'piece';
const ORDINAL = /^(\d{1,6})[.)] (\S.*)$/;
const BRACKETED = /^(?:\((.+)\)|\[(.+)\]|“(.+)”|„(.+)“|«(.+)»|"(.+)"|（(.+)）|【(.+)】|「(.+)」)$/;

/** Each gives the values within a part, or nothing where it does not apply. */
const CUTTERS: Record<Cut, (part: Part) => readonly string[]> = {
  ordinal: ({ value }) => ORDINAL.exec(value)?.slice(2) ?? [],
  brackets: ({ value }) => BRACKETED.exec(value)?.slice(1).filter(Boolean) ?? [],
  lines: ({ lines = [] }) => lines,
  bars: ({ value }) => several(value.split(/ [|·•] /)),
  dashes: ({ value }) => several(value.split(/ [-–—/] /)),
};

const several = (pieces: string[]): string[] => (pieces.length > 1 ? pieces.filter(hasWords) : []);
const divides = (cut: Cut): boolean => cut !== 'ordinal' && cut !== 'brackets';

/** The values that `part` holds, by what is known of its place. */
export function cutUp(part: Part): Part[] {
  const { place, element } = part;
  const { cut } = place.known;
  if (!cut) return [part];
  const found = CUTTERS[cut](part);
  const pieces = found.length > 0 ? found : [part.value];
  if (!divides(cut)) return pieces.map((value) => ({ place, element, value: value.trim() }));
  const first = place.child(PIECE);
  let copy = 0;
  return pieces.flatMap((value, i) => {
    copy = copyFor(value, copy + 1, pieces.length - i, first.known.kinds);
    return cutUp({ place: first.copy(copy), element, value });
  });
}

/** Fewer values are too often alike by chance. */
const FEWEST = 3;
const NEARLY_ALL = 0.9;

/** The cut that the values at one place call for. */
export function cutFor(parts: readonly Part[]): Cut | undefined {
  const [first] = parts;
  if (!first || parts.length < FEWEST || first.place.inList || first.element.name === 'img') return undefined;
  const isName = first.element.name === 'a' || isHeading(first.element) || first.place.label !== undefined;
  const piecesBy = (cut: Cut): (readonly string[])[] => parts.map(CUTTERS[cut]);
  const applies = (cut: Cut): number => share(piecesBy(cut), ({ length }) => length > 0);
  const tests: Record<Cut, () => boolean> = {
    ordinal: () => parts.every(({ value }, i) => Number(ORDINAL.exec(value)?.[1]) === i + 1),
    brackets: () => applies('brackets') === 1,
    lines: () => applies('lines') >= NEARLY_ALL,
    bars: () => !isName && applies('bars') >= NEARLY_ALL,
    // Prose has dashes too, so there must be a date or a price in the same position throughout.
    dashes: () => !isName && hasFactColumn(piecesBy('dashes')),
  };
  return CUTS.find((cut) => tests[cut]());
}

function hasFactColumn(rows: readonly (readonly string[])[]): boolean {
  const [first = []] = rows;
  const isFact = (text = ''): boolean => kindOf(text) === 'date' || kindOf(text) === 'price';
  return (
    rows.every(({ length }) => length === first.length) && first.some((_, i) => rows.every((row) => isFact(row[i])))
  );
}
