import { Audit } from './audit.js';
import { Chooser } from './choice.js';
import type { Context } from './context.js';
import { Defaults } from './defaults.js';
import type { Dimension } from './dimensions/dimension.js';
import { dimensionsOf } from './dimensions/index.js';
import { Drill } from './drill.js';
import { Entry } from './entry.js';
import { OnlyNew } from './only-new.js';
import type { StoredRecords } from './plan.js';
import { unaskedSeeds } from './seeds.js';
import { Slice } from './slice.js';
import { inParallel, type Task } from './tasks.js';
import { TUNING } from './tuning.js';
import { assess } from './verdict.js';

/** The course of a harvest: open the form, widen its defaults, drill down, mine keywords, and audit. */
export class Harvest {
  readonly dimensions: readonly Dimension[];
  readonly entry: Entry;
  readonly chooser: Chooser;
  readonly defaults: Defaults;
  /** The widest query first; then any other setting that showed records beyond it. */
  readonly roots: Slice[] = [];
  /** Set if only new records are looked for. */
  onlyNew: OnlyNew | undefined;
  stage: 'surveying' | 'drilling' | 'finishing' = 'surveying';
  private readonly drill: Drill;

  constructor(readonly context: Context) {
    this.dimensions = dimensionsOf(context);
    this.entry = new Entry(this.dimensions, context);
    this.chooser = new Chooser(this.dimensions, this.entry, context);
    this.defaults = new Defaults(this.dimensions, this.entry, context);
    this.drill = new Drill(this.dimensions, this.entry, this.chooser, context);
  }

  *run(stored?: StoredRecords): Task {
    const { context, defaults, entry, drill, roots } = this;
    if (!(yield* entry.find())) return;
    const onlyNew = stored && context.known.requires && new OnlyNew(stored, drill, entry, this.chooser, context);
    if (onlyNew && (yield* onlyNew.prepare())) {
      [this.onlyNew, this.stage] = [onlyNew, 'drilling'];
      roots.push(...[{}, ...(context.known.variants ?? [])].map((values) => new Slice({ ...entry.base, ...values })));
      for (const root of roots) yield* onlyNew.cover(root);
      return yield* this.finish();
    }
    const audit = new Audit(roots, drill, entry, context);
    yield* defaults.widen();
    const root = new Slice(entry.base);
    roots.push(root);
    if (context.settings.survey) yield* this.survey(root);
    this.stage = 'drilling';
    yield* drill.cover(root);
    yield* audit.confirmEmpties();
    yield* audit.checkDefaults(defaults);
    yield* audit.probe();
    yield* this.finish();
    yield* this.askSeeds();
    yield* audit.confirmEmpties();
    audit.checkTotals();
    // Searches for missing records may follow. They must not trust empty answers on the strength of this harvest.
    context.client.reliability.forgetAnswers();
  }

  private *finish(): Task {
    this.stage = 'finishing';
    for (const dimension of this.dimensions) if (dimension.finish) yield* dimension.finish(this.drill);
  }

  private *survey(root: Slice): Task {
    const { client, limits } = this.context;
    const sample = yield* this.entry.sample();
    yield* client.read(sample.query, (read) => limits.showsCut(read) || read.pages >= TUNING.surveyPages);
    for (const dimension of this.dimensions) {
      const parent = dimension.input.dependsOn;
      if (parent === undefined || Object.hasOwn(sample.query, parent)) yield* dimension.test(sample);
    }
    if (!this.entry.allows(root)) return;
    root.results = sample.results;
    if (sample.results?.ended) yield* this.drill.isCut(root);
  }

  /** Where every record is in hand, a seed's first page is enough to show that it adds none. */
  private *askSeeds(): Task {
    const { context } = this;
    const proven = this.roots.every((root) => assess(root, context).proven);
    yield* inParallel(yield* unaskedSeeds(this.entry, context), function* (query) {
      yield* context.client.read(query, ({ newRecords }) => proven && newRecords === 0);
    });
  }
}
