import type { Query } from '../forms/model.js';
import { best } from '../collections.js';
import { Chooser } from './choice.js';
import { Drill } from './drill.js';
import { Entry } from './entry.js';
import { type Inputs, sortInputs } from './inputs.js';
import type { Inquiry } from './inquiry.js';
import { Mining } from './mining.js';
import { Presets } from './presets.js';
import { unaskedSeeds } from './seeds.js';
import { Slice } from './slice.js';
import { inLanes, type Task } from './tasks.js';
import { Variants } from './variants.js';
import { assess } from './verdict.js';

/** The pages of one answer that a survey reads in search of the cap. */
const SURVEY_PAGES = 12;

/** The course of a harvest: open the form, widen it, drill down, ask the seeds, and hand what is left to keywords. */
export class Campaign {
  readonly inputs: Inputs;
  readonly entry: Entry;
  readonly chooser: Chooser;
  /** Holds every root's records. */
  readonly top = new Slice({});
  /** The widest query first; then any setting of a checkbox or list that showed records beyond it. */
  readonly roots: Slice[] = [];
  mining: Mining | undefined;
  surveyed = false;
  private readonly drill: Drill;

  constructor(readonly inquiry: Inquiry) {
    this.inputs = sortInputs(inquiry);
    this.entry = new Entry(this.inputs, inquiry);
    this.chooser = new Chooser(this.inputs, this.entry, inquiry);
    this.drill = new Drill(this.inputs, this.entry, this.chooser, inquiry);
  }

  *run(): Task {
    if (yield* this.entry.find()) {
      const variants = new Variants(this.entry, this.inquiry);
      yield* new Presets(this.inputs, this.entry, variants, this.inquiry).widen();
      const root = this.addRoot({});
      if (this.inquiry.settings.survey) yield* this.survey(root);
      this.surveyed = true;
      yield* this.drill.cover(root);
      const mined = [...root.tree()].some(({ stuck, reading }) => stuck && !reading);
      for (const values of mined ? [] : yield* variants.revealing(root, this.top))
        yield* this.drill.cover(this.addRoot(values));
    }
    this.surveyed = true;
    yield* this.handOver();
  }

  private addRoot(values: Query): Slice {
    const root = new Slice({ ...this.entry.base, ...values }, [], this.top);
    this.roots.push(root);
    return root;
  }

  private *survey(root: Slice): Task {
    const { inquiry } = this;
    const sample = yield* this.entry.sample();
    yield* inquiry.read(sample.query, (read) => inquiry.cap.showsCut(read) || read.pages >= SURVEY_PAGES);
    for (const dimension of this.inputs.dimensions) {
      const parent = this.inputs.lists.find((list) => list === dimension)?.input.dependsOn;
      if (parent === undefined || Object.hasOwn(sample.query, parent)) yield* dimension.test(sample);
    }
    if (!this.entry.allows(root)) return;
    root.reading = sample.reading;
    if (sample.reading?.ended) yield* this.drill.isCut(root);
  }

  private *handOver(): Task {
    const { inquiry, inputs, entry } = this;
    const scopes = this.roots.flatMap((root) => [...root.tree()].filter(({ stuck }) => stuck));
    const boxes = scopes.length > 0 && !inquiry.halted ? inputs.boxes.filter(({ role }) => role === 'keywords') : [];
    const box = best(
      boxes,
      ({ name, seeds }) => 2 * Number(entry.ways.flat().includes(name)) + Number(seeds.length > 0),
    );
    const made = [
      ...[...inquiry.readings.values()].map(({ query }) => query),
      ...(box ? [...scopes.map(({ query }) => query), ...box.seeds.map((seed) => ({ [box.name]: seed }))] : []),
    ];
    // Where every record is in hand, a seed's first page is enough to show that it adds none.
    const proven = this.roots.length > 0 && this.roots.every((root) => assess(root, inquiry.cap).proven);
    yield* inLanes(yield* unaskedSeeds(made, inputs, entry, inquiry), function* (query) {
      const before = inquiry.seen.size;
      yield* inquiry.read(query, () => proven && inquiry.seen.size === before);
    });
    if (box) this.mining = new Mining(box, scopes, inputs, inquiry);
  }
}
