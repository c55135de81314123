import { sum } from '../collections.js';
import { type Query, queryKey } from '../forms/model.js';
import type { Context } from './context.js';
import type { Defaults } from './defaults.js';
import { Box } from './dimensions/box.js';
import type { Drill } from './drill.js';
import type { Entry } from './entry.js';
import type { Results } from './results.js';
import { type Counted, Slice } from './slice.js';
import type { Task } from './tasks.js';
import { TUNING } from './tuning.js';
import { assess, combine, isSettled } from './verdict.js';

const { probes, probePages, sampledRecords, sampledSlices, mostRoots } = TUNING.audit;

/** Tries to find a record that the harvest lacks, and goes on harvesting wherever it finds one. */
export class Audit {
  /** `roots` are the widest slices: the base, and then any other setting that showed records beyond it. */
  constructor(
    private readonly roots: Slice[],
    private readonly drill: Drill,
    private readonly entry: Entry,
    private readonly context: Context,
  ) {}

  /** Asks what was harvested again under each other value of a default. */
  *checkDefaults({ alternatives, inner }: Defaults): Task {
    const { roots, context } = this;
    const all = [...alternatives, ...(this.assess().proven ? inner : [])];
    const tries = new Map(all.map((values) => [queryKey(values), values]));
    // A root or a try that is added meanwhile is checked in its turn.
    for (const root of roots) {
      yield* this.confirmTogether(root, [...tries.values()]);
      for (const values of tries.values()) {
        const query = { ...root.query, ...values };
        if (this.isRoot(query) || !(yield* this.showsMore(root, values))) continue;
        // Only some values of a list were to be tried. If one shows more, any may, the base's own included.
        for (const input of context.form.inputs.filter(({ name }) => Object.hasOwn(values, name))) {
          for (const other of input.options.map(({ value }) => ({ [input.name]: value })))
            tries.set(queryKey(other), other);
          const role = context.roleOf(input.name);
          if (role === 'nothing' || (role === 'sorts' && assess(root, context).proven))
            context.learn(input.name, { role: 'selects', evidence: 'another value shows further records' });
        }
        if (roots.length >= mostRoots) {
          context.doubt(query, 'too many settings each show other records');
          return;
        }
        // A list's other values do not lie within this one, so it must not split the new root.
        yield* this.drill.cover(this.addRoot(new Slice(query, [...root.bound, ...Object.keys(values)])));
      }
    }
  }

  /** Spends a few requests where a record that the harvest lacks is likeliest. */
  *probe(): Task {
    const { context, drill } = this;
    const { client } = context;
    const [root] = this.roots;
    if (!root || !this.assess().proven) return;
    const slice = root.results ? root : yield* this.entry.sample();
    const dimensions = drill.dimensions.filter(({ name }) => !this.entry.requires(name) && !context.setAside.has(name));
    const tries = dimensions
      .flatMap((dimension) =>
        (dimension.likelyGaps?.(slice) ?? []).map((values, turn) => ({ dimension, values, turn })),
      )
      .filter(
        ({ dimension }, i, all) =>
          !(dimension instanceof Box) || all.findIndex((each) => each.dimension instanceof Box) === i,
      )
      .sort((a, b) => a.turn - b.turn)
      .slice(0, probes);
    for (const { dimension, values } of tries) {
      const enough = (read: Results): boolean =>
        this.lacks(read) || read.pages >= probePages || read.total !== undefined;
      const answer = yield* client.read({ ...slice.query, ...values }, enough);
      if (
        !this.lacks(answer) &&
        (answer.approximate || (answer.total ?? 0) <= client.seen.size * TUNING.limits.roundingSlack)
      )
        continue;
      context.doubt(
        answer.query,
        `${context.labelOf(dimension.name)} found records that the widest search does not show`,
      );
      const wider = this.addRoot(new Slice(root.query));
      yield* dimension.test(slice);
      yield* drill.divide(wider, dimension.shape?.(wider) && dimension);
      return;
    }
    if (tries.length > 0)
      context.evidence.add(
        `${tries.length === 1 ? 'a search' : `${tries.length} searches`} for records that the harvest might lack found none`,
      );
  }

  /** Confirms the empty answers that the verdict would rest on. */
  *confirmEmpties(): Task {
    const { context, drill } = this;
    const { client, assumedEmpty } = context;
    for (;;) {
      const { proven, empties } = this.assess();
      // Where nothing can be proven, they are asked again only of a site that has gone wrong before.
      const isShaky = client.reliability.falseEmpties > 0 || [...client.results.values()].some(({ lost }) => lost);
      const most = proven && context.doubts.length === 0 ? Infinity : isShaky ? 2 : 0;
      if (!empties.some(({ results }) => results && client.isUnconfirmed(results, most))) break;
      yield* drill.confirmEmpties(empties, most);
    }
    const { proven, empties } = this.assess();
    const assumed = [
      ...(client.reliability.falseEmpties > 0
        ? client.emptyProbes
        : proven && context.doubts.length === 0
          ? assumedEmpty
          : []),
    ];
    yield* client.confirm(assumed);
    for (const answer of assumed) {
      if (answer.rows === 0 && !answer.lost) continue;
      this.entry.sure = false;
      context.doubt(answer.query, 'the plan relied on an empty answer that did not hold');
    }
    if (empties.length > 0)
      context.evidence.add('each search that came empty did so again while the site was answering');
  }

  /** No search can match more records than there are, so one that counts more shows that the slices miss some. */
  checkTotals(): void {
    const { client, limits } = this.context;
    const most = client.seen.size + this.assess().unseen.high;
    for (const results of client.results.values()) {
      const total = limits.statedTotal(results) ?? 0;
      if (total > most * (limits.isPrecise(total) ? 1 : TUNING.limits.roundingSlack))
        this.context.doubt(results.query, 'one search counts more records than the harvest found');
    }
  }

  /** Empty answers that are confirmed together share their control queries. */
  private *confirmTogether(root: Slice, tries: readonly Query[]): Task {
    const { client } = this.context;
    if (!assess(root, this.context).proven) return;
    const answers: Results[] = [];
    for (const values of tries) {
      if (this.isRoot({ ...root.query, ...values })) continue;
      const known = this.knownSlices(root, values);
      if (!this.canAfford(known)) continue;
      for (const { query } of known) answers.push(yield* client.peek({ ...query, ...values }));
    }
    yield* client.confirm(answers);
  }

  /** Whether the slices of `root` hold further records under these values. If it cannot try all, that is a doubt. */
  private *showsMore(root: Slice, values: Query): Task<boolean> {
    const { context } = this;
    const { client, limits } = context;
    const label = Object.keys(values)
      .map((name) => context.labelOf(name))
      .join(', ');
    const { proven, mined } = assess(root, context);
    const total = proven ? undefined : limits.trustedTotal(root.results);
    const other = total && limits.statedTotal(yield* client.probe({ ...root.query, ...values }));
    if (total && other) return other > total || (yield* this.showsOthers(values));
    const known = this.knownSlices(root, values);
    const thorough = proven && this.canAfford(known);
    const slices = thorough ? known : yield* this.sampleOf(root, known);
    let sure = thorough;
    for (const { query, size } of slices) {
      // A total tells whether there is more. Without one, what is more may come last.
      const totalOf = (read: Results): number => {
        const total = limits.statedTotal(read) ?? Number.NaN;
        return total === size && thorough ? (limits.trustedTotal(read) ?? Number.NaN) : total;
      };
      const isMore = (read: Results): boolean =>
        this.lacks(read) || (totalOf(read) > size && limits.isPrecise(totalOf(read)));
      if (thorough) yield* client.confirm([yield* client.peek({ ...query, ...values })]);
      const answer = yield* client.read({ ...query, ...values }, (read) => totalOf(read) <= size || isMore(read));
      if (isMore(answer)) return true;
      const ending = limits.endingOf(answer);
      const isWhole = ending === 'whole' || (ending === 'doubtful' && !limits.looksLikeCap(answer.rows));
      sure &&= !answer.lost && (totalOf(answer) <= size || (isWhole && answer.repeats === 0));
      if (answer.lost) context.doubt(answer.query, `another value of ${label} could not be asked`);
    }
    if (slices.length === 0 && (yield* this.showsOthers(values))) return true;
    const share = TUNING.interval.unsampled / sum(slices, ({ size }) => size);
    if (sure) context.evidence.add(`other values of ${label} show no further record`);
    else if (!mined) context.doubt(values, `other values of ${label} were not tried on all records`, share);
    return false;
  }

  private canAfford(slices: readonly Counted[]): boolean {
    return sum(slices, ({ size }) => this.costOf(size)) <= this.context.allowance;
  }

  private costOf(size: number): number {
    const { limits } = this.context;
    return limits.largestTotal > 0 ? 1 : limits.pagesFor(size);
  }

  /** The widest slices within `slice` from which nothing is known to be missing, and whose size is no likely limit. */
  private knownSlices(slice: Slice, values: Query): readonly Counted[] {
    const { limits } = this.context;
    const { query, results, found, splits, counted } = slice;
    const parts = splits[0]?.parts.filter(({ bound }) => !Object.hasOwn(values, bound.at(-1) ?? '')) ?? [];
    const { gaps, mined } = assess(slice, this.context);
    const isKnown = results && isSettled(gaps) && !mined;
    if (isKnown && limits.trustedTotal(results) !== undefined) return [{ query, size: found }];
    const isFree = counted?.every((part) => Object.keys(values).every((name) => part.query[name] === query[name]));
    if (!results && isFree && counted && counted.length < parts.length) return counted;
    if (parts.length > 0) return parts.flatMap((part) => this.knownSlices(part, values));
    return isKnown ? (isFree && counted) || [{ query, size: found }] : [];
  }

  /** A few small slices. Where all are large, a narrower query within one serves. */
  private *sampleOf(root: Slice, known: readonly Counted[]): Task<Counted[]> {
    const distance = ({ size }: Counted): number => Math.abs(size - sampledRecords);
    const slices = known.filter(({ size }) => size > 0).sort((a, b) => distance(a) - distance(b));
    const [first] = slices;
    for (const dimension of first && this.costOf(first.size) > this.context.allowance ? this.drill.dimensions : []) {
      const parts = dimension.parts ? yield* dimension.parts(root) : [];
      const part = parts.findLast(({ sampled = 1, share }) => sampled > 0 && share < 0.5);
      if (!part) continue;
      const { query, rows } = yield* this.context.client.read({ ...first?.query, ...part.values });
      return [{ query, size: rows }];
    }
    let records = 0;
    return slices.slice(0, sampledSlices).filter(({ size }) => (records += size) - size < sampledRecords);
  }

  /** Where no slice is known in full, only a first page that shares nothing with the usual one tells. */
  private *showsOthers(values: Query): Task<boolean> {
    const { query, records } = yield* this.entry.sample();
    const { firstPage } = yield* this.context.client.peek({ ...query, ...values });
    return firstPage.length > 0 && this.roots.length === 1 && !firstPage.some((key) => records.has(key));
  }

  private lacks(results: Results): boolean {
    return results.exceeds({ has: (key) => this.roots.some(({ records }) => records.has(key)) });
  }

  private isRoot(query: Query): boolean {
    const initials = Object.fromEntries(this.context.form.inputs.map(({ name, initial }) => [name, initial]));
    const key = queryKey({ ...initials, ...query });
    return this.roots.some((root) => queryKey({ ...initials, ...root.query }) === key);
  }

  private addRoot(root: Slice): Slice {
    this.roots.push(root);
    return root;
  }

  private assess() {
    return combine(this.roots.map((root) => assess(root, this.context)));
  }
}
