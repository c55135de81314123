import { z } from 'zod';
import { UsageError } from '../errors.js';

/** One option is wrong. The command line names it by its flag. */
export class OptionError extends UsageError {
  constructor(
    readonly option: string,
    readonly problem: string,
  ) {
    super(`${option} ${problem}`);
  }
}

export const wholeNumber = (least: number): z.ZodInt =>
  z.int(`must be a whole number, ${least} or more`).min(least, `must be a whole number, ${least} or more`);
export const text = z.string('must be text').min(1, 'must not be empty');
export const flag = z.boolean('must be true or false').default(false);

/** The message leaves the value out, since it may hold a password. */
const secretUrl = (protocols: RegExp, example: string): z.ZodString =>
  text.refine((url) => protocols.test(URL.parse(url)?.protocol ?? ''), `must look like ${example}`);

/** `env` obeys HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
const proxy = z.literal('env').or(secretUrl(/^https?:$/, 'http://host:port, or be env'));

const webAddress = text.transform((given, context) => {
  const url = URL.parse(given);
  if (url?.username || url?.password) {
    context.addIssue('must not hold a user name or password. Send them in an Authorization header instead');
  } else if (!url || !/^https?:$/.test(url.protocol)) {
    context.addIssue(`must start with http:// or https://, and "${given}" is no such address`);
  }
  return url?.href ?? given;
});

export const startUrls = z
  .array(webAddress, 'must be a list of addresses')
  .min(1, 'is missing: give at least one address')
  .transform((urls) => [...new Set(urls)]);

/** Where a store is. */
export const storeOptions = z.strictObject({
  /** The output folder. */
  out: text.default('deeptrawl-out'),
  /** A PostgreSQL database to use instead of the folder's SQLite file. */
  store: secretUrl(/^postgres(ql)?:$/, 'postgres://user:password@host/database').optional(),
});

/** What every command that talks to sites takes. All options are plain JSON, so they can be stored and queued. */
export const runOptions = storeOptions.extend({
  /** Keep every request and reply in the store, for WARC export. */
  archive: flag,
  /** How long earlier versions of records and pages are kept. By default, for ever. */
  retainMs: wholeNumber(0).optional(),
  maxRequests: wholeNumber(1).optional(),
  maxTimeMs: wholeNumber(1)
    .max(2 ** 31 - 1, 'must be under 24 days')
    .optional(),
  /** Between requests to one host. */
  delayMs: wholeNumber(0).default(1000),
  /** Requests in flight to one host. */
  concurrency: wholeNumber(1).max(64, 'must be 64 or less').default(2),
  ignoreRobots: flag,
  /** Refuse private networks even for the start addresses, where those come from someone else. */
  publicOnly: z.boolean('must be true or false').optional(),
  userAgent: text.regex(/^[ -~]*$/, 'must be printable ASCII').optional(),
  /** Sent to the sites named in the start addresses, and nowhere else. */
  headers: z
    .record(
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
      z.string('must have text values').regex(/^[\t -~\x80-\xff]*$/, 'has a value that HTTP cannot carry'),
      'must have valid header names',
    )
    .default({}),
  proxy: proxy.optional(),
  /** A file of cookies and local storage, as Playwright saves it. */
  storageState: text.optional(),
  /** The address of a login form. The credentials come from DEEPTRAWL_USERNAME and DEEPTRAWL_PASSWORD. */
  login: webAddress.optional(),
  /** A recording from Chrome's Recorder panel that leads to the form. */
  steps: text.optional(),
  /** The browser's executable. */
  browser: text.optional(),
  browserOnly: flag,
  headed: flag,
});

/** What decides how one form is harvested. */
export const formOptions = z.strictObject({
  /** A seed table: a file, or the name of one that ships with deeptrawl. */
  seeds: text.optional(),
  /** A template file to start from. */
  template: text.optional(),
  /** Inputs to pin, by name or label, each to a value or an option's label. */
  set: z.record(z.string(), z.string('must have text values')).default({}),
  /** CSS selectors that override the choice of the form and of the records. */
  form: text.optional(),
  records: text.optional(),
  /** A CSS selector for the pager, or `scroll`, `none` or `auto`. */
  next: text.optional(),
  /** Further fields: name → a CSS selector within a record, or `CSS@attribute`. */
  fields: z.record(z.string(), text).optional(),
  /** The words around the total, with `#` for the number. */
  total: text.optional(),
  /** Read each record's own page too. */
  details: flag,
  /** Vouches for links that say the same in every row, and so may be actions. */
  trustLinks: flag,
  /** File name extensions of the linked files to save. */
  download: z.array(z.string().regex(/^[a-z\d]{1,10}$/, 'must be file name extensions, such as pdf,docx')).default([]),
  /** The estimated share of records at which keyword mining stops. */
  coverage: z
    .number('must be a number')
    .refine((share) => share > 0 && share <= 1, 'must be above 0 and at most 1, such as 0.95')
    .default(0.99),
  acceptTerms: flag,
  /** Ignore what earlier harvests learned. */
  relearn: flag,
  /** Look only for records that earlier harvests do not have. */
  onlyNew: flag,
});

/** Checks on a run's result. Those that fail are listed in its report as `unmet`. */
const requirements = z.strictObject({
  /** The verdict that each source must have. */
  require: z.literal('complete', 'must be "complete"').optional(),
  /** The fewest records that the sources must show together. */
  minRecords: wholeNumber(1).optional(),
});

export const harvestOptions = runOptions.extend({ ...formOptions.shape, ...requirements.shape, urls: startUrls });

export const inspectOptions = runOptions
  .extend({ ...formOptions.shape, url: webAddress.optional(), file: text.optional() })
  .refine(({ url, file }) => (url === undefined) !== (file === undefined), {
    path: ['url'],
    error: 'or file must be given, and not both',
  });

/** `NAME` for every option of a list, or `NAME=PATTERN`. A source whose options have it is a lookup. */
const each = z.array(text, 'must be a list');

export const lookupOptions = runOptions
  .extend({ ...formOptions.shape, ...requirements.shape, each: each.default([]) })
  .extend({ urls: startUrls.refine(({ length }) => length === 1, 'must be one address') })
  .refine(({ seeds, each, set }) => seeds ?? each[0] ?? Object.keys(set)[0], {
    path: ['seeds'],
    error: 'or --each must give the questions',
  });

export const changesOptions = storeOptions.extend({ since: z.date('must be a date').optional() });

export const searchOptions = storeOptions.extend({
  query: z.string('must be text'),
  limit: wholeNumber(1).max(10_000, 'must be 10000 or less').default(10),
});

export const exportOptions = storeOptions.extend({
  format: z
    .enum(['jsonl', 'csv', 'xlsx', 'sqlite', 'parquet', 'warc'], 'must be jsonl, csv, xlsx, sqlite, parquet or warc')
    .default('jsonl'),
  pages: flag,
  /** Leave out the columns that say how and when each row was found. */
  bare: flag,
  to: text.optional(),
});

export const publishOptions = storeOptions.extend({
  to: secretUrl(/^https?:$/, 'https://user:password@host:9200/index')
    // The rest of such a password would be taken for the path, and shown.
    .refine((url) => !/\/\/[^/?#]*[/?#].*@/.test(url), 'must have any /, ? or # in its password percent-encoded'),
  proxy: proxy.optional(),
});

export type ExportSettings = z.output<typeof exportOptions>;
export type ChangesOptions = z.input<typeof changesOptions>;
export type RunOptions = z.output<typeof runOptions>;
export type HarvestSettings = z.output<typeof harvestOptions>;
export type FormOptions = z.output<typeof formOptions> & { each?: string[] };
export type Requirements = z.output<typeof requirements>;
export type StoreOptions = z.input<typeof storeOptions>;
export type LookupOptions = z.input<typeof lookupOptions>;
export type HarvestOptions = z.input<typeof harvestOptions>;

/** The form's own options and no others: these are stored, and a run's hold secrets. */
export const formOptionsOf = (options: z.input<typeof formOptions>): FormOptions =>
  z.object({ ...formOptions.shape, each: each.optional() }).parse(options);

/** Fills in the defaults, or names the first wrong option. Its result passes the same check unchanged. */
export function checkOptions<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue?.code === 'unrecognized_keys') throw new OptionError(issue.keys.join(', '), 'is not an option.');
  throw new OptionError(String(issue?.path[0] ?? 'options'), `${issue?.message ?? 'is wrong'}.`);
}
