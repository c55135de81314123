import { sum } from '../../collections.js';
import type { Fields } from '../../extract/answer.js';
import type { Query } from '../../forms/model.js';
import { dayOf } from '../../text/dates.js';
import type { Context } from '../context.js';
import { looksDated } from '../looks.js';
import { Bounds, type Pair, type Span } from '../ranges/bounds.js';
import { blindScales, Calibration } from '../ranges/calibration.js';
import { type PieceReader, pieceSize, Sweep } from '../ranges/sweep.js';
import type { Slice, Split } from '../slice.js';
import { inParallel, type Task } from '../tasks.js';
import { TUNING } from '../tuning.js';
import { isDone } from '../verdict.js';
import { Dimension, type Harvester, type Part, type Shape } from './dimension.js';

const { windows, rememberedFill, sparePieces, blindProbes, quantiles } = TUNING.range;

/** A pair of inputs that bound a number or a date, or one input that takes an exact one. */
export class Range extends Dimension {
  private readonly spans = new WeakMap<Slice, Span>();
  private bounds: Bounds | undefined;

  constructor(
    readonly pair: Pair,
    context: Context,
  ) {
    super(pair[0], context);
  }

  override guesses(): Query[] {
    const [lower, upper] = this.pair;
    const { form, settings } = this.context;
    const pinned = this.pair.filter(({ name }) => this.context.isPinned(name)).length;
    if (pinned === 2) return [];
    const today = dayOf(settings.today);
    const ranked = blindScales(this.pair, form.language).flatMap((scale, place) => {
      const bounds = new Bounds(this.pair, settings.pinned, scale);
      if (!bounds.plausible) return [];
      const recent = windows.map(({ back, days }): Span => [today - back - days + 1, today - back]);
      const [widest, ...narrower] = lower === upper ? [] : bounds.wideSpans(settings.today, false);
      const spans = [...(widest ? [widest] : []), ...narrower.slice(-1), ...(scale.kind === 'date' ? recent : [])];
      return spans.map((span, i) => ({ values: bounds.written(span), rank: place + 1.5 * i }));
    });
    const preset = { values: { [lower.name]: lower.initial, [upper.name]: upper.initial }, rank: 0.5 };
    if (lower.initial && pinned === 0) ranked.push(preset);
    return ranked.sort((a, b) => a.rank - b.rank).map(({ values }) => values);
  }

  override shape(slice: Slice): Shape | undefined {
    const [low, high] = this.spanOf(slice);
    if (low >= high || this.context.roleOf(this.name) === 'nothing') return undefined;
    const costOf = (size: number): number => {
      const piece = Math.min(size, pieceSize(this.context));
      return (size / piece + sparePieces) * this.context.readingCost(piece);
    };
    return { costOf };
  }

  override *widest(slice: Slice): Task<Query | undefined> {
    yield* this.test(slice);
    const { bounds, context } = this;
    const reason = `${context.labelOf(this.name)} could not be set wide enough to hold every record`;
    if (!bounds?.holdsAll) context.doubt(slice.query, reason, bounds && TUNING.interval.share);
    // A pair that could not be understood still opens the form with the values that worked.
    if (!bounds) return Object.fromEntries(this.pair.map(({ name }) => [name, slice.query[name] ?? '']));
    return bounds.maxWidth === Infinity ? bounds.written(bounds.limits) : undefined;
  }

  /** Blank dates may stand for the last few weeks. */
  override *alternatives(slice: Slice): Task<Query[]> {
    const { context, pair } = this;
    if (pair[0] === pair[1] || !looksDated(this.input) || pair.some(({ name }) => context.isPinned(name))) return [];
    if (slice.query[this.name]) return [];
    yield* this.test(slice);
    const { bounds } = this;
    if (bounds?.maxWidth === Infinity) return bounds.scale.kind === 'date' ? [bounds.written(bounds.limits)] : [];
    context.doubt(slice.query, `nothing shows that a blank ${context.labelOf(this.name)} means any date`);
    return [];
  }

  /** The days before the oldest record. A lone date input may be a lower bound that is "this year" when blank. */
  override likelyGaps(slice: Slice): Query[] {
    const { bounds, context, pair } = this;
    if (!looksDated(this.input) || slice.query[this.name]) return [];
    const [scale] = blindScales(pair, context.form.language);
    if (pair[0] === pair[1] && scale) return [{ [this.name]: this.input.min ?? scale.write(dayOf('1970-01-02')) }];
    const oldest = Math.min(...(bounds?.stepsOf(context.client.seen.sample) ?? []));
    return bounds && bounds.reach < Infinity && oldest < Infinity
      ? [bounds.covering([oldest - bounds.reach, oldest - 1])]
      : [];
  }

  override *parts(slice: Slice): Task<Part[]> {
    yield* this.test(slice);
    const { bounds } = this;
    if (!bounds) return [];
    if (!bounds.measured) return yield* this.blindHalves(slice, bounds);
    const steps = bounds.stepsOf(slice.sample).sort((a, b) => a - b);
    const cuts = quantiles.flatMap((share) => steps[Math.floor(steps.length * share)] ?? []);
    return piecesAt(cuts, this.spanOf(slice)).flatMap(([low, high], i) => {
      // Where the width is limited, each piece keeps to the cut beside it.
      const span: Span =
        i === 0 ? [Math.max(low, high - bounds.reach + 1), high] : [low, Math.min(high, low + bounds.reach - 1)];
      const sampled = steps.filter((step) => step >= span[0] && step <= span[1]).length;
      return steps.length > 0 ? { values: bounds.covering(span), share: sampled / steps.length, sampled } : [];
    });
  }

  override *split(slice: Slice, split: Split, harvester: Harvester): Task {
    const { bounds, context } = this;
    if (!bounds) return;
    const whole = this.spanOf(slice);
    const pieceFor = (span: Span): Slice => {
      const piece = slice.narrow(this.name, bounds.covering(span));
      this.spans.set(piece, span);
      return piece;
    };
    const cover = (piece: Slice): Task => {
      split.parts.push(piece);
      return harvester.cover(piece);
    };
    const read: PieceReader = function* (span) {
      const piece = pieceFor(span);
      if (span[0] < span[1] && (yield* harvester.isCut(piece)) && piece.results) {
        slice.addDirect(piece.results);
        return { cut: piece.results };
      }
      yield* cover(piece);
      return { found: Math.max(piece.found, context.limits.statedTotal(piece.results) ?? 0) };
    };
    const remembered = piecesAt(split.at?.map((cut) => bounds.scale.load(cut)) ?? [], whole).map(pieceFor);
    if (remembered.length > 1 && bounds.maxWidth === Infinity)
      yield* inParallel(remembered, cover, () => !isDone(slice, context));
    else yield* new Sweep(slice, bounds, context, read).run(whole);

    // Only where the slice itself sets a bound can none of its records lack a value.
    const valued = this.pair.some(({ name }) => slice.query[name]);
    const covered = sum(split.parts, (piece) => this.spanOf(piece)[1] - this.spanOf(piece)[0] + 1);
    split.exhaustive =
      valued && bounds.holdsAll && bounds.measured !== undefined && covered === whole[1] - whole[0] + 1;
    this.remember(slice, split, bounds);
  }

  override pinpoint(fields: Fields): Query | undefined {
    const { bounds } = this;
    const step = bounds?.stepOf(fields);
    if (!bounds || step === undefined) return undefined;
    // Probes between steps cannot show whether the lower end leaves out a record that lies right on it.
    return bounds.covering([bounds.coarse && bounds.reach > 1 ? step - 1 : step, step]);
  }

  protected override *findRole(slice: Slice): Task {
    const { context, pair } = this;
    if (this.bounds || context.roleOf(this.name) === 'nothing') return;
    const bounds = yield* new Calibration(pair, slice, context, (values) => this.probe(slice, values)).run();
    this.bounds = bounds;
    if (!bounds) {
      for (const { name } of pair)
        context.learn(name, { role: 'nothing', evidence: 'no number or date narrows the answer' });
      return;
    }
    const field = bounds.measured?.field;
    const evidence = field === undefined ? 'a narrow span gives other records' : `answers keep ${field} within it`;
    const maxWidth = bounds.maxWidth < Infinity ? bounds.maxWidth : undefined;
    const [below, above] = bounds.padding.map((steps) => steps > 0 || undefined);
    const role = pair[0] === pair[1] ? 'selects' : 'from';
    context.learn(pair[1].name, { role: 'to', evidence, exclusive: above });
    context.learn(this.name, { role, evidence, field, format: bounds.scale.format, exclusive: below, maxWidth });
  }

  /** Where no field shows the values: bisects until a cut leaves records on both sides. */
  private *blindHalves(slice: Slice, bounds: Bounds): Task<Part[]> {
    const [least, most] = this.spanOf(slice);
    const likely = bounds.likelySpan(this.context.settings.today);
    let [low, high] = [Math.max(least, likely[0]), Math.min(most, likely[1])];
    for (
      let probes = 0;
      slice.results && bounds.maxWidth === Infinity && low < high && probes < blindProbes;
      probes++
    ) {
      const cut = bounds.scale.middle(low, high);
      const halves = [bounds.covering([least, cut]), bounds.covering([cut + 1, most])] as const;
      const lower = yield* this.probe(slice, halves[0]);
      if (lower.failure) break;
      if (lower.rows === 0) low = cut + 1;
      else if (lower.isLike(slice.results)) high = cut;
      else return halves.map((values) => ({ values, share: 0.5 }));
    }
    return [];
  }

  private spanOf(slice: Slice | undefined): Span {
    if (!slice) return this.bounds?.limits ?? [-Infinity, Infinity];
    return this.spans.get(slice) ?? this.spanOf(slice.parent);
  }

  /** Next time it is cut as now, but with neighbours joined that fit under the cap together. */
  private remember(slice: Slice, split: Split, bounds: Bounds): void {
    const room = (this.context.limits.cap ?? Infinity) * rememberedFill;
    const groups: Slice[][] = [];
    for (const piece of split.parts.toSorted((a, b) => this.spanOf(a)[0] - this.spanOf(b)[0])) {
      const last = groups.at(-1);
      if (last && sum([...last, piece], ({ found }) => found) <= room) last.push(piece);
      else groups.push([piece]);
    }
    const cuts = groups.slice(1).map(([first]) => this.spanOf(first)[0]);
    split.at = cuts.map((step) => bounds.scale.save(step));
    const queries = piecesAt(cuts, this.spanOf(slice)).map((span) => ({ ...slice.query, ...bounds.covering(span) }));
    split.joined = queries.map((query, i) => ({ query, parts: groups[i] ?? [] }));
  }
}

/** `span` in pieces, each after the first beginning at one of `cuts`. */
function piecesAt(cuts: readonly number[], [low, high]: Span): Span[] {
  const starts = [low, ...new Set(cuts.filter((step) => step > low && step <= high).sort((a, b) => a - b))];
  return starts.map((start, i) => [start, (starts[i + 1] ?? high + 1) - 1]);
}
