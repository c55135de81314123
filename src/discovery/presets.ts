import type { Input, Query } from '../forms/model.js';
import type { Entry } from './entry.js';
import type { Inputs } from './inputs.js';
import type { Inquiry } from './inquiry.js';
import type { List } from './list.js';
import { isSentinel, largestPageSize, looksLikePageSize, openOption, plainlySorts, sizeOf } from './looks.js';
import { withParents } from './opening.js';
import type { Reading } from './reading.js';
import type { Slice } from './slice.js';
import type { Task } from './tasks.js';

/** Another value of an input, which has not been shown to add nothing. */
interface Variant {
  readonly values: Query;
  readonly answer: Reading;
  /** Its first page was the usual one, and no total told more: what it adds may be ranked last. */
  readonly alike: boolean;
}

/** The fewest records of a slice on which a variant is tried again. */
const TELLING_ROWS = 20;

/** What an untouched form holds may hide records: a preselected value, a box that is ticked or one that is not. */
export class Presets {
  private readonly variants: Variant[] = [];

  constructor(
    private readonly inputs: Inputs,
    private readonly entry: Entry,
    private readonly inquiry: Inquiry,
  ) {}

  /** Sets the entry's base as wide as it can be, and requires each list that cannot be left open. */
  *widen(): Task {
    for (const list of this.inputs.lists) yield* this.checkPageSize(list);
    for (const input of this.inputs.checkboxes) yield* this.checkBox(input);
    for (const list of this.inputs.lists) yield* this.checkList(list);
  }

  /** The variants that return records which the harvest of `root` lacks. `found` holds what it returned. */
  *revealing(root: Slice, found: Slice): Task<Query[]> {
    const { cap } = this.inquiry;
    const leaves = [...root.tree()].filter(({ reading, splits }) => reading?.ended && splits.length === 0);
    const whole = leaves
      .filter(({ reading }) => reading && cap.endingOf(reading) !== 'cut')
      .sort((a, b) => a.found - b.found);
    const leaf = whole.find((slice) => slice.found >= TELLING_ROWS) ?? whole.at(-1);
    const revealing: Query[] = [];
    for (const { values, answer, alike } of this.variants) {
      const again = alike && leaf ? yield* this.inquiry.read({ ...leaf.query, ...values }) : answer;
      if (alike && leaf !== root) this.entry.sure = false;
      // Where slices stayed cut, a narrower query finds a few new records too.
      const news = again.keys.keys().filter((key) => !found.has(key)).length;
      if (news > (whole.length === leaves.length || alike ? 0 : again.rows * 0.9)) revealing.push(values);
    }
    // Variants are tried one at a time, and two may reveal more together.
    if (revealing.length > 0 && this.variants.length > 1) this.entry.sure = false;
    return revealing;
  }

  private *checkPageSize({ input, name }: List): Task {
    const largest = largestPageSize(input);
    const { roles } = this.inquiry;
    if (!largest || roles.has(name)) return;
    const { query, reading } = yield* this.entry.sample();
    const rows = reading?.firstPage.length;
    const smaller = input.options.find((option) => sizeOf(option) < sizeOf(largest));
    if (!(rows === sizeOf(largest) && looksLikePageSize(input))) {
      const other = smaller && (yield* this.inquiry.peek({ ...query, [name]: smaller.value }));
      const resizes =
        other && reading && other.isLike(reading) && (other.firstPage.length < (rows ?? 0) || looksLikePageSize(input));
      if (!resizes) return this.set(name, (openOption(input) ?? largest).value, input);
    }
    roles.set(name, {
      role: 'page-size',
      evidence: `"${largest.label}" gives ${rows ?? 0} records a page`,
      value: largest.value,
    });
  }

  private *checkBox(input: Input): Task {
    const { roles } = this.inquiry;
    const { name } = input;
    if (roles.get(name)?.role === 'nothing') return;
    const { query, reading: usual } = yield* this.entry.sample();
    const held = query[name] ?? input.initial;
    const other = input.options.find(({ value }) => value !== held)?.value;
    if (other === undefined || !usual) return;
    const toggled = yield* this.inquiry.peek({ ...query, [name]: other });
    const [before, after] = [this.sizeOf(usual), this.sizeOf(toggled)];
    const counted = before !== undefined && after !== undefined;
    const alike = toggled.isLike(usual);
    if (alike && counted && this.entry.ways.flat().length === 0) {
      return void roles.set(name, { role: 'nothing', evidence: 'the answer is the same either way' });
    }
    const widens = counted ? after > before : other === '' && toggled.rows > 0 && !alike;
    const [kept, left, answer] = widens ? [other, held, usual] : [held, other, toggled];
    const evidence = counted
      ? `${before} records as it is, ${after} otherwise`
      : alike
        ? 'the first page is the same either way'
        : 'it changes the answer';
    roles.set(name, { role: 'selects', evidence, value: kept });
    this.set(name, kept, input);
    this.variants.push({ values: { [name]: left }, answer, alike });
    if (toggled.lost || (!alike && (!counted || this.entry.ways.flat().length > 0))) this.entry.sure = false;
  }

  private *checkList(list: List): Task {
    const { entry, inquiry } = this;
    const { input, name } = list;
    const isOpen = (): boolean => openOption(input) !== undefined || inquiry.roles.get(name)?.value !== undefined;
    if (
      isOpen() ||
      plainlySorts(input) ||
      entry.requires(name) ||
      input.options.length < (input.dependsOn === undefined ? 2 : 1)
    )
      return;
    const family = input.dependsOn !== undefined || this.inputs.lists.some((other) => other.input.dependsOn === name);
    const remembered = inquiry.roles.has(name);
    const sample = yield* entry.sample();
    if (input.dependsOn === undefined) yield* list.test(sample);
    const answers = input.options.flatMap(({ value }) => {
      const answer = inquiry.readingOf({ ...sample.query, [name]: value });
      return answer && answer !== sample.reading ? { values: { [name]: value }, answer } : [];
    });
    const role = inquiry.roles.get(name)?.role;
    if (role === 'nothing' && !family) {
      // "Last 30 days" and "last 365 days" begin alike.
      const graded =
        input.options.every(({ label }) => /\d/.test(label)) &&
        sample.reading &&
        this.sizeOf(sample.reading) === undefined;
      if (graded) this.variants.push(...answers.slice(0, 1).map((each) => ({ ...each, alike: true })));
      return;
    }
    if (role === 'sorts' || role === 'page-size') return;
    const unshown = list.field !== undefined && !list.tallyOf(sample.sample).has(input.initial);
    const overlaps = answers.some(({ answer }) => answer.firstPage.some((key) => sample.reading?.keys.has(key)));
    const sentinel = input.options.some((option) => option.value === input.initial && isSentinel(option));
    if (!remembered && (unshown || (sentinel && (overlaps || input.options.length === 1))))
      return list.leaveOpenAt(input.initial);
    // Beside a keyword box, a list that no field shows more likely says how words are matched.
    if (list.field === undefined && this.inputs.boxes.some((box) => entry.requires(box.name)))
      return void (entry.sure = false);
    if (family) inquiry.roles.set(name, { role: 'selects', evidence: 'it has no open choice', field: list.field });
    const names = withParents([list], this.inputs.lists).map((each) => each.name);
    entry.ways = entry.ways.map((way) => [...new Set([...way, ...names])]);
  }

  /** An answer's size, where its first page tells it beyond the doubt of a cap. */
  private sizeOf(answer: Reading): number | undefined {
    const { cap } = this.inquiry;
    const size =
      answer.approximate || answer.lost ? undefined : (answer.total ?? (answer.ended ? answer.rows : undefined));
    return size === undefined || (cap.looksLikeCap(size) && cap.mayBeClamped(size)) ? undefined : size;
  }

  private set(name: string, value: string, { initial }: Input): void {
    const { [name]: _, ...rest } = this.entry.base;
    this.entry.base = value === initial ? rest : { ...rest, [name]: value };
  }
}
