import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../errors.js';
import type { SearchForm } from '../../forms/model.js';
import { inputsOf, TEMPLATE_FILE, type Template, TemplateFile } from '../../input/template-file.js';
import { saveTemplate, sourceNamed } from '../../store/harvests.js';
import { fromJson } from '../../store/json.js';
import type { Run } from '../run.js';

/** What a source starts from. `chosen`: by a person, so it overrules what an unfinished harvest started with. */
export type Known = Pick<Template, 'site' | 'plan'> & { readonly chosen?: boolean };

/** The templates that a run can start from: the file of `--template`, the folder's own file, and the store's copies. */
export class Templates {
  readonly #learned: Template[] = [];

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

  async knownFor(source: string, form: SearchForm, relearn: boolean): Promise<Known> {
    const fits = ({ inputs }: Template): boolean => !inputs || isDeepStrictEqual(inputs, inputsOf(form));
    const offered = this.given?.templates ?? [];
    const given = offered.find((template) => template.source === source) ?? offered.find(fits);
    if (this.given && !given) this.#notice(`No template in the file fits the form at ${source}. Learning it instead.`);
    const found = given ? { ...given, edited: true } : relearn ? undefined : await this.#earlier(source);
    if (!found) return {};
    // The layout is checked against the site's first answer, and keeping it keeps the records' ids.
    if (fits(found)) return { site: found.site, plan: found.plan, chosen: found.edited };
    this.#notice(`The form at ${source} has changed. Learning it again.`);
    return { site: found.site, chosen: found.edited };
  }

  /** The planner passes over a name that the form does not have, which would hide a person's typing mistake. */
  checkNames({ plan, chosen }: Known, { inputs }: SearchForm): void {
    const names = inputs.map(({ name }) => name);
    const used = [...Object.keys({ ...plan?.inputs, ...plan?.opening }), ...(plan?.splits ?? []).map(({ by }) => by)];
    const unknown = chosen ? used.find((name) => !names.includes(name)) : undefined;
    if (unknown) this.#notice(`The template names an input "${unknown}", and the form has ${names.join(', ')}.`);
  }

  /** Saves what was learned to the store now, and to the folder's file with `write`. */
  async keep(sourceId: number, template: Template): Promise<void> {
    await this.run.store.write((tx) => saveTemplate(tx, sourceId, template));
    this.#learned.push(template);
  }

  async write(): Promise<void> {
    if (this.#learned.length === 0) return;
    await this.own.save(this.#learned.splice(0)).catch((error: unknown) => {
      // A person is in the middle of editing it.
      if (!(error instanceof UsageError)) throw error;
      this.#notice(error.message);
    });
  }

  /** The store's copy may be newer than the file: another machine may have harvested since. */
  async #earlier(source: string): Promise<(Template & { edited?: boolean }) | undefined> {
    const written = this.own.templates.find((template) => template.source === source);
    const stored = written?.edited ? undefined : (await sourceNamed(this.run.store.db, source))?.template;
    return stored ? fromJson<Template>(stored) : written;
  }

  #notice(message: string): void {
    this.run.emit({ type: 'notice', message });
  }
}
