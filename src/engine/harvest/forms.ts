import { DeeptrawlError, RunStopped, SiteBlocked } from '../../errors.js';
import type { Query } from '../../forms/model.js';
import type { Lane, Task } from '../../frontier/work.js';
import { loadSeedTable } from '../../input/seeds.js';
import type { FormOptions } from '../../input/options.js';
import { type SourceReport, UNKNOWN } from '../../output/report.js';
import { StoreError } from '../../store/errors.js';
import { type SourceRow, sourcesAt } from '../../store/harvests.js';
import { fromJson } from '../../store/json.js';
import { drain, type Run } from '../run.js';
import { type Job, JobLane } from '../stages.js';
import { type FormOrder, harvestJob } from './harvest-job.js';
import type { PageListener } from './visits.js';
import { refreshJob } from './refresh-job.js';
import { sourceName } from './source.js';
import { Templates } from './templates.js';

/** Each open form may hold a browser tab and a planner. */
const OPEN_FORMS = 6;

interface Entry {
  readonly order: FormOrder;
  readonly job: Job<SourceReport>;
}

/** The forms that a run harvests or refreshes: a few at a time, and one to a host. One failing stops no other. */
export class Forms implements Lane {
  /** Why forms could not be harvested. */
  readonly errors: DeeptrawlError[] = [];
  readonly #reports: SourceReport[] = [];
  readonly #waiting: Entry[] = [];
  readonly #open = new Map<string, JobLane>();

  private constructor(
    private readonly run: Run,
    private readonly templates: Templates,
  ) {}

  /** Puts itself on the run's frontier. A wrong seed or template file is refused here, before any request. */
  static async open(run: Run, files: Pick<FormOptions, 'seeds' | 'template'> = {}): Promise<Forms> {
    if (files.seeds) await loadSeedTable(files.seeds);
    const forms = new Forms(run, await Templates.read(run, files.template));
    run.frontier.add(forms);
    return forms;
  }

  /** Starts the next harvest of the form at `url`, or goes on with an unfinished one. */
  harvest(url: string, options: FormOptions, onRecordPage?: PageListener): void {
    const order = { url, options, onRecordPage, traffic: this.run.traffic.metered() };
    this.#waiting.push({ order, job: harvestJob(this.run, this.templates, order) });
  }

  refresh(source: SourceRow, slices: readonly Query[]): void {
    const order = {
      url: source.url,
      options: fromJson<FormOptions>(source.options),
      traffic: this.run.traffic.metered(),
    };
    this.#waiting.push({ order, job: refreshJob(this.run, order, source, slices) });
  }

  /** Runs the whole frontier, other lanes too, and then has every form save its state and close. */
  async drain(): Promise<{ stopped: 'finished' | RunStopped['reason']; reports: SourceReport[] }> {
    const stopped = await drain(this.run).catch(async (error: unknown) => {
      await Promise.allSettled([...this.#open.values()].map((lane) => lane.abandon(error)));
      throw error;
    });
    if (stopped !== 'finished') {
      const reason = new RunStopped(stopped);
      for (const lane of this.#open.values()) await lane.abandon(reason);
      for (const { order } of this.#waiting) this.#reports.push(await this.#unharvested(order, reason));
    }
    // The limit may have been met by a form's own opening steps, with nothing else left on the frontier.
    const cutShort = this.#reports
      .map((report) => report.stopped)
      .find((end) => end === 'limit' || end === 'interrupted');
    return { stopped: stopped === 'finished' ? (cutShort ?? stopped) : stopped, reports: this.#reports };
  }

  /** Has no tasks of its own: it puts each form on the frontier as a lane when there is room. */
  next(): Promise<Task | undefined> {
    while (this.#open.size < OPEN_FORMS) {
      const index = this.#waiting.findIndex(({ order }) => !this.#open.has(new URL(order.url).host));
      const [entry] = index < 0 ? [] : this.#waiting.splice(index, 1);
      if (!entry) break;
      const { host } = new URL(entry.order.url);
      const lane = new JobLane(
        entry.order.url,
        this.#reported(entry, () => (leave(), this.#open.delete(host))),
      );
      const leave = this.run.frontier.add(lane);
      this.#open.set(host, lane);
    }
    return Promise.resolve(undefined);
  }

  async *#reported({ order, job }: Entry, leave: () => void): Job {
    try {
      this.#reports.push(yield* job);
    } catch (error) {
      const ownFault = error instanceof DeeptrawlError && !(error instanceof StoreError);
      if (!ownFault && !(error instanceof RunStopped)) throw error;
      this.#reports.push(await this.#unharvested(order, error));
      if (!ownFault) throw error;
      this.errors.push(error);
    } finally {
      leave();
    }
  }

  /** The report of a form that was never learned in this run. */
  async #unharvested({ url, options, traffic }: FormOrder, cause: Error): Promise<SourceReport> {
    const name = sourceName(url, options);
    const earlier = await sourcesAt(this.run.store.db, url);
    const source = earlier.find((row) => sourceName(url, fromJson(row.options)) === name)?.name ?? name;
    const report = { source, url, records: 0, requests: traffic.requests, coverage: UNKNOWN, changes: null };
    if (cause instanceof RunStopped) return { ...report, stopped: cause.reason, failures: 0 };
    return {
      ...report,
      stopped: cause instanceof SiteBlocked ? 'blocked' : 'finished',
      failures: 1,
      error: cause.message,
    };
  }
}
