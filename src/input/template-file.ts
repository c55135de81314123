import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { knowledgeSchema } from '../discovery/knowledge.js';
import { UsageError } from '../errors.js';
import { type Column, columnsSchema } from '../recipe/columns.js';
import { checksumOf, partsOf } from '../recipe/parts.js';
import { partialRecipeSchema } from '../recipe/recipe.js';
import { parseJsonFile } from './files.js';
import { checkFormatVersion, openJsonFile } from './json-file.js';

export const TEMPLATE_FILE = 'template.json';
const FORMAT_VERSION = 2;

/** What is known about one source. Whatever a person leaves out is learned again. */
const templateSchema = z.strictObject({
  source: z.string(),
  /** Only `saveColumns` writes these, and they have no checksum: editing them changes nothing that was learned. */
  columns: columnsSchema.optional(),
  /** Input name → kind: the form for which `plan` holds. */
  inputs: z.record(z.string(), z.string()).optional(),
  site: partialRecipeSchema.optional(),
  plan: knowledgeSchema.optional(),
});
export type Template = z.infer<typeof templateSchema>;

/** A template, with the names of the parts that a person wrote. */
export interface Authored extends Template {
  readonly written?: readonly string[];
  /** The parts that a person has deleted. */
  readonly dropped?: readonly string[];
  /** From version 1, which tells that an entry was edited and not where. */
  readonly edited?: boolean;
}

const entrySchema = z.looseObject({
  source: z.string(),
  /** Part → checksum, for the parts that were learned. One that has none, or no longer fits it, is the user's. */
  checksums: z.record(z.string(), z.string()).optional(),
  /** Version 1 had one for the whole entry. */
  checksum: z.string().optional(),
});
const fileSchema = z.looseObject({ version: z.int(), templates: z.array(entrySchema) });
type Entry = z.infer<typeof entrySchema>;

/** Parts that no learner writes. */
const ALWAYS_WRITTEN = /^site\.(?:records|layout\.(?:key|watch|ignore|custom))$/;

/** They come first, since they are what a person edits most. */
const withColumns = ({ source, columns: old, ...rest }: Entry, columns: unknown): Entry => ({
  source,
  columns,
  ...rest,
});

function authorship({ checksums = {}, checksum, columns, ...content }: Entry): Omit<Authored, keyof Template> {
  const parts = partsOf(content);
  const isWritten = ([name, value]: [string, unknown]): boolean =>
    ALWAYS_WRITTEN.test(name) || (checksum === undefined && checksums[name] !== checksumOf(value));
  return {
    written: [...parts].filter(isWritten).map(([name]) => name),
    dropped: Object.keys(checksums).filter((name) => !parts.has(name)),
    edited: checksum !== undefined && checksum !== checksumOf(content),
  };
}

function entryFor({ written = [], ...template }: Authored): Entry {
  const learned = [...partsOf(template)].filter(([name]) => !written.includes(name));
  return { ...template, checksums: Object.fromEntries(learned.map(([name, value]) => [name, checksumOf(value)])) };
}

const bySource = (entries: readonly Entry[]) => new Map(entries.map((entry) => [entry.source, entry]));

/** A file of templates, as it was when it was read. */
export class TemplateFile {
  readonly templates: readonly Authored[];

  private constructor(
    private readonly path: string,
    private readonly entries: readonly Entry[],
  ) {
    this.templates = entries.map((entry, index) => {
      const { checksum, checksums, ...content } = entry;
      return { ...check(templateSchema, content, path, 'templates', index), ...authorship(entry) };
    });
  }

  /** A file that does not exist holds no templates. */
  static async read(path: string): Promise<TemplateFile> {
    return new TemplateFile(path, (await load(path)).data.templates);
  }

  /** Replaces these sources' entries, but not one that a person has edited since the file was read. */
  save(templates: readonly Authored[]): Promise<void> {
    return this.#update((entries, asRead) => {
      for (const template of templates) {
        const { source } = template;
        const [entry, before = { source }] = [entries.get(source), asRead.get(source)];
        const isUntouched = !entry || isDeepStrictEqual(withColumns(entry, undefined), withColumns(before, undefined));
        if (isUntouched) entries.set(source, withColumns(entryFor(template), entry?.columns));
      }
    });
  }

  /** Replaces these sources' columns, but not those that a person has edited since the file was read. */
  saveColumns(changed: ReadonlyMap<string, readonly Column[]>): Promise<void> {
    return this.#update((entries, asRead) => {
      for (const [source, columns] of changed) {
        const entry = entries.get(source) ?? { source };
        const isUntouched = isDeepStrictEqual(entry.columns, asRead.get(source)?.columns);
        if (isUntouched) entries.set(source, withColumns(entry, columns));
      }
    });
  }

  /** `change` edits the entries that the file has now, by source. */
  async #update(change: (entries: Map<string, Entry>, asRead: ReadonlyMap<string, Entry>) => void): Promise<void> {
    const file = await load(this.path);
    const entries = bySource(file.data.templates);
    change(entries, bySource(this.entries));
    file.data = { version: FORMAT_VERSION, templates: [...entries.values()] };
    await file.write();
  }
}

const load = (path: string) => openJsonFile(path, { version: FORMAT_VERSION, templates: [] }, parse);

function parse(text: string, path: string): z.infer<typeof fileSchema> {
  const json = parseJsonFile(text, path);
  checkFormatVersion(path, check(z.looseObject({ version: z.int().positive() }), json, path).version, FORMAT_VERSION);
  return check(fileSchema, json, path);
}

function check<Schema extends z.ZodType>(schema: Schema, value: unknown, path: string, ...within: PropertyKey[]) {
  const wrong = (place: readonly PropertyKey[], problem: string): Error => {
    const where = [...within, ...place].map(String).join('.') || 'its top';
    return new UsageError(`The template file ${path} is wrong at ${where}: ${problem}. Correct it, or delete it.`);
  };
  const { success, data, error } = schema.safeParse(value);
  if (!success) throw wrong(error.issues[0]?.path ?? [], error.issues[0]?.message ?? '');
  const dropped = droppedKey(value, data);
  if (dropped) throw wrong(dropped, 'there is no such setting');
  return data;
}

/** A schema passes over the keys that it does not know, and so would pass over a typing mistake. */
function droppedKey(given: unknown, kept: unknown): string[] | undefined {
  if (typeof given !== 'object' || typeof kept !== 'object' || !given || !kept) return undefined;
  for (const [key, value] of Object.entries(given)) {
    const below = Object.hasOwn(kept, key) ? droppedKey(value, Reflect.get(kept, key)) : [];
    if (below) return [key, ...below];
  }
  return undefined;
}
