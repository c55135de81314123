import { splitIdentifiers } from '../../forms/elements.js';
import type { Query } from '../../forms/model.js';
import { runsOf } from '../../text/words.js';
import { median } from '../../collections.js';
import { kindOf, measureOf } from '../../text/values.js';
import { Bounds, type MeasuredField, type Pair, type Span } from './bounds.js';
import { columnsOf } from '../fields.js';
import type { Context } from '../context.js';
import { looksDated } from '../looks.js';
import type { Results } from '../results.js';
import { dateFormats, numberFormats, Scale } from './scale.js';
import type { Slice } from '../slice.js';
import type { Task } from '../tasks.js';
import { TUNING } from '../tuning.js';

/** How many of the wide spans leave room for any record. */
const SPANS_HOLDING_ALL = { date: 3, number: 2 };
/** Widths that sites allow, in steps: years, quarters, months and weeks, as counted with either end or both. */
const WIDTHS = [1, 2, 3, 5, 7, 10, 14, 28, 30, 31, 60, 90, 100, 180, 365, 730, 1000, 1825, 3650, 10_000, 100_000];

/** The formats to try where no field tells more. */
export function blindScales([lower]: Pair, language: string): Scale[] {
  const [dates, numbers] = [dateFormats(lower, language), numberFormats(lower, 0)];
  return (looksDated(lower) ? [...dates, ...numbers] : [...numbers, ...dates]).map((format) => new Scale(format));
}

/** Finds out by probes how a pair of inputs bounds the records of one slice. */
export class Calibration {
  constructor(
    private readonly pair: Pair,
    private readonly slice: Slice,
    private readonly context: Context,
    private readonly probe: (values: Query) => Task<Results>,
  ) {}

  /** Undefined if the pair does not behave as a range. */
  *run(): Task<Bounds | undefined> {
    const recalled = this.recall();
    if (
      recalled?.plausible &&
      (recalled.measured || recalled.maxWidth === Infinity) &&
      (yield* this.findLimits(recalled))
    )
      return recalled;
    const candidates = this.candidates().slice(0, TUNING.range.trials);
    for (const bounds of candidates) {
      if (!(yield* this.findPadding(bounds, bounds === candidates[0]))) continue;
      if (!(yield* this.findLimits(bounds))) yield* this.findWidth(bounds);
      return bounds;
    }
    return yield* this.findBlind();
  }

  private get exact(): boolean {
    return this.pair[0] === this.pair[1];
  }

  private recall(): Bounds | undefined {
    const [lower, upper] = this.pair.map(({ name }) => this.context.roles.get(name));
    if (lower?.format === undefined) return undefined;
    const measured = this.measuredFields().find(({ field }) => field === lower.field);
    const bounds = this.boundsFor(new Scale(lower.format), measured);
    bounds.padding = [Number(lower.exclusive === true), Number(upper?.exclusive === true)];
    bounds.maxWidth = lower.maxWidth ?? Infinity;
    return bounds;
  }

  /** Fields that hold dates or numbers, those named like the inputs first. */
  private measuredFields(): MeasuredField[] {
    const words = (text: string): string[] => runsOf(splitIdentifiers(text)).map((word) => word.slice(0, 4));
    const named = new Set(this.pair.flatMap(({ name, label }) => words(`${name} ${label}`)));
    const dated = looksDated(this.pair[0]);
    return [...columnsOf(this.slice.sample)]
      .flatMap(([field, rows]) => {
        const texts = rows.flatMap(([text]) => text ?? []);
        const measure = measureOf(texts, this.context.form.language);
        const likeness =
          3 * Number(words(field).some((word) => named.has(word))) + 2 * Number(dated === (measure?.kind === 'date'));
        return measure ? { field, measure, score: likeness + Number(kindOf(texts[0] ?? '') === 'price') } : [];
      })
      .sort((a, b) => b.score - a.score);
  }

  /** Each field with each format, the unlikely formats of one field after the likeliest of the next. */
  private candidates(): Bounds[] {
    const [lower] = this.pair;
    return this.measuredFields()
      .flatMap((measured, place) => {
        const { kind, decimals, mark } = measured.measure;
        const formats =
          kind === 'date' ? dateFormats(lower, this.context.form.language) : numberFormats(lower, decimals, mark);
        return formats.map((format, i) => ({
          bounds: this.boundsFor(new Scale(format), measured),
          rank: 2 * place + i,
        }));
      })
      .sort((a, b) => a.rank - b.rank)
      .map(({ bounds }) => bounds)
      .filter(({ plausible }) => plausible);
  }

  /** A sampled value that no other format reads the same: a day past the 12th, a number with a fraction. */
  private tellingStep(bounds: Bounds): number {
    const steps = bounds.stepsOf(this.slice.sample);
    const isTelling = (step: number): boolean =>
      bounds.scale.kind === 'date' ? String(bounds.scale.save(step - 1)).slice(-2) > '12' : step % 10 !== 0;
    return median(steps.some(isTelling) ? steps.filter(isTelling) : steps);
  }

  /** Asks for spans around a known record. The tightest one that returns it shows which ends include their bound. */
  private *findPadding(bounds: Bounds, likely: boolean): Task<boolean> {
    if (((likely && !bounds.coarse) || this.exact) && (yield* this.obeys(bounds, 0, 0))) return true;
    if (this.exact || !(yield* this.obeys(bounds, 1, 1))) return false;
    const below = !(yield* this.obeys(bounds, 0, 1));
    // "Up to 33" leaves out 33.45, even if it returns a record at 33.00.
    const above = bounds.coarse || !(yield* this.obeys(bounds, 1, 0));
    bounds.padding = [Number(below), Number(above)];
    return true;
  }

  /** Whether a span around the telling step returns its records, and none from outside. */
  private *obeys(bounds: Bounds, below: number, above: number): Task<boolean> {
    const step = this.tellingStep(bounds);
    const answer = yield* this.ask(bounds, [step - below, step + above]);
    const steps = bounds.stepsOf(answer.sample);
    if (steps.length === 0 || steps.some((each) => each < step - below || each > step + above)) return false;
    const returned = new Set(answer.sample.map(({ id }) => id));
    if (this.slice.sample.every(({ id, fields }) => bounds.stepOf(fields) !== step || returned.has(id))) return true;
    // An answer that goes on may hold them further down.
    return this.context.limits.endingOf(answer) !== 'whole' && (steps.includes(step) || below + above === 2);
  }

  /** Returns whether the site takes a span that holds everything, or is known not to. */
  private *findLimits(bounds: Bounds): Task<boolean> {
    const steps = bounds.stepsOf(this.slice.sample);
    const required = Object.hasOwn(this.slice.query, this.pair[0].name) && this.slice.query[this.pair[0].name] !== '';
    const spans = bounds.wideSpans(this.context.settings.today, required || steps.some((step) => step < 0));
    bounds.limits = spans[0] ?? bounds.limits;
    if (this.exact) bounds.maxWidth = 1;
    if (bounds.maxWidth < Infinity) return true;
    for (const span of spans) {
      const answer = yield* this.ask(bounds, span);
      if (answer.empty) this.context.assumedEmpty.add(answer);
      if (answer.lost)
        this.context.doubt(answer.query, `a wide span of ${this.context.labelOf(this.pair[0].name)} failed`);
      if (answer.rows === 0 || (answer.total ?? Infinity) < (this.slice.results?.total ?? 0) / 2) continue;
      bounds.limits = span;
      bounds.holdsAll = spans.indexOf(span) < SPANS_HOLDING_ALL[bounds.scale.kind];
      return true;
    }
    return false;
  }

  private *findWidth(bounds: Bounds): Task {
    const step = this.tellingStep(bounds) + bounds.padding[1];
    const least = 1 + bounds.padding[0] + bounds.padding[1];
    let [taken, refused] = [WIDTHS.indexOf(least), WIDTHS.length];
    while (refused - taken > 1) {
      const middle = (taken + refused) >> 1;
      const width = WIDTHS[middle] ?? 1;
      const low = Math.max(bounds.limits[0], step - width + 1);
      if ((yield* this.ask(bounds, [low, low + width - 1])).rows > 0) taken = middle;
      else refused = middle;
    }
    bounds.maxWidth = WIDTHS[taken] ?? least;
  }

  /** Without a field, a format is right if everything lies in its widest span and not in its first steps. */
  private *findBlind(): Task<Bounds | undefined> {
    const formats = blindScales(this.pair, this.context.form.language).map((scale) => this.boundsFor(scale));
    const asked = formats.filter((bounds) => this.spanAsked(bounds));
    for (const bounds of (asked.length > 0 || this.exact ? asked : formats)
      .filter(({ plausible }) => plausible)
      .slice(0, TUNING.range.blindFormats)) {
      bounds.padding = [0, Number(!this.exact)];
      if (!(yield* this.findLimits(bounds)) || this.exact) {
        // The window that opened the form is the only width known to be taken.
        const [low, high] = this.spanAsked(bounds) ?? [];
        if (low === undefined || high === undefined) continue;
        return Object.assign(bounds, { anchor: high, maxWidth: high - low + 1, padding: [0, Number(high > low)] });
      }
      const [low] = bounds.limits;
      const [all, few] = [yield* this.ask(bounds, bounds.limits), yield* this.ask(bounds, [low, low + 1])];
      if (!few.isLike(all)) return bounds;
    }
    return undefined;
  }

  private spanAsked({ scale }: Bounds): Span | undefined {
    const [low, high] = this.pair.map(({ name }) => scale.read(this.slice.query[name] ?? ''));
    return low === undefined || high === undefined ? undefined : [low, high];
  }

  private boundsFor(scale: Scale, measured?: MeasuredField): Bounds {
    return new Bounds(this.pair, this.context.settings.pinned, scale, measured);
  }

  private ask(bounds: Bounds, span: Span): Task<Results> {
    return this.probe(bounds.written(span));
  }
}
