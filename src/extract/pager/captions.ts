import { pattern, type Wording, words } from '../../text/lexicon.js';
import { westernDigits } from '../../text/numbers.js';

/** What a caption says about where it leads. `far` is a double arrow, which means "next" or "last" by site. */
export type PagerStep = 'next' | 'arrow' | 'far' | 'more' | 'older' | 'gap' | 'back' | 'last' | 'number';

const FILLER = pattern`${words.pagerFiller}|\d+`;
const phrase = (core: Wording): Wording => pattern`^(?:${FILLER} )*${core}(?: ${FILLER})*$`;

const WORDED: readonly (readonly [PagerStep, Wording])[] = [
  // "Next 5 pages" jumps, as "…" does.
  ['gap', pattern`^${words.next} ?\d+ ?${words.page}\p{L}?$`],
  ['next', phrase(words.next)],
  ['back', phrase(words.previous)],
  ['last', phrase(words.last)],
  ['more', pattern`^${words.more}$`],
  ['older', phrase(words.older)],
];

const SIGNS: readonly (readonly [PagerStep, RegExp])[] = [
  ['arrow', /^(?:-*>|[›→▶►▸❯〉⟩＞➔➜⇒]|(?:chevron|keyboard_arrow)_right|navigate_next|arrow_forward)$/],
  ['far', /^(?:>>+|[»≫》⟫]|([›→▶►▸❯])\1)$/],
  ['gap', /^(?:\.{2,}|…|•••)$/],
  ['back', /^(?:\|?[<‹←◀◄❮〈⟨＜«≪《]+-*)$/],
  ['last', /^[>›»]+\|$/],
];

const DIGITS = String.raw`(\d{1,3}(?:[,.\s]\d{3})|\d{1,6})`;
const NUMBER = pattern`^[[(|\s]*(?:(?:(?:go to |current )?${words.page}|第)\s*)?${DIGITS}(?:\s*[-–]\s*${DIGITS})?[\s页頁\])|,.]*$`;
const LONGEST_CAPTION = 40;

/** The page that a caption names, or the first and last record of a range such as `11–20`. */
export function numbersIn(caption: string): { from: number; to: number } | undefined {
  const [, from, to = from] = NUMBER.exec(westernDigits(caption)) ?? [];
  const valueOf = (digits: string): number => Number(digits.replace(/\D/g, ''));
  return from === undefined || to === undefined ? undefined : { from: valueOf(from), to: valueOf(to) };
}

/** A site's menus are the same on every result page, so most captions have been read before. */
const known = new Map<string, PagerStep | undefined>();
const MOST_KNOWN = 4000;

/** Some pagers say in brackets what the page begins with: "Next page (Marlowe)". */
const ASIDE = /(?<=\p{L}) ?[(（].{1,200}[)）]$/u;

export function captionStep(whole: string): PagerStep | undefined {
  const caption = whole.replace(ASIDE, '');
  if (caption === '' || caption.length > LONGEST_CAPTION) return undefined;
  if (!known.has(caption)) {
    if (known.size >= MOST_KNOWN) known.clear();
    known.set(caption, readStep(caption));
  }
  return known.get(caption);
}

function readStep(caption: string): PagerStep | undefined {
  if (numbersIn(caption)) return 'number';
  const text = caption.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ').trim();
  const signs = caption.replace(/[\s[\]()]/g, '');
  return (WORDED.find(([, wording]) => wording.test(text)) ?? SIGNS.find(([, sign]) => sign.test(signs)))?.[0];
}

/** Whether a link or button with this caption would turn a page. */
export const isStepCaption = (caption: string): boolean => captionStep(caption) !== undefined;
