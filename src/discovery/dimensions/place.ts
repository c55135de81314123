import type { FoundRecord } from '../../extract/answer.js';
import type { Query } from '../../forms/model.js';
import { textsOf } from '../fields.js';
import { type Cell, centreOf, type Circle, METRICS, type Point, quartersOf, WORLD } from '../geometry.js';
import type { Gap } from '../plan.js';
import { PROVEN, type Slice, type Split, UNBOUNDED, unanswered, unproven } from '../slice.js';
import type { Task } from '../tasks.js';
import { TUNING } from '../tuning.js';
import { Dimension, type Shape } from './dimension.js';

const { smallestCell, checkedRecords, surroundings, mostEmpties, trustedRadius, widestRadius } = TUNING.place;

/**
 * A locator that gives the records nearest to a point. Each answer clears a circle, out to its farthest record, and
 * the point is moved until the circles cover the globe. One that also has a radius is searched around its records.
 */
export class PlaceSearch extends Dimension {
  override readonly indispensable = true;

  override guesses(): Query[] {
    return [{ [this.name]: this.input.initial || '0,0' }];
  }

  override shape(slice: Slice): Shape | undefined {
    return slice.bound.includes(this.name) ? undefined : { costOf: (size) => size };
  }

  override *split(slice: Slice, split: Split): Task {
    const area = new Area(this.pointOf.bind(this));
    const { client, limits } = this.context;
    const gaps: Gap[] = [];
    const name = this.name;
    const doubt = (reason: string, query = slice.query): void => {
      if (!gaps.some((gap) => gap.reason === reason)) gaps.push({ query, outcome: 'cut', reason, hidden: null });
    };

    function* ask(centre: Point): Task {
      const part = slice.narrow(name, { [name]: centre.map((degrees) => Number(degrees.toFixed(6))).join() });
      // A locator that pages through everything is left once its pages bring nothing new.
      const results = (part.results = yield* client.read(part.query, ({ lastPage }) =>
        lastPage.every((key) => slice.records.has(key)),
      ));
      if (!area.hasRadius) yield* client.confirm([results]);
      split.parts.push(part);
      part.addResults();
      const { failure, ended, rows, sample } = results;
      if (failure) gaps.push(unanswered(part.query, failure));
      area.add(centre, sample, ended && rows < limits.longest);
    }

    /** `nearby` are those of the first `known` circles that may touch the cell. */
    function* cover(cell: Cell, nearby: readonly Circle[], known: number): Task {
      if (client.halted || gaps.length > TUNING.failures.inARow || !area.isWorthSearching(cell)) return;
      const isClear = (at: Point, margin = 0): boolean =>
        [...nearby, ...area.circles.slice(known)].some((circle) => area.holds(circle, at, margin));
      const centre = centreOf(cell);
      if (isClear(centre, cell.size)) return;
      if (cell.size <= smallestCell) {
        yield* ask(centre);
        if (!isClear(centre, cell.size))
          doubt('more records lie at one point than an answer shows', { [name]: centre.join() });
        return;
      }
      const quarters = quartersOf(cell).filter((quarter) => area.isWorthSearching(quarter));
      for (const at of quarters.map(centreOf)) if (!isClear(at)) yield* ask(at);
      const touching = [...nearby, ...area.circles.slice(known)].filter((circle) =>
        area.holds(circle, centre, -cell.size),
      );
      const count = area.circles.length;
      for (const quarter of quarters) yield* cover(quarter, touching, count);
    }

    this.context.learn(name, { evidence: 'answers hold the records nearest to it' });
    const [latitude = 0, longitude = 0] = (this.input.initial || '0,0').split(',').map(Number);
    yield* ask([latitude || 0, longitude || 0]);
    if (area.points.size === 0) doubt('its records do not show where they are');
    // Records found at the edge of the area widen it.
    for (let found = 0; found < area.points.size; ) {
      found = area.points.size;
      for (const cell of WORLD) yield* cover(cell, [], 0);
    }
    if (area.hasRadius) doubt('it searches within a radius, so only the surroundings of its records were covered');
    if (area.isIrregular) doubt('its answers are not the nearest records');
    if (client.halted) doubt(client.halted.reason);
    if (gaps.length === 0)
      this.context.evidence.add(`the circles around ${area.circles.length} points cover the globe`);
    split.assess = () => (gaps.length === 0 ? PROVEN : unproven(UNBOUNDED, gaps));
  }

  private pointOf({ fields }: FoundRecord): Point | undefined {
    const [latitude = Number.NaN, longitude = Number.NaN] = (this.input.coordinates ?? []).map((field) =>
      Number.parseFloat(textsOf(fields, field)[0]?.replace(',', '.') ?? ''),
    );
    return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? [latitude, longitude] : undefined;
  }
}

/** The circles in which every record is known. */
class Area {
  readonly circles: Circle[] = [];
  readonly points = new Map<string, Point>();
  /** An answer came empty, so the site looks no farther than some distance. */
  hasRadius = false;
  /** An answer left out a nearer record by every measure of distance. */
  isIrregular = false;
  /** The places in METRICS of those that agree with all answers. A circle holds only what it holds by each. */
  private metrics = [...METRICS.keys()];
  /** By each metric, the farthest that an answer has reached. */
  private reach = METRICS.map(() => 0);
  private bounds = { low: [90, 180], high: [-90, -180] };
  private emptiesInARow = 0;

  constructor(private readonly pointOf: (record: FoundRecord) => Point | undefined) {}

  /** A `short` answer had room for more, so it holds all within the site's radius. */
  add(centre: Point, records: readonly FoundRecord[], short: boolean): void {
    const shown = new Map(
      records.flatMap((record) => [this.pointOf(record)].flatMap((at) => (at ? [[record.id, at] as const] : []))),
    );
    const radii = METRICS.map((distance) => Math.max(0, ...[...shown.values()].map((at) => distance(centre, at))));
    const absent = [...this.points].slice(-checkedRecords).filter(([id]) => !shown.has(id));
    const agreeing = this.metrics.filter((i) => !absent.some(([, at]) => this.isWithin({ centre, radii }, at, i)));
    if (agreeing.length > 0) this.metrics = agreeing;
    else this.isIrregular = true;
    this.reach = this.reach.map((reach, i) => Math.max(reach, radii[i] ?? 0));
    this.circles.push({ centre, radii: short || records.length === 0 ? this.reach : radii });
    this.hasRadius ||= records.length === 0;
    this.emptiesInARow = records.length === 0 ? this.emptiesInARow + 1 : 0;
    for (const [id, at] of shown) {
      this.points.set(id, at);
      const { low, high } = this.bounds;
      this.bounds = {
        low: at.map((each, i) => Math.min(each, low[i] ?? 0)),
        high: at.map((each, i) => Math.max(each, high[i] ?? 0)),
      };
    }
  }

  /** Whether a circle holds everything within `margin` of a point. */
  holds(circle: Circle, at: Point, margin: number): boolean {
    return this.metrics.every((i) => this.isWithin(circle, at, i, margin));
  }

  isWorthSearching({ corner, size }: Cell): boolean {
    if (!this.hasRadius) return true;
    const padding = surroundings * Math.max(...this.reach);
    const { low, high } = this.bounds;
    const isNear = corner.every(
      (each, i) => each <= (high[i] ?? 0) + padding && each + size >= (low[i] ?? 0) - padding,
    );
    return isNear && this.emptiesInARow < mostEmpties;
  }

  /** Records as far away as the last one shown may have been left out, and the site's own measure differs a little. */
  private isWithin({ centre, radii }: Circle, at: Point, metric: number, margin = 0): boolean {
    return (METRICS[metric]?.(centre, at) ?? 0) + margin < Math.min(widestRadius, (radii[metric] ?? 0) * trustedRadius);
  }
}
