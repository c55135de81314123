import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Page } from 'playwright';
import { messageOf, RequestFailed } from '../../errors.js';
import { words } from '../../text/lexicon.js';
import type { Traffic } from '../traffic.js';
import { type FrameState, progressOf, releaseMessages, whenIdle } from './in-page/probe.js';
import { HELD_MS, type RequestLog } from './request-log.js';

/** How long to wait for a page's timers, and how long once it has shown that they never end. */
const PATIENCE_MS = { first: 4000, restless: 400 };
/** How long a page may go on asking for and drawing one answer. */
const ANSWER_MS = 90_000;
/** Polls in a row that change nothing on a page that shows no sign of working. It is then only keeping itself fresh. */
const IDLE_POLLS = 3;
const TICK_MS = 50;

const IDLE: FrameState = { state: 'idle', delays: [], messages: [] };

export const isNavigation = (error: unknown): boolean => /context was destroyed|navigat/i.test(messageOf(error));

/**
 * Tells when a page has shown its answer. A quiet network is neither needed nor enough for that: a chat widget keeps a
 * request open for ever, and a search that is a job is quiet between two polls.
 */
export class Waiting {
  private patienceMs = PATIENCE_MS.first;
  /** The delays of timers that have proved to bring no part of an answer. */
  private readonly idleDelays = new Set<number>();
  private trustsSigns = true;

  constructor(
    private readonly page: Page,
    private readonly log: RequestLog,
    private readonly traffic: Traffic,
    private readonly inTime: <T>(work: Promise<T>) => Promise<T>,
  ) {}

  /** `loading`: calls that the server holds are not waited for, since nothing has been asked yet. */
  async forAnswer(loading: boolean): Promise<void> {
    const deadline = performance.now() + ANSWER_MS;
    let delays = await this.settle(loading, deadline);
    for (let idlePolls = 0, before = ''; !loading && (delays.length > 0 || this.log.busy); ) {
      const due = delays.filter((delay) => !this.idleDelays.has(delay));
      const { text, busy } = await this.inTime(this.page.evaluate(progressOf, words.loading.source));
      const works = busy && this.trustsSigns;
      idlePolls = text === before && !works ? idlePolls + 1 : 0;
      if (performance.now() > deadline && text !== before) throw this.neverDone();
      if (performance.now() > deadline) this.trustsSigns = false;
      const started = this.log.started;
      const polls = works || (due.length > 0 && this.log.hasCalled && idlePolls < IDLE_POLLS);
      const until = performance.now() + Math.max(...due, TICK_MS * 4) + TICK_MS * 2;
      while (polls && this.log.started === started && performance.now() < until) await sleep(TICK_MS);
      if (this.log.started === started && !works) {
        if (this.log.hasCalled) for (const delay of due) this.idleDelays.add(delay);
        return;
      }
      this.log.tolerateRepeats();
      before = text;
      delays = await this.settle(false, deadline + ANSWER_MS);
    }
  }

  /** Waits for short timers and for the requests that follow from them. Returns the delays of the timers that are left. */
  private async settle(loading: boolean, deadline: number): Promise<number[]> {
    for (;;) {
      await this.log.drained(loading ? HELD_MS : Infinity);
      const started = this.log.started;
      const states = await this.inTime(Promise.all(this.page.frames().map((frame) => this.stateOf(frame))));
      const isSettled = this.log.started === started && states.every(({ state }) => state !== 'again');
      if (isSettled && states.some(({ state }) => state === 'restless')) this.patienceMs = PATIENCE_MS.restless;
      if (isSettled) return states.flatMap(({ delays }) => delays);
      if (performance.now() > deadline) throw this.neverDone();
    }
  }

  private async stateOf(frame: Frame): Promise<FrameState> {
    // A frame whose document was refused has nothing to run in, and evaluating there would wait for one.
    if (!frame.url().startsWith('http') && frame !== this.page.mainFrame()) return IDLE;
    try {
      const state = await frame.evaluate(whenIdle, [this.patienceMs, this.log.held] as [number, string[]]);
      for (const url of state.messages) await this.admit(url);
      if (state.messages.length > 0) await frame.evaluate(releaseMessages);
      return state;
    } catch (error) {
      if (isNavigation(error) || frame.isDetached()) return { ...IDLE, state: 'again' };
      throw error;
    }
  }

  /** Lets a message on a socket pass the pace and the limit as a request would. */
  private async admit(address: string): Promise<void> {
    const request = { method: 'GET', url: address.replace(/^ws/, 'http') };
    const transport = () =>
      Promise.resolve({ url: request.url, status: 101, headers: {}, cookies: [], body: Buffer.alloc(0) });
    const sent = await this.log.track(request, 'socket', async () => ({
      request,
      kind: 'socket',
      reply: await this.traffic.send(request, { transport }),
    }));
    if (!sent) await this.log.drained(0);
  }

  private neverDone(): RequestFailed {
    return new RequestFailed(`${this.page.url()} was still at work on its answer after ${ANSWER_MS / 1000} seconds.`);
  }
}
