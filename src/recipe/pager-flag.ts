// A pager as `--next` names it: by a selector, or by one of these words.
import type { Pager } from './recipe.js';

const WORDS = new Map<string, Pager['kind']>([
  ['auto', 'link'],
  ['scroll', 'scroll'],
  ['none', 'none'],
]);

export function pagerFrom(flag: string): Pager {
  const kind = WORDS.get(flag);
  return kind ? { kind } : { kind: 'link', selector: flag };
}

export const flagOf = ({ kind, selector }: Pager): string =>
  selector ?? [...WORDS].find(([, meant]) => meant === kind)?.[0] ?? kind;
