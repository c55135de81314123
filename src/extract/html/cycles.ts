import type { Element } from 'domhandler';
import { commonest, share, tally } from '../../collections.js';
import { findElement } from '../../page/dom.js';
import { kindOf } from '../../text/values.js';
import { TUNING } from '../tuning.js';
import { isHeading, linkIn, textIn } from './markup.js';

/** Elements that take turns in a fixed order: a link, a text, a price, a link, a text, a price. */
export interface Cycle {
  readonly length: number;
  /** The share of its positions that differ in what they hold. */
  readonly variety: number;
  /** The first round lacks what marks the others, as a row of headings does. */
  readonly headed: boolean;
}

const LONGEST = 16;
const SAMPLED = 240;
const CODE = /^(?=.*\d|[A-Z-]{6})[A-Z\d][A-Z\d./-]+$/;

/** The shortest cycle in `elements`, if they are a whole number of rounds. */
export function cycleOf(elements: readonly Element[]): Cycle | undefined {
  const lengths = Array.from({ length: LONGEST - 1 }, (_, i) => i + 2).filter(
    (length) => elements.length % length === 0 && elements.length >= length * TUNING.fewest,
  );
  const roles = lengths.length > 0 ? rolesOf(elements.slice(0, SAMPLED)) : [];
  for (const length of lengths) {
    const columns = Array.from({ length }, (_, at) => roles.slice(length).filter((_, i) => i % length === at));
    const usual = columns.map(commonest);
    // A role that one position always has, and no other, rules out a shorter cycle.
    const isMark = (at: number): boolean =>
      columns.every((column, i) => {
        const held = share(column, (role) => role === usual[at]);
        return i === at ? held >= TUNING.steadyCycle : held <= 1 - TUNING.steadyCycle;
      });
    const marks = [...usual.keys()].filter(isMark);
    if (marks.length === 0) continue;
    return { length, variety: new Set(usual).size / length, headed: marks.every((at) => roles[at] !== usual[at]) };
  }
  return undefined;
}

/** What each element holds. Classes are left out, since stripes take turns too. */
function rolesOf(elements: readonly Element[]): string[] {
  const texts = elements.map((element) => textIn(element));
  const counts = tally(texts);
  return elements.map((element, i) => {
    const text = texts[i] ?? '';
    const isLabel = element.name === 'dt' && (counts.get(text) ?? 0) >= TUNING.fewest;
    const content = isLabel ? text : (kindOf(text) ?? CODE.test(text));
    return [element.name, linkIn(element) !== undefined, findElement(element, isHeading)?.name, content].join();
  });
}
