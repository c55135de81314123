import { RunStopped, SiteBlocked } from '../../errors.js';
import type { Query } from '../../forms/model.js';
import type { Lane, WorkItem } from '../../frontier/work.js';
import { loadSeedTable } from '../../input/seeds.js';
import type { FormOptions } from '../../input/options.js';
import { type SourceReport, UNKNOWN } from '../../output/report.js';
import { StoreError } from '../../store/errors.js';
import type { SourceRow } from '../../store/harvests.js';
import { fromJson } from '../../store/json.js';
import { drain, type Run } from '../run.js';
import { type Job, JobLane } from '../stages.js';
import { storedName } from './begin.js';
import { harvestJob, refreshJob } from './jobs.js';
import type { FormOrder } from './source.js';
import { Templates } from './templates.js';

/** Each open form may hold a browser tab and a planner. */
const OPEN_FORMS = 6;

interface Entry {
  readonly order: FormOrder;
  readonly job: Job<SourceReport>;
}

const hostOf = ({ url }: FormOrder): string => new URL(url).host;

/** The forms that a run harvests or refreshes: a few at a time, and one to a host. One failing stops no other. */
export class Forms implements Lane {
  /** Why forms could not be harvested. */
  readonly errors: Error[] = [];
  readonly #reports: SourceReport[] = [];
  readonly #waiting: Entry[] = [];
  /** By host. */
  readonly #open = new Map<string, JobLane>();
  #stop?: RunStopped;

  private constructor(
    private readonly run: Run,
    private readonly templates: Templates,
    private readonly round?: string,
  ) {}

  /** Puts itself on the run's frontier. A wrong seed or template file is refused here, before any request. */
  static async open(run: Run, files: Pick<FormOptions, 'seeds' | 'template'> = {}, round?: string): Promise<Forms> {
    if (files.seeds) await loadSeedTable(files.seeds);
    const forms = new Forms(run, await Templates.read(run, files.template), round);
    run.frontier.add(forms);
    return forms;
  }

  /** Starts the next harvest of the form at `url`, or goes on with an unfinished one. */
  harvest(url: string, options: FormOptions, onRecordPage?: FormOrder['onRecordPage']): void {
    const order = { url, options, onRecordPage, round: this.round, traffic: this.run.traffic.metered() };
    this.#waiting.push({ order, job: harvestJob(this.run, this.templates, order) });
  }

  refresh(source: SourceRow, slices: readonly Query[]): void {
    const options = fromJson<FormOptions>(source.options);
    const order = { url: source.url, options, traffic: this.run.traffic.metered() };
    this.#waiting.push({ order, job: refreshJob(this.run, this.templates, order, source, slices) });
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
    await this.templates.write();
    // A job that meets the limit ends by itself, and leaves the frontier dry.
    return { stopped: stopped === 'finished' ? (this.#stop?.reason ?? stopped) : stopped, reports: this.#reports };
  }

  /** Has no tasks of its own: it puts each form on the frontier as a lane when there is room. */
  next(): Promise<WorkItem | undefined> {
    // A form that has met the limit is followed by no other, which would start a browser tab for nothing.
    if (this.#stop && this.#waiting.length > 0) return Promise.reject(this.#stop);
    while (this.#open.size < OPEN_FORMS) {
      const index = this.#waiting.findIndex(({ order }) => !this.#open.has(hostOf(order)));
      const [entry] = index < 0 ? [] : this.#waiting.splice(index, 1);
      if (!entry) break;
      const lane = new JobLane(this.#reported(entry));
      this.#open.set(hostOf(entry.order), lane);
      this.run.frontier.add(lane);
    }
    return Promise.resolve(undefined);
  }

  async *#reported({ order, job }: Entry): Job {
    try {
      this.#reports.push(yield* job);
    } catch (error) {
      if (error instanceof StoreError || !(error instanceof Error)) throw error;
      this.#reports.push(await this.#unharvested(order, error));
      if (!(error instanceof RunStopped)) this.errors.push(error);
    } finally {
      const ending = this.#reports.at(-1)?.stopped;
      if (ending === 'limit' || ending === 'interrupted') this.#stop = new RunStopped(ending);
      const lane = this.#open.get(hostOf(order));
      if (lane) this.run.frontier.delete(lane);
      this.#open.delete(hostOf(order));
    }
  }

  /** The report of a form whose job did not get as far as making one. */
  async #unharvested(order: FormOrder, cause: Error): Promise<SourceReport> {
    const { url, traffic } = order;
    const source = await storedName(this.run, order);
    const report = { source, url, records: 0, requests: traffic.requests, coverage: UNKNOWN, changes: null };
    if (cause instanceof RunStopped) return { ...report, stopped: cause.reason, failures: 0 };
    const stopped = cause instanceof SiteBlocked ? 'blocked' : 'finished';
    return { ...report, stopped, failures: 1, error: cause.message };
  }
}
