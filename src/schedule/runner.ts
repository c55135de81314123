import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../errors.js';
import { siteOf } from '../page/canonical.js';
import { fromJson } from '../store/json.js';
import { isFolderLocked, type StoreLocation } from '../store/open.js';
import { endRun, type RunHistory, historyOf, startRun } from '../store/schedules.js';
import type { Store } from '../store/store.js';
import { sendAlerts } from './alerts.js';
import { alternated, type ScheduledJob, jobOf, withEnvHeaders } from './command.js';
import type { Schedule, ScheduleFile } from './definitions.js';
import { forkJob } from './job.js';
import type { Log } from './log.js';
import { type JobResult, failure, hasFailed, isNews, type RunResult, resultText } from './result.js';

const TICK_MS = 500;
const RESEND_MS = 5 * 60_000;
/** Each job may start a browser. */
const JOBS_AT_ONCE = 4;

export interface RunnerSettings {
  /** The folder and the store of a command that names none. */
  readonly home: StoreLocation;
  readonly file: ScheduleFile;
  /** Where results are kept. */
  readonly store: Store;
  readonly log: Log;
  readonly signal?: AbortSignal;
}

export const dueAt = ({ calendar }: Schedule, { last }: RunHistory): Date | undefined =>
  calendar(last && new Date(last.started_at));

/** Undefined if it was interrupted. */
type Perform = (since: string, isFull: boolean) => Promise<JobResult | undefined>;

/** Runs a folder's schedules. Any number of runners may serve one folder. */
export class Runner {
  hadErrors = false;
  #schedules: readonly Schedule[] = [];
  /** Those of the file that have been reported. */
  #problems: readonly string[] = [];
  readonly #serving = new Map<string, Promise<void>>();
  readonly #resendAt = new Map<string, number>();
  /** For each running job, its folder and its sites. */
  readonly #running = new Set<ReadonlySet<string>>();

  constructor(private readonly settings: RunnerSettings) {}

  /** Until the signal aborts. */
  async run(): Promise<void> {
    const { signal } = this.settings;
    while (!signal?.aborted) {
      await this.#reload();
      for (const schedule of this.#schedules.filter(({ name }) => !this.#serving.has(name))) {
        const served = this.#serve(schedule).finally(() => this.#serving.delete(schedule.name));
        this.#serving.set(schedule.name, served);
      }
      await setTimeout(TICK_MS);
    }
    await Promise.all(this.#serving.values());
  }

  /** Runs what is due now. */
  async runOnce(): Promise<void> {
    await this.#reload();
    await Promise.all(this.#schedules.map((schedule) => this.#serve(schedule)));
  }

  /** A file that is wrong as a whole may be half edited, so the schedules read before it stay in force. */
  async #reload(): Promise<void> {
    const { file } = this.settings;
    const problems = await file.read().then(
      ({ valid, broken }) => {
        this.#schedules = valid;
        return broken.map(({ name, problem }) => `${name} in ${file.path}: ${problem}`);
      },
      (error: unknown) => [messageOf(error)],
    );
    for (const problem of problems) if (!this.#problems.includes(problem)) this.#logError(problem);
    this.#problems = problems;
  }

  /** Runs a schedule if it is due, and sends its pending alerts. It never rejects. */
  async #serve(schedule: Schedule): Promise<void> {
    const { file, store, signal } = this.settings;
    const { name } = schedule;
    let release: (() => void) | undefined;
    try {
      if (Date.now() < (this.#resendAt.get(name) ?? 0) && !(await this.#isDue(schedule))) return;
      release = file.claim(schedule);
      if (!release) return;
      // Another runner may have run it just before the claim.
      if (await this.#isDue(schedule)) await this.#run(schedule);
      this.#resendAt.set(name, Date.now() + RESEND_MS);
      const problem = signal?.aborted ? undefined : await sendAlerts(store, schedule, signal);
      if (problem) this.#logError(`${name}: ${problem}`);
    } catch (error) {
      // The store is down or the disk is full. The schedule stays due.
      this.#logError(`${name}: ${messageOf(error)}`);
    } finally {
      release?.();
    }
  }

  async #isDue(schedule: Schedule): Promise<boolean> {
    const due = dueAt(schedule, await historyOf(this.settings.store.db, schedule));
    return due !== undefined && due <= new Date();
  }

  async #run(schedule: Schedule): Promise<void> {
    const { home, log, signal } = this.settings;
    const job = await (async () => jobOf(withEnvHeaders(schedule), home))().catch(messageOf);
    if (typeof job === 'string') return this.#record(schedule, () => Promise.resolve(failure(job)));
    const leave = await this.#waitForTurn(schedule, job);
    if (!leave) return;
    const onNotice = (message: string): void => log(`${schedule.name}: ${message}`);
    await this.#record(schedule, (since, isFull) =>
      forkJob({ job: schedule.fullEvery ? alternated(job, isFull) : job, since }, { signal, onNotice }),
    ).finally(leave);
  }

  /** Waits until no other job has the same folder or site. Undefined if the run is no longer wanted by then. */
  async #waitForTurn({ name }: Schedule, job: ScheduledJob): Promise<(() => void) | undefined> {
    const folder = resolve(job.directory, job.options.out);
    const sites = (job.options.urls ?? []).map((url) => siteOf(new URL(url)));
    const needs = [folder, ...sites];
    for (let waits = 0; !this.settings.signal?.aborted; waits++) {
      if (!this.#schedules.some((schedule) => schedule.name === name)) break;
      const clashes = [...this.#running].some((held) => needs.some((need) => held.has(need)));
      if (!clashes && this.#running.size < JOBS_AT_ONCE && !isFolderLocked(folder)) {
        const held = new Set(needs);
        this.#running.add(held);
        return () => this.#running.delete(held);
      }
      if (waits === 0) this.settings.log(`${name}: waiting for another run to end`);
      await setTimeout(TICK_MS);
    }
    return undefined;
  }

  async #record(schedule: Schedule, perform: Perform): Promise<void> {
    const { store, log } = this.settings;
    const { name, webhook, fullEvery } = schedule;
    const history = await historyOf(store.db, schedule);
    const last = history.last && fromJson<RunResult>(history.last.result);
    // A run that crashed or was interrupted may have found changes that no alert has reported.
    const unreported = last?.outcome === 'failed' ? last.since : history.open?.started_at;
    const left = Math.min(last?.onlyNewRunsLeft ?? 0, (fullEvery ?? 1) - 1);
    const run = await store.write((tx) => startRun(tx, name));
    log(`${name}: started`);
    const since = unreported ?? run.started_at;
    const found = await perform(since, left === 0);
    if (!found) {
      log(`${name}: interrupted. The next runner goes on with it.`);
      return;
    }
    const times = { since, startedAt: run.started_at, finishedAt: new Date().toISOString() };
    // A full harvest that did not end well is tried again.
    const onlyNewRunsLeft = fullEvery && (left > 0 ? left - 1 : found.outcome === 'finished' ? fullEvery - 1 : 0);
    const result: RunResult = { id: randomUUID(), schedule: name, ...times, ...found, onlyNewRunsLeft };
    await store.write((tx) => endRun(tx, run, result, webhook !== undefined && isNews(result)));
    if (hasFailed(result)) this.#logError(`${name}: ${resultText(result)}`);
    else log(`${name}: ${resultText(result)}`);
  }

  #logError(message: string): void {
    this.hadErrors = true;
    this.settings.log(message, 'error');
  }
}
