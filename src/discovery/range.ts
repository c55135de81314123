import type { Query } from '../forms/model.js';
import type { Fields } from '../extract/answer.js';
import { Bounds, type Pair, type Span } from './bounds.js';
import { blindScales, Calibration } from './calibration.js';
import { readingCost } from './cost.js';
import { type Digger, type Dimension, lacking, type Part, type Shape } from './dimension.js';
import type { Inquiry } from './inquiry.js';
import type { Reading } from './reading.js';
import { dayOf } from '../text/dates.js';
import type { Slice, Split } from './slice.js';
import { pieceSize, Sweep } from './sweep.js';
import { inLanes, type Task, Turns } from './tasks.js';

/** Windows to look in where a site will not take a wide span: days before today, and width. */
const WINDOWS = [
  [0, 365],
  [0, 28],
  [0, 7],
  [365, 28],
  [730, 28],
  [1, 1],
  [1095, 7],
  [3, 1],
  [1825, 28],
] as const;
/** The share of the cap that remembered pieces fill, which leaves room for new records. */
const REMEMBERED_FILL = 0.9;
/** Pieces lost to overflows, ends and probes, for each range that is split. */
const SPARE_PIECES = 2;

const BLIND_PROBES = 8;

/** A pair of inputs that bound a number or a date. */
export class Range implements Dimension {
  readonly name: string;
  readonly looksRequired: boolean;
  private readonly turns = new Turns();
  private readonly spans = new WeakMap<Slice, Span>();
  private bounds: Bounds | undefined;

  constructor(
    private readonly pair: Pair,
    private readonly inquiry: Inquiry,
  ) {
    this.name = pair[0].name;
    this.looksRequired = pair.some(({ required }) => required);
  }

  get guesses(): Query[] {
    const [lower, upper] = this.pair;
    const { form, settings } = this.inquiry;
    const pinned = this.pair.filter(({ name }) => Object.hasOwn(settings.pinned, name)).length;
    if (pinned === 2) return [];
    const today = dayOf(settings.today);
    const ranked = blindScales(this.pair, form.language).flatMap((scale, place) => {
      const bounds = new Bounds(this.pair, settings.pinned, scale);
      if (!bounds.plausible) return [];
      const windows =
        scale.kind === 'date' ? WINDOWS.map(([back, width]): Span => [today - back - width + 1, today - back]) : [];
      const [widest, ...narrower] = lower === upper ? [] : bounds.wideSpans(settings.today, false);
      const spans = [...(widest ? [widest] : []), ...narrower.slice(-1), ...windows];
      return spans.map((span, i) => ({ values: bounds.written(span), rank: place + 1.5 * i }));
    });
    const preset =
      lower.initial && pinned === 0
        ? [{ values: { [lower.name]: lower.initial, [upper.name]: upper.initial }, rank: 0.5 }]
        : [];
    return [...ranked, ...preset].sort((a, b) => a.rank - b.rank).map(({ values }) => values);
  }

  shape(slice: Slice): Shape | undefined {
    const [low, high] = this.spanOf(slice);
    if (low >= high || this.inquiry.roles.get(this.name)?.role === 'nothing') return undefined;
    const costOf = (size: number): number => {
      const piece = Math.min(size, pieceSize(this.inquiry));
      return (size / piece + SPARE_PIECES) * readingCost(piece, this.inquiry);
    };
    return { costOf };
  }

  test(slice: Slice): Task {
    return this.turns.take(this.calibrate(slice));
  }

  *widest(slice: Slice): Task<Query | undefined> {
    yield* this.test(slice);
    const { bounds } = this;
    if (!bounds?.roomy) this.inquiry.allowFor(bounds ? undefined : Infinity);
    // A pair that could not be understood still opens the form with the values that worked.
    if (!bounds) return Object.fromEntries(this.pair.map(({ name }) => [name, slice.query[name] ?? '']));
    return bounds.maxWidth === Infinity ? bounds.written(bounds.limits) : undefined;
  }

  *parts(slice: Slice): Task<Part[]> {
    yield* this.test(slice);
    const { bounds } = this;
    const steps = bounds?.stepsOf(slice.sample).sort((a, b) => a - b) ?? [];
    const [low, high] = this.spanOf(slice);
    const middle = steps[steps.length >> 1];
    if (!bounds) return [];
    if (middle === undefined) return bounds.gauge ? [] : yield* this.blindHalves(slice, bounds);
    const halves: Span[] = [
      [Math.max(low, middle - bounds.reach), middle - 1],
      [middle, Math.min(high, middle + bounds.reach - 1)],
    ];
    return halves
      .filter(([from, to]) => from <= to)
      .map((span) => {
        const sampled = steps.filter((step) => step >= span[0] && step <= span[1]).length;
        return { values: bounds.covering(span), share: sampled / steps.length, sampled };
      });
  }

  *split(slice: Slice, split: Split, digger: Digger): Task {
    const { bounds, inquiry } = this;
    if (!bounds) return;
    const whole = this.spanOf(slice);
    const pieceFor = (span: Span): Slice => {
      const piece = slice.narrow(this.name, bounds.covering(span));
      this.spans.set(piece, span);
      return piece;
    };
    const cover = (piece: Slice): Task => {
      split.parts.push(piece);
      return digger.cover(piece);
    };
    function* read(span: Span): Task<{ found: number } | { cut: Reading }> {
      const piece = pieceFor(span);
      if (span[0] < span[1] && (yield* digger.isCut(piece)) && piece.reading) {
        slice.witness(piece.reading);
        return { cut: piece.reading };
      }
      yield* cover(piece);
      return { found: Math.max(piece.found, inquiry.cap.statedTotal(piece.reading) ?? 0) };
    }
    const remembered = bounds.maxWidth === Infinity ? this.piecesAt(split.at ?? [], whole, bounds) : [];
    if (remembered.length > 1)
      yield* inLanes(
        remembered,
        (span) => cover(pieceFor(span)),
        () => lacking(slice, inquiry) !== 0,
      );
    else yield* new Sweep(slice, bounds, inquiry, read).run(whole);
    // Only where the slice itself sets a bound can none of its records lack a value.
    const valued = this.pair.some(({ name }) => slice.query[name]);
    split.airtight = valued && bounds.roomy && bounds.gauge !== undefined && this.isTiled(split.parts, whole);
    split.at = this.cutsFor(split.parts, bounds);
  }

  pinpoint(fields: Fields): Query | undefined {
    const step = this.bounds?.stepOf(fields);
    return step === undefined ? undefined : this.bounds?.covering([step, step]);
  }

  /** Where no field shows the values: bisects until a cut leaves records on both sides. */
  private *blindHalves(slice: Slice, bounds: Bounds): Task<Part[]> {
    const { reading, query } = slice;
    const [least, most] = this.spanOf(slice);
    const likely = bounds.likelySpan(this.inquiry.settings.today);
    let [low, high] = [Math.max(least, likely[0]), Math.min(most, likely[1])];
    for (let probes = 0; reading && bounds.maxWidth === Infinity && low < high && probes < BLIND_PROBES; probes++) {
      const cut = bounds.scale.middle(low, high);
      const halves = [bounds.covering([least, cut]), bounds.covering([cut + 1, most])];
      const lower = yield* this.inquiry.peek({ ...query, ...halves[0] });
      if (lower.failure) break;
      if (lower.rows === 0) low = cut + 1;
      else if (lower.isLike(reading)) high = cut;
      else return halves.map((values) => ({ values, share: 0.5 }));
    }
    return [];
  }

  private *calibrate(slice: Slice): Task {
    const { roles } = this.inquiry;
    if (this.bounds || roles.get(this.name)?.role === 'nothing') return;
    const bounds = (this.bounds = yield* new Calibration(this.pair, slice, this.inquiry).run());
    const [lower, upper] = this.pair;
    if (!bounds) {
      for (const { name } of this.pair)
        roles.set(name, { role: 'nothing', evidence: 'no number or date narrows the answer' });
      return;
    }
    const field = bounds.gauge?.field;
    const evidence = field === undefined ? 'a narrow span gives other records' : `answers keep ${field} within it`;
    const maxWidth = bounds.maxWidth < Infinity ? bounds.maxWidth : undefined;
    const [below, above] = bounds.padding.map((steps) => steps > 0 || undefined);
    roles.set(upper.name, { role: 'to', evidence, exclusive: above });
    roles.set(lower.name, {
      role: lower === upper ? 'selects' : 'from',
      evidence,
      field,
      format: bounds.scale.format,
      exclusive: below,
      maxWidth,
    });
  }

  private spanOf(slice: Slice | undefined): Span {
    if (!slice) return this.bounds?.limits ?? [-Infinity, Infinity];
    return this.spans.get(slice) ?? this.spanOf(slice.parent);
  }

  private piecesAt(cuts: NonNullable<Split['at']>, [low, high]: Span, { scale }: Bounds): Span[] {
    const inner = cuts.map((cut) => scale.load(cut)).filter((step) => step > low && step <= high);
    const starts = [low, ...new Set(inner.sort((a, b) => a - b))];
    return starts.map((start, i) => [start, (starts[i + 1] ?? high + 1) - 1]);
  }

  private isTiled(pieces: readonly Slice[], [low, high]: Span): boolean {
    const spans = pieces.map((piece) => this.spanOf(piece));
    return spans.reduce((steps, [from, to]) => steps + to - from + 1, 0) === high - low + 1;
  }

  /** Where to cut next time: as now, but with neighbours joined that fit together. */
  private cutsFor(pieces: readonly Slice[], { scale }: Bounds): Split['at'] {
    const room = (this.inquiry.cap.value ?? Infinity) * REMEMBERED_FILL;
    const cuts: number[] = [];
    let held: number | undefined;
    for (const piece of pieces.toSorted((a, b) => this.spanOf(a)[0] - this.spanOf(b)[0])) {
      const starts = held !== undefined && held + piece.found > room;
      if (starts) cuts.push(this.spanOf(piece)[0]);
      held = (starts ? 0 : (held ?? 0)) + piece.found;
    }
    return cuts.map((step) => scale.save(step));
  }
}
