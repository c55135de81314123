import type { Input, Query } from '../../forms/model.js';
import type { Fields } from '../../extract/answer.js';
import { textsOf } from '../fields.js';
import type { Measure } from '../../text/values.js';
import { dayOf } from '../../text/dates.js';
import type { Scale } from './scale.js';

/** Steps of a scale, both ends included. */
export type Span = readonly [low: number, high: number];

/** The inputs of a range. For an input that takes one exact number or day, they are the same. */
export type Pair = readonly [lower: Input, upper: Input];

/** The field of a record that obeys a range. */
export interface MeasuredField {
  readonly field: string;
  readonly measure: Measure;
}

/** How a range is put to a site. */
export class Bounds {
  /** 1 at an end that leaves out the records on its bound. */
  padding: readonly [lower: number, upper: number] = [0, 0];
  /** The most steps that may be written, both ends counted. */
  maxWidth = Infinity;
  /** The widest span that the site takes, or with `maxWidth` the widest that it might. */
  limits: Span = [-Infinity, Infinity];

  /** A step near which records lie, where no field tells. */
  anchor: number | undefined;
  /** Whether `limits` are so wide that no record can lie outside. */
  holdsAll = true;
  /** The bounds that the user pinned. Nothing outside them is ever asked. */
  private readonly pinnedSpan: Span;

  constructor(
    readonly pair: Pair,
    private readonly pinned: Query,
    readonly scale: Scale,
    readonly measured?: MeasuredField,
  ) {
    const [low, high] = pair.map(({ name }) => (pinned[name] ? (scale.read(pinned[name]) ?? Number.NaN) : undefined));
    this.pinnedSpan = [low ?? -Infinity, high ?? Infinity];
  }

  /** Whether the pinned bounds are written in this format. */
  get plausible(): boolean {
    return !this.pinnedSpan.some(Number.isNaN);
  }

  /** Whether records lie between steps, as prices with cents do where the input takes whole numbers. */
  get coarse(): boolean {
    return this.scale.kind === 'number' && (this.measured?.measure.decimals ?? 0) > this.scale.decimals;
  }

  /** The most steps that one query can cover. */
  get reach(): number {
    return Math.max(1, this.maxWidth - this.padding[0] - this.padding[1]);
  }

  /** The values that match every record in `span`. */
  covering([low, high]: Span): Query {
    const [least, most] = this.limits;
    return this.written([Math.max(least, low - this.padding[0]), Math.min(most, high + this.padding[1])]);
  }

  written([low, high]: Span): Query {
    const [lower, upper] = this.pair;
    const [least, most] = this.pinnedSpan;
    return {
      [lower.name]: low <= least ? (this.pinned[lower.name] ?? '') : this.scale.write(Math.min(low, most)),
      [upper.name]: high >= most ? (this.pinned[upper.name] ?? '') : this.scale.write(Math.max(high, least)),
    };
  }

  stepOf(fields: Fields): number | undefined {
    const [text] = this.measured ? textsOf(fields, this.measured.field) : [];
    const value = text === undefined ? undefined : this.measured?.measure.read(text);
    return value === undefined ? undefined : this.scale.stepOf(value);
  }

  stepsOf(records: readonly { fields: Fields }[]): number[] {
    return records.flatMap(({ fields }) => this.stepOf(fields) ?? []);
  }

  /** Where most sites' records lie. */
  likelySpan(today: string): Span {
    const { scale } = this;
    return scale.kind === 'date' ? [dayOf(today) - 40 * 365, dayOf(today)] : [0, scale.stepOf(1e6)];
  }

  /** Spans that should hold every record, the widest first. Sites refuse bounds that they find absurd. */
  wideSpans(today: string, signed: boolean): Span[] {
    const { scale } = this;
    const [lower, upper] = this.pair;
    const marked = (text: string | undefined, otherwise: number): number => {
      const value = scale.kind === 'date' ? dayOf(text ?? '') : Number(text || Number.NaN);
      return scale.stepOf(Number.isNaN(value) ? otherwise : value);
    };
    const most = 10 ** Math.min(9, upper.maxLength ?? 9) - 1;
    const spans =
      scale.kind === 'date'
        ? [
            ['1000-01-01', '2999-12-31'],
            ['1900-01-01', '2099-12-31'],
            ['1900-01-01', today],
            ['1970-01-01', today],
          ].map((days) => days.map(dayOf))
        : [...(signed ? [[-most, most]] : []), [0, most], [0, 99_999], [1000, 2999]];
    const [least, greatest] = this.pinnedSpan.map((step) => (Number.isFinite(step) ? step : undefined));
    return spans.map(([low = 0, high = 0]) => [least ?? marked(lower.min, low), greatest ?? marked(upper.max, high)]);
  }
}
