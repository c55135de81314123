import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../errors.js';
import type { SearchForm } from '../../forms/model.js';
import type { FormOptions } from '../../input/options.js';
import { type Authored, TEMPLATE_FILE, type Template, TemplateFile } from '../../input/template-file.js';
import { fromParts, partsOf } from '../../recipe/parts.js';
import { saveTemplate, sourceNamed } from '../../store/harvests.js';
import { fromJson } from '../../store/json.js';
import type { Run } from '../run.js';
import { flaggedParts, type Given } from './source.js';

type Parts = Pick<Template, 'site' | 'plan'>;

/** What a source starts from. */
export interface Known {
  readonly given: Given;
  readonly plan: Template['plan'];
  /** The parts that a person wrote. They win over what is learned, and are among the others too. */
  readonly written: Parts;
  /** A person has chosen or changed it, so it overrules what an unfinished harvest started with. */
  readonly chosen?: boolean;
}

/** The templates that a run can start from: the file of `--template`, the folder's own file, and the store's copies. */
export class Templates {
  readonly #learned: Authored[] = [];

  private constructor(
    private readonly run: Run,
    private readonly own: TemplateFile,
    private readonly given?: TemplateFile,
  ) {}

  static async read(run: Run, path?: string): Promise<Templates> {
    if (path && !existsSync(path)) throw new UsageError(`There is no template file at ${path}.`);
    const own = await TemplateFile.read(join(run.options.out, TEMPLATE_FILE));
    return new Templates(run, own, path ? await TemplateFile.read(path) : undefined);
  }

  /** `controls` are the form's, by name and kind, once it has been read. */
  async knownFor(
    source: string,
    options: FormOptions,
    relearn: boolean,
    controls?: Template['inputs'],
  ): Promise<Known> {
    const fits = ({ inputs }: Template): boolean => !inputs || !controls || isDeepStrictEqual(inputs, controls);
    const offered = this.given?.templates ?? [];
    const given = offered.find((template) => template.source === source) ?? (controls && offered.find(fits));
    if (this.given && !given && controls)
      this.run.notice(`No template in the file fits the form at ${source}. Learning it instead.`);
    const { found, chosen } = given ? { found: given, chosen: true } : await this.#earlier(source);

    const parts = partsOf({ ...found });
    const fields = options.fields && { ...found?.site?.layout?.custom, ...options.fields };
    const written = new Map([
      ...[...parts].filter(([name]) => found?.written?.includes(name)),
      ...partsOf(flaggedParts({ ...options, fields })),
    ]);
    const isStale = found !== undefined && !fits(found);
    if (isStale) this.run.notice(`The form at ${source} has changed. Learning it again.`);
    // The layout is checked against the site's first answer, and keeping it keeps the records' ids.
    const isKept = (name: string): boolean =>
      relearn && !given
        ? written.has('site.layout.list') && name.startsWith('site.layout.')
        : !(isStale && name.startsWith('plan.'));
    const kept = [...parts].filter(([name]) => isKept(name));
    // A selector that is given anew must not pass for the one that the rest was learned with.
    const isSelector = (name: string): boolean => name === 'site.records' || name === 'site.pager';
    const { site, plan } = fromParts([...kept, ...[...written].filter(([name]) => !isSelector(name))]) as Parts;
    const byHand: Parts = fromParts(written);
    const harvested = Object.keys(found?.inputs ?? {});
    return { given: { known: site, written: byHand.site, harvested }, plan, written: byHand, chosen };
  }

  /** The planner passes over a name that the form does not have, which would hide a person's typing mistake. */
  checkNames({ plan, chosen }: Known, { inputs }: SearchForm): void {
    const names = inputs.map(({ name }) => name);
    const used = [...Object.keys({ ...plan?.inputs, ...plan?.opening }), ...(plan?.splits ?? []).map(({ by }) => by)];
    const unknown = chosen ? used.find((name) => !names.includes(name)) : undefined;
    if (unknown) this.run.notice(`The template names an input "${unknown}", and the form has ${names.join(', ')}.`);
  }

  /** Saves what was learned to the store now, and to the folder's file with `write`. */
  async keep(sourceId: number, learned: Template, { written }: Known): Promise<void> {
    // A recipe already holds what was written, with the fields that reading has added to it.
    const parts = fromParts([...partsOf(learned), ...partsOf({ plan: written.plan })]);
    const template = { ...learned, ...parts, written: [...partsOf(written).keys()] };
    await this.run.store.write((tx) => saveTemplate(tx, sourceId, template));
    this.#learned.push(template);
  }

  async write(): Promise<void> {
    if (this.#learned.length === 0) return;
    await this.own.save(this.#learned.splice(0)).catch((error: unknown) => {
      // A person is in the middle of editing it.
      if (!(error instanceof UsageError)) throw error;
      this.run.notice(error.message);
    });
  }

  /** The store's copy, which is newer than the file if another machine has harvested since, with the file's edits. */
  async #earlier(source: string): Promise<{ found?: Authored; chosen?: boolean }> {
    const inFile = this.own.templates.find((template) => template.source === source);
    const json = (await sourceNamed(this.run.store.db, source))?.template;
    const stored = json ? fromJson<Authored>(json) : undefined;
    if (!(inFile?.site ?? inFile?.plan) || !stored)
      return { found: stored ?? inFile, chosen: inFile?.edited === true || Boolean(inFile?.written?.length) };
    const [own, before] = [partsOf({ ...inFile }), partsOf({ ...stored })];
    const differs = (name: string): boolean => !isDeepStrictEqual(own.get(name), before.get(name));
    const written = [...own.keys()].filter(
      (name) => inFile.written?.includes(name) === true || (inFile.edited && differs(name)),
    );
    const isDropped = (name: string): boolean =>
      !own.has(name) &&
      [inFile.dropped, stored.written].some((names) => names?.includes(name) === true || inFile.edited);
    const parts = [
      ...[...before].filter(([name]) => !isDropped(name)),
      ...[...own].filter(([name]) => written.includes(name)),
    ];
    const { site, plan, ...rest } = stored;
    return {
      found: { ...rest, ...fromParts(parts), written },
      chosen: written.some(differs) || [...before.keys()].some(isDropped),
    };
  }
}
