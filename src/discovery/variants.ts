import type { Input, Query } from '../forms/model.js';
import type { Entry } from './entry.js';
import type { Inquiry } from './inquiry.js';
import type { Reading } from './reading.js';
import type { Slice } from './slice.js';
import type { Task } from './tasks.js';
import { endingOf } from './verdict.js';

/** Another value of an input, which may show records that the chosen one hides. */
interface Variant {
  readonly name: string;
  readonly value: string;
  readonly answer: Reading;
  /** Totals for the whole show that it matches no more. It is then a part of the whole, unless it lies outside. */
  readonly smaller: boolean;
  /** It gave the usual page and the usual total, so that one whole slice alike shows it to do nothing. */
  readonly idle?: boolean;
}

/** A variant is tried again on whole slices until they hold so many records, or are so many. */
const RETRY = { records: 40, slices: 6 };

/** Checkboxes, and lists that seem to do nothing: takes the value that matches most, and checks the other later. */
export class Variants {
  private readonly variants: Variant[] = [];

  constructor(
    private readonly entry: Entry,
    private readonly inquiry: Inquiry,
  ) {}

  /** A ticked box may narrow ("in stock only") or widen ("include archived"), so both states are asked. */
  *compare(input: Input): Task {
    const { entry, inquiry } = this;
    const { name } = input;
    const { query, reading: usual } = yield* entry.sample();
    const held = query[name] ?? input.initial;
    const other = input.options.find(({ value }) => value !== held)?.value;
    if (other === undefined || !usual) return;
    const toggled = yield* inquiry.peek({ ...query, [name]: other });
    const [before, after] = [usual, toggled].map(({ total, ended, rows }) => total ?? (ended ? rows : undefined));
    const counted = this.isCounted(usual) && this.isCounted(toggled);
    const alike = toggled.isLike(usual);
    // A form that wants some filter may have been content with the tick, and hide the rest behind it.
    if (toggled.failure) inquiry.allowFor(Infinity);
    else if (other === '' && toggled.rows === 0) inquiry.allowFor();
    if (alike && counted)
      return void inquiry.roles.set(name, { role: 'nothing', evidence: 'the answer is the same either way' });
    const sized = before !== undefined && after !== undefined && before !== after;
    const widens = sized ? after > before : other === '' && toggled.rows > 0;
    const [kept, value, answer] = widens ? [other, held, usual] : [held, other, toggled];
    const unsized = alike ? 'the first page is the same either way' : 'it changes the answer';
    const evidence = sized ? `${before} records as it is, ${after} otherwise` : unsized;
    inquiry.roles.set(name, { role: 'selects', evidence, value: kept });
    entry.set(input, kept);
    this.variants.push({ name, value, answer, smaller: counted });
  }

  /** Notes a list's value whose first page was the usual one. What it adds may be ranked last. */
  suspect(name: string, answer: Reading): void {
    if (this.inquiry.cap.boundingTotal(answer) !== undefined) return;
    this.variants.push({
      name,
      value: answer.query[name] ?? '',
      answer,
      smaller: false,
      idle: answer.total !== undefined,
    });
  }

  /** The variants that return records which the harvest of `root` lacks. `found` holds those that it returned. */
  *revealing(root: Slice, found: Slice): Task<Query[]> {
    const { inquiry } = this;
    const leaves = [...root.tree()].filter(({ splits }) => splits.length === 0);
    const whole = leaves.filter(
      (leaf) => leaf.reading?.ended && ['whole', 'doubtful'].includes(endingOf(leaf, inquiry.cap)),
    );
    const revealing: Query[] = [];
    for (const { name, value, answer, smaller, idle } of this.variants) {
      const outside = answer.exceeds(found);
      const settled = outside ? whole.length === leaves.length || whole.length === 0 : smaller;
      const reveals = settled ? outside : yield* this.retry({ [name]: value }, whole);
      if (!reveals && !settled && !idle && !whole.includes(root)) inquiry.allowFor();
      if (!reveals) continue;
      revealing.push({ [name]: value });
      inquiry.roles.set(name, {
        ...inquiry.roles.get(name),
        role: 'selects',
        evidence: 'each value shows records that another hides',
      });
    }
    // Variants are tried one at a time, and two may reveal more together.
    if (revealing.length > 0 && this.variants.length > 1) inquiry.allowFor();
    return revealing;
  }

  /** Returns whether a slice that was read whole has other records with these values. */
  private *retry(values: Query, whole: readonly Slice[]): Task<boolean> {
    const distance = ({ found }: Slice): number => Math.abs(found - RETRY.records);
    let records = 0;
    for (const { query, reading, found } of whole
      .toSorted((a, b) => distance(a) - distance(b))
      .slice(0, RETRY.slices)) {
      if (!reading || records >= RETRY.records) break;
      const answer = yield* this.inquiry.read({ ...query, ...values }, ({ lastPage }) =>
        lastPage.some((key) => !reading.keys.has(key)),
      );
      if (answer.exceeds(reading.keys)) return true;
      if (answer.lost) this.inquiry.allowFor();
      records += found;
    }
    return false;
  }

  /** Whether an answer's first page tells the size of the whole, beyond the doubt of a cap or of rounding. */
  private isCounted(answer: Reading): boolean {
    const { cap } = this.inquiry;
    const size =
      answer.approximate || answer.lost ? undefined : (answer.total ?? (answer.ended ? answer.rows : undefined));
    return (
      size !== undefined && this.entry.ways.flat().length === 0 && !(cap.looksLikeCap(size) && cap.mayBeClamped(size))
    );
  }
}
