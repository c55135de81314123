import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { UsageError } from '../errors.js';
import { checkFormatVersion, openJsonFile } from '../input/json-file.js';
import { checkOptions, OptionError, wholeNumber } from '../input/options.js';
import { isWebhookUrl } from '../output/webhook.js';
import { explainWriteError } from '../store/errors.js';
import { isLocked, tryLock } from '../store/sqlite.js';
import { type Calendar, calendarOf } from './timing.js';

const FORMAT_VERSION = 1;
const LOCKS = '.schedule-locks';
const LOCK_RETRY_MS = 25;

const text = z.string('must be text');
const definitionSchema = z.strictObject({
  name: text.regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,49}$/u, 'must be up to 50 letters, digits, dots and dashes'),
  cron: text.optional(),
  timezone: text.optional(),
  every: text.optional(),
  webhook: text.refine(isWebhookUrl, 'must be an http:// or https:// address').optional(),
  webhookFormat: z.enum(['json', 'slack', 'discord'], 'must be json, slack or discord').optional(),
  /** Only each so many runs are full harvests. Those between look only for new records. */
  fullEvery: wholeNumber(2).optional(),
  /** Header name → the environment variable that holds its value. */
  headerEnv: z.record(z.string(), text.regex(/^[A-Za-z_]\w*$/, 'must name environment variables')).optional(),
  /** As it would be typed after `deeptrawl`. */
  command: z.array(text, 'must be a list of words'),
  /** Where the command's relative paths start. By default, where the runner was started. */
  directory: text.optional(),
  added: z.iso.datetime('must be a time such as 2026-03-01T06:00:00Z').optional(),
});
export type Definition = z.infer<typeof definitionSchema>;

/** Entries are checked one by one, so that a slip in one stops no other. */
const fileSchema = z.object({ version: z.int(), schedules: z.array(z.looseObject({ name: z.string() })) });
type Content = z.infer<typeof fileSchema>;

export interface Schedule extends Definition {
  readonly calendar: Calendar;
}

/** Throws an `OptionError` that names the wrong field. */
export function checkDefinition(entry: unknown): Schedule {
  const definition = checkOptions(definitionSchema, entry);
  return { ...definition, calendar: calendarOf(definition) };
}

/** A folder's schedules.json. People and other processes may change it at any time. */
export class ScheduleFile {
  readonly path: string;

  constructor(private readonly folder: string) {
    this.path = join(folder, 'schedules.json');
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  async read() {
    const valid: Schedule[] = [];
    const broken: { name: string; problem: string }[] = [];
    for (const entry of (await this.#load()).data.schedules) {
      try {
        if (valid.some(({ name }) => name === entry.name)) throw new OptionError('name', 'is used twice.');
        valid.push(checkDefinition(entry));
      } catch (error) {
        if (!(error instanceof OptionError)) throw error;
        broken.push({ name: entry.name, problem: error.message });
      }
    }
    return { valid, broken };
  }

  add(definition: Definition): Promise<void> {
    return this.#edit((entries) => {
      if (entries.every(({ name }) => name !== definition.name)) return [...entries, definition];
      throw new UsageError(`There is a schedule named ${definition.name} already. Remove it, or edit ${this.path}.`);
    });
  }

  async remove(name: string): Promise<void> {
    const missing = new UsageError(`There is no schedule named ${name} in ${this.path}.`);
    if (!this.exists) throw missing;
    await this.#edit((entries) => {
      if (!entries.some((entry) => entry.name === name)) throw missing;
      return entries.filter((entry) => entry.name !== name);
    });
  }

  /** Claims a schedule against every other runner of this folder. Returns the release, or undefined if it is taken. */
  claim({ name }: Definition): (() => void) | undefined {
    return this.#tryLock(`run-${name}`);
  }

  isClaimed({ name }: Definition): boolean {
    return isLocked(join(this.folder, LOCKS, `run-${name}`));
  }

  async #edit(change: (entries: Content['schedules']) => Content['schedules']): Promise<void> {
    let unlock: (() => void) | undefined;
    try {
      while (!(unlock = this.#tryLock('edit'))) await setTimeout(LOCK_RETRY_MS * Math.random());
      const file = await this.#load();
      await file.update((content) => (content.schedules = change(content.schedules)));
    } catch (error) {
      throw explainWriteError(error, this.path);
    } finally {
      unlock?.();
    }
  }

  #tryLock(name: string): (() => void) | undefined {
    const locks = join(this.folder, LOCKS);
    mkdirSync(locks, { recursive: true });
    return tryLock(join(locks, name));
  }

  #load() {
    // Commands and webhooks may hold secrets, so only its owner can read the file.
    return openJsonFile(this.path, { version: FORMAT_VERSION, schedules: [] }, parse, { mode: 0o600, unlocked: true });
  }
}

function parse(json: string, path: string): Content {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    // The parser's message quotes the file.
    throw new UsageError(`${path} is not valid JSON. Correct it.`);
  }
  checkFormatVersion(path, fileSchema.pick({ version: true }).safeParse(value).data?.version ?? 0, FORMAT_VERSION);
  const content = fileSchema.safeParse(value).data;
  if (!content) throw new UsageError(`${path} must hold a "version" and a list of "schedules", each with a "name".`);
  return content;
}
