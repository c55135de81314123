import { isDeepStrictEqual } from 'node:util';
import type { Knowledge } from '../../discovery/knowledge.js';
import type { PlanSettings } from '../../discovery/plan.js';
import type { SearchForm } from '../../forms/model.js';
import type { FormOptions } from '../../input/options.js';
import type { Template } from '../../input/template-file.js';
import type { Layout } from '../../extract/layout.js';
import {
  type HarvestRow,
  lastHarvest,
  saveSource,
  sourceNamed,
  sourcesAt,
  startHarvest,
  updateHarvest,
} from '../../store/harvests.js';
import { fromJson } from '../../store/json.js';
import type { Database } from '../../store/store.js';
import type { Run } from '../run.js';
import { type FormOrder, type Source, sourceName, withoutSecrets } from './source.js';
import type { Known, Templates } from './templates.js';

/** After this long a rerun is meant as the next harvest, not as another try at what failed. */
const RETRY_WITHIN_MS = 12 * 3_600_000;

/** What a planner is made from. A later run makes the same one from it. */
export interface Setup {
  readonly form: SearchForm;
  readonly settings: PlanSettings;
  readonly plan?: Knowledge;
}

/** A source's name before its form has been read: the one under which the same options stored it, if they have. */
export async function storedName({ store: { db } }: Run, { url, options }: FormOrder): Promise<string> {
  const name = sourceName(url, options);
  return (await sourcesAt(db, url)).find((row) => sourceName(url, fromJson(row.options)) === name)?.name ?? name;
}

/** What earlier runs and the templates leave to this run. */
export interface Start extends Known {
  /** The harvest to go on with. */
  readonly unfinished?: HarvestRow;
}

/** `controls` are the form's, once it has been read. */
export async function startOf(
  { store: { db } }: Run,
  templates: Templates,
  name: string,
  options: FormOptions,
  controls?: Template['inputs'],
): Promise<Start> {
  const { relearn, unfinished } = await pastOf(db, name, options);
  const known = await templates.knownFor(name, options, relearn, controls);
  if (!unfinished || (known.chosen && known.given.known?.layout)) return { ...known, unfinished };
  // An unfinished harvest goes on with the layout that gave its records their ids.
  return { ...known, unfinished, given: { ...known.given, known: fromJson(unfinished.site) } };
}

/** Whether the lessons of earlier runs must be learned again, and the harvest that they left unfinished. */
async function pastOf(db: Database, name: string, options: FormOptions) {
  const source = await sourceNamed(db, name);
  if (!source) return { relearn: options.relearn };
  const before = fromJson<FormOptions>(source.options);
  const otherRecords = options.records !== undefined && options.records !== before.records;
  // The same command goes on with its harvest, even if that command says to relearn.
  if (otherRecords || (options.relearn && !before.relearn)) return { relearn: true };
  const last = await lastHarvest(db, source.id);
  const givenUp = last?.failed_at && Date.now() - Date.parse(last.failed_at) > RETRY_WITHIN_MS;
  return { relearn: options.relearn, unfinished: last?.finished_at || givenUp ? undefined : last };
}

export function beginHarvest(
  { store, options: runOptions }: Run,
  { name, url, options, site }: Source,
  settings: PlanSettings,
  { unfinished, ...known }: Start,
): Promise<{ row: HarvestRow; setup: Setup }> {
  const fresh: Setup = { form: site.form, settings, plan: known.plan };
  const earlier = unfinished && fromJson<Setup>(unfinished.setup);
  return store.write(async (tx) => {
    const sourceId = await saveSource(tx, { name, url, options: JSON.stringify(options) });
    if (earlier && sameForm(earlier.form, site.form) && sameIds(fromJson(unfinished.site), site.recipe)) {
      const { seeds, coverage } = settings;
      const plan = known.chosen ? known.plan : earlier.plan;
      const setup = { form: earlier.form, settings: { ...earlier.settings, seeds, coverage }, plan };
      await updateHarvest(tx, unfinished.id, { setup: JSON.stringify(setup) });
      return { row: unfinished, setup };
    }
    const content = { setup: JSON.stringify(fresh), site: JSON.stringify(withoutSecrets(site.recipe, runOptions)) };
    return { row: await startHarvest(tx, { source_id: sourceId, kind: 'harvest', ...content }), setup: fresh };
  });
}

/** Whether the site still has every input that the harvest began with. */
const sameForm = (before: SearchForm, now: SearchForm): boolean =>
  before.inputs.every(({ name, kind }) => now.inputs.some((input) => input.name === name && input.kind === kind));

/** A harvest cannot go on under a layout that would give its records other ids. */
const sameIds = ({ layout: a }: { layout: Layout }, { layout: b }: { layout: Layout }): boolean =>
  isDeepStrictEqual([a.identity.link, a.identity.fields, a.key], [b.identity.link, b.identity.fields, b.key]);
