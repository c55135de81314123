import { PageSkipped, RequestFailed, RunStopped, SignedOut, SiteBlocked } from '../../errors.js';
import type { Query } from '../../forms/model.js';
import type { Failure } from '../../output/report.js';
import type { Answer, FoundRecord, NoAnswer, OptionsAnswer } from '../../extract/answer.js';
import { sameContent } from '../../extract/compare.js';
import type { Layout } from '../../extract/layout.js';
import { type HarvestRow, updateHarvest } from '../../store/harvests.js';
import { RecordWriter } from '../../store/record-writer.js';
import type { Database } from '../../store/store.js';
import type { Run } from '../run.js';
import type { Job } from '../stages.js';
import { Progress } from './progress.js';
import { type Source, withoutSecrets } from './source.js';

/** So many blocks or failures in a row may no longer be about single pages. */
const PATIENCE = { blocks: 3, failures: 10 };
const LISTED_FAILURES = 100;

/** This run's part in one harvest or refresh of a source: what all of its stages share. */
export class Pass {
  readonly db: Database;
  readonly writer: RecordWriter;
  readonly progress: Progress;
  /** The queries whose last answer was a failure or a block. The journal does not hold those. */
  readonly failedQueries = new Map<string, NoAnswer>();
  /** Record pages and files that could not be had: how many, the first few, and how many were left alone. */
  failures = 0;
  readonly failed: Failure[] = [];
  skipped = 0;
  linksLeftAlone = 0;
  /** Fields of record pages that differ from view to view. */
  readonly volatile: string[] = [];
  /** Whether its journal has a page that the next harvest could take over without parsing it. */
  hasDigests = false;
  /** Why nothing more is asked of the site in this run. */
  halted?: NoAnswer;
  /** Set if the run ended before the work did. */
  stopped?: RunStopped['reason'];
  /** By host: blocks in a row of record pages and files, which may be on other sites. */
  readonly #blocks = new Map<string, number>();
  #inARow = 0;
  #savedLayout?: string;

  constructor(
    readonly run: Run,
    readonly source: Source,
    readonly row: HarvestRow,
  ) {
    this.db = run.store.db;
    this.writer = new RecordWriter(run.store, row, (before, after) => sameContent(before, after, this.layout));
    this.progress = new Progress(run, source, row.requests);
  }

  /** As it stands now, with the volatile fields of record pages too. */
  get layout(): Layout {
    const { layout } = this.source.site.recipe;
    return { ...layout, volatile: { ...layout.volatile, fields: [...layout.volatile.fields, ...this.volatile] } };
  }

  /** Runs `stages`. A limit or an interruption ends only them, so that the pass can still be saved and reported. */
  async *untilStopped(stages: () => Job): Job {
    try {
      yield* stages();
    } catch (error) {
      if (!(error instanceof RunStopped)) throw error;
      this.stopped = error.reason;
    }
  }

  /** One transaction. What has been learned of the site goes with it, so that ids and field names survive a crash. */
  commit(work: (tx: Database) => Promise<void>): Promise<void> {
    return this.run.store.write(async (tx) => {
      await work(tx);
      const { recipe } = this.source.site;
      const layout = JSON.stringify(recipe.layout);
      if (layout === this.#savedLayout) return;
      await updateHarvest(tx, this.row.id, { site: JSON.stringify(withoutSecrets(recipe, this.run.options)) });
      this.#savedLayout = layout;
    });
  }

  /** The records of `answer` that are to be stored, as the program's hook leaves them. */
  async recordsOf(answer: Answer | OptionsAnswer, query: Query): Promise<readonly FoundRecord[]> {
    const { onRecord } = this.run;
    const listed = answer.kind === 'page' ? answer.records : [];
    if (!onRecord) return listed;
    const edited = [];
    for (const record of listed) edited.push(await onRecord({ ...record, source: this.source.name, query }));
    return edited.filter((record) => record !== null);
  }

  noteSuccess(): void {
    this.#inARow = 0;
  }

  /** Halts the pass where going on would only pester a site that is down or does not want it. */
  async noteTrouble(trouble: NoAnswer): Promise<void> {
    if (trouble.signedOut) return void (this.halted = trouble);
    if (++this.#inARow < (trouble.kind === 'blocked' ? PATIENCE.blocks : PATIENCE.failures)) return;
    this.#inARow = 0;
    if (!(await this.siteAnswers())) this.halted = trouble;
  }

  /** Fetches one page or file. If it cannot be had, that is noted and the result is undefined. */
  async attempt<T>(url: string, fetch: () => Promise<T>): Promise<T | undefined> {
    const { host } = new URL(url);
    try {
      if ((this.#blocks.get(host) ?? 0) >= PATIENCE.blocks) throw new SiteBlocked(`${host} has blocked this run.`);
      const result = await fetch();
      this.#blocks.delete(host);
      this.noteSuccess();
      return result;
    } catch (error) {
      if (error instanceof PageSkipped) this.skipped++;
      else if (error instanceof RequestFailed || error instanceof SiteBlocked) await this.#noteFailure(url, error);
      else throw error;
      return undefined;
    }
  }

  async #noteFailure(url: string, error: Error): Promise<void> {
    const reason = error.message;
    if (error instanceof SignedOut) this.halted = { kind: 'blocked', reason, signedOut: true };
    if (++this.failures <= LISTED_FAILURES) this.failed.push({ url, reason });
    if (!(error instanceof SiteBlocked)) return this.noteTrouble({ kind: 'failed', reason });
    const { host } = new URL(url);
    const blocks = (this.#blocks.get(host) ?? 0) + 1;
    this.#blocks.set(host, blocks);
    if (blocks >= PATIENCE.blocks && host === new URL(this.source.url).host)
      this.halted ??= { kind: 'blocked', reason };
  }

  /** Repeats a query that is known to have records. */
  async siteAnswers(): Promise<boolean> {
    const { site } = this.source;
    for await (const answer of site.search(site.recipe.sample)) {
      return answer.kind === 'page' && answer.records.length > 0;
    }
    return false;
  }
}
