import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Low } from 'lowdb';
import { DataFile } from 'lowdb/node';
import { z } from 'zod';
import { knowledgeSchema } from '../discovery/knowledge.js';
import { messageOf, UsageError } from '../errors.js';
import type { SearchForm } from '../forms/model.js';
import { explainWriteError } from '../store/errors.js';
import { siteKnowledgeSchema } from '../web/site/knowledge.js';

export const TEMPLATE_FILE = 'template.json';
const FORMAT_VERSION = 1;

/** What was learned about one source. Whatever a person leaves out is learned again. */
const templateSchema = z.strictObject({
  source: z.string(),
  /** Input name → kind: the form for which `plan` holds. */
  inputs: z.record(z.string(), z.string()).optional(),
  site: siteKnowledgeSchema.optional(),
  plan: knowledgeSchema.optional(),
});
export type Template = z.infer<typeof templateSchema>;

const fileSchema = z.object({ templates: z.array(z.looseObject({ source: z.string() })) });
type Entry = z.infer<typeof fileSchema>['templates'][number];

export const inputsOf = (form: SearchForm): Record<string, string> =>
  Object.fromEntries(form.inputs.map(({ name, kind }) => [name, kind]));

const checksumOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);

const isEdited = ({ checksum, ...content }: Entry): boolean => checksum !== checksumOf(content);

/** A file of templates, as it was when it was read. */
export class TemplateFile {
  readonly templates: readonly (Template & { readonly edited: boolean })[];
  #lastSave: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly path: string,
    private readonly entries: readonly Entry[],
  ) {
    this.templates = entries.map((entry, index) => {
      const { checksum, ...content } = entry;
      return { ...check(templateSchema, content, path, `templates.${index}.`), edited: isEdited(entry) };
    });
  }

  /** A file that does not exist holds no templates. */
  static async read(path: string): Promise<TemplateFile> {
    return new TemplateFile(path, (await load(path)).data.templates);
  }

  /** Replaces a source's entry, unless a person has edited it since the file was read. */
  save(template: Template): Promise<void> {
    const saved = this.#lastSave.then(() => this.#save(template));
    this.#lastSave = saved.catch(() => undefined);
    return saved;
  }

  async #save(template: Template): Promise<void> {
    const file = await load(this.path);
    const isIts = ({ source }: Entry): boolean => source === template.source;
    const entry = file.data.templates.find(isIts);
    if (entry && isEdited(entry) && !isDeepStrictEqual(entry, this.entries.find(isIts))) return;
    const entries = new Map(file.data.templates.map((other) => [other.source, other]));
    entries.set(template.source, { ...template, checksum: checksumOf(template) });
    file.data.templates = [...entries.values()];
    await file.write().catch((error: unknown) => {
      throw explainWriteError(error, this.path);
    });
  }
}

async function load(path: string): Promise<Low<{ version: number; templates: Entry[] }>> {
  const parse = (text: string) => {
    const json: unknown = JSON.parse(text.replace(/^\uFEFF/, ''));
    const { version } = check(z.object({ version: z.int() }), json, path);
    if (version <= FORMAT_VERSION) return { version, ...check(fileSchema, json, path) };
    throw new UsageError(
      `${path} has format version ${version}, and this deeptrawl reads up to ${FORMAT_VERSION}. Upgrade deeptrawl.`,
    );
  };
  const stringify = (data: unknown): string => `${JSON.stringify(data, null, 2)}\n`;
  const file = new Low(new DataFile(path, { parse, stringify }), { version: FORMAT_VERSION, templates: [] });
  try {
    await file.read();
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`Cannot read the template file ${path}: ${messageOf(error)}. Correct it, or delete it.`);
  }
  return file;
}

function check<Schema extends z.ZodType>(schema: Schema, value: unknown, path: string, within = ''): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const place = `${within}${issue?.path.join('.') ?? ''}`.replace(/\.$/, '') || 'its top';
  throw new UsageError(
    `The template file ${path} is wrong at ${place}: ${issue?.message ?? ''}. Correct it, or delete it.`,
  );
}
