import type { Entry } from './entry.js';
import type { Inputs } from './inputs.js';
import type { Inquiry } from './inquiry.js';
import type { List } from './list.js';
import { isSentinel, largestPageSize, looksLikePageSize, openOption, plainlySorts, sizeOf } from './looks.js';
import { withParents } from './opening.js';
import type { Slice } from './slice.js';
import type { Task } from './tasks.js';
import type { Variants } from './variants.js';

/** How many other values are asked for a record that the initial one returned too. */
const OVERLAP_PROBES = 5;

/** What an untouched form holds may hide records. This sets the entry's base as wide as it can be. */
export class Presets {
  constructor(
    private readonly inputs: Inputs,
    private readonly entry: Entry,
    private readonly variants: Variants,
    private readonly inquiry: Inquiry,
  ) {}

  *widen(): Task {
    const { lists, checkboxes } = this.inputs;
    for (const list of lists) yield* this.checkPageSize(list);
    // Lists go first: under one that selects, a checkbox is seen only at work on a part.
    for (const list of lists) if (this.isPreset(list)) yield* this.checkPreset(list);
    for (const input of checkboxes) yield* this.variants.compare(input);
  }

  private *checkPageSize({ input, name }: List): Task {
    const largest = largestPageSize(input);
    const { roles } = this.inquiry;
    if (!largest || roles.has(name)) return;
    const { query, reading } = yield* this.entry.sample();
    const rows = reading?.firstPage.length ?? 0;
    const named = looksLikePageSize(input);
    if (!named || rows !== sizeOf(largest)) {
      const smaller = input.options.find((option) => sizeOf(option) < sizeOf(largest));
      const other = smaller && (yield* this.inquiry.peek({ ...query, [name]: smaller.value }));
      const resizes =
        other &&
        reading &&
        (other.isLike(reading)
          ? named || other.firstPage.length < rows || rows <= sizeOf(smaller)
          : // A page that groups its records shows the same ones in another order.
            !other.ended && other.rows === sizeOf(smaller) && other.rows < rows && !other.exceeds(reading.keys));
      if (!resizes) {
        this.entry.set(input, openOption(input)?.value ?? input.initial);
        return;
      }
    }
    roles.set(name, {
      role: 'page-size',
      evidence: `"${largest.label}" gives ${rows} records a page`,
      value: largest.value,
    });
  }

  /** Whether a list holds a value that is not known to leave it open. */
  private isPreset({ input, name }: List): boolean {
    const open = openOption(input) !== undefined || this.inquiry.roles.get(name)?.value !== undefined;
    const offers = input.options.length > (input.dependsOn === undefined ? 1 : 0);
    return offers && !open && !plainlySorts(input) && !this.entry.requires(name);
  }

  /** A list that selects and cannot be left open is as good as required: each of its values must be asked. */
  private *checkPreset(list: List): Task {
    const { entry, inquiry } = this;
    const { input, name } = list;
    const remembered = inquiry.roles.has(name);
    const sample = yield* entry.sample();
    if (input.dependsOn === undefined) yield* list.test(sample);
    const probes = input.options
      .flatMap(({ value }) => inquiry.readingOf({ ...sample.query, [name]: value }) ?? [])
      .filter((answer) => answer !== sample.reading);
    const role = inquiry.roles.get(name)?.role ?? 'selects';
    const isParent = this.inputs.lists.some((other) => other.input.dependsOn === name);
    if (role !== 'selects' && !isParent) {
      // "Last 30 days" and "last 365 days" begin alike.
      const graded = role === 'nothing' && input.options.every(({ label }) => /\d/.test(label));
      if (graded && probes[0]) this.variants.suspect(name, probes[0]);
      return;
    }
    if (!remembered && (yield* this.standsForAll(list, sample))) {
      list.leaveOpenAt(input.initial);
      return;
    }
    // Beside a keyword box, a list that no field shows more likely says how words are matched.
    if (list.field === undefined && this.inputs.boxes.some((box) => entry.requires(box.name))) {
      inquiry.allowFor();
      return;
    }
    if (role !== 'selects') inquiry.roles.set(name, { role: 'selects', evidence: 'another list follows it' });
    entry.require(withParents([list], this.inputs.lists).map((each) => each.name));
  }

  /** Whether the initial value means "any" in words that are not on the list. */
  private *standsForAll(list: List, { query, sample, reading }: Slice): Task<boolean> {
    const { initial, options } = list.input;
    const shown = list.tallyOf(sample);
    if (shown.size > 0) return !shown.has(initial);
    if (!options.some((option) => option.value === initial && isSentinel(option))) return false;
    for (const { value } of options.filter((option) => option.value !== initial).slice(0, OVERLAP_PROBES)) {
      const { firstPage } = yield* this.inquiry.peek({ ...query, [list.name]: value });
      if (firstPage.some((key) => reading?.keys.has(key))) return true;
    }
    return options.length === 1;
  }
}
