import type { Frame, Page as BrowserPage } from 'playwright';
import type { CookieJar } from 'tough-cookie';
import { DeeptrawlError, messageOf, RequestFailed, RunStopped } from '../../errors.js';
import { SNAPSHOT_MARKS } from '../../page/dom.js';
import { type Page, parsePage } from '../../page/page.js';
import { addBrowserCookies } from '../cookies.js';
import { whenIdle } from './in-page/probe.js';
import { takeSnapshot } from './in-page/snapshot.js';
import type { Effects, RequestLog } from './request-log.js';

/** How long the page's own scripts may keep it from answering. Time spent on the network is not counted. */
const PAGE_TIME_MS = 30_000;
/** How long to wait for timers and requests to end, and how long once a page has shown that they never do. */
const PATIENCE_MS = { first: 4000, restless: 400 };
/** A page that polls is never quiet, so waiting ends after this many rounds. */
const SETTLE_ROUNDS = 25;

/** One page of the browser, in a session of its own. Browser faults leave it as `RequestFailed`. */
export class Tab {
  private patienceMs = PATIENCE_MS.first;

  constructor(
    readonly page: BrowserPage,
    private readonly log: RequestLog,
    readonly close: () => Promise<void>,
  ) {}

  async goto(url: string, frame = this.page.mainFrame()): Promise<Effects> {
    let failure: unknown;
    const effects = await this.act(async () => {
      await frame.goto(url, { waitUntil: 'commit', timeout: 0 }).catch((error: unknown) => (failure = error));
    });
    if (failure === undefined) return effects;
    throw effects.faults.find(({ kind }) => kind === 'document')?.error ?? browserFault(failure);
  }

  /** Makes a gesture, and waits until the page has done all that follows from it. */
  async act(gesture: () => Promise<unknown>): Promise<Effects> {
    this.log.take();
    await this.inTime(
      gesture().catch((error: unknown) => {
        if (!isNavigation(error)) throw error;
      }),
    );
    for (let round = 0; round < SETTLE_ROUNDS; round++) if (await this.quiet()) break;
    return this.log.take();
  }

  async snapshot(frame = this.page.mainFrame()): Promise<Page> {
    const { html, url, charset } = await this.inTime(frame.evaluate(takeSnapshot, SNAPSHOT_MARKS));
    return parsePage(html, url, charset);
  }

  /** Hands the session over to plain HTTP. */
  async copyCookies(jar: CookieJar): Promise<CookieJar> {
    return addBrowserCookies(jar, await this.inTime(this.page.context().cookies()));
  }

  /** Bounds work in the page, which a script's endless loop would otherwise hold up for good. */
  async inTime<T>(work: Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const overdue = new Promise<never>((_, reject) => {
      timer = setInterval(() => {
        if (!this.log.busy) reject(new RequestFailed(`${this.page.url()} hung for ${PAGE_TIME_MS / 1000} seconds.`));
      }, PAGE_TIME_MS);
    });
    try {
      return await Promise.race([work, overdue]);
    } catch (error) {
      throw browserFault(error);
    } finally {
      clearInterval(timer);
    }
  }

  /** One round of waiting. True if nothing began or was left pending during it. */
  private async quiet(): Promise<boolean> {
    await this.log.drained();
    const before = this.log.started;
    const states = await this.inTime(Promise.all(this.page.frames().map((frame) => this.stateOf(frame))));
    const settled = this.log.started === before && !states.includes('leaving');
    if (settled && states.includes('restless')) this.patienceMs = PATIENCE_MS.restless;
    return settled;
  }

  private async stateOf(frame: Frame): ReturnType<typeof whenIdle> {
    // A frame whose document was refused has nothing to run in, and evaluating there would wait for one.
    if (!frame.url().startsWith('http') && frame !== this.page.mainFrame()) return 'idle';
    return frame.evaluate(whenIdle, this.patienceMs).catch((error: unknown) => {
      if (isNavigation(error) || frame.isDetached()) return 'leaving';
      throw error;
    });
  }
}

const isNavigation = (error: unknown): boolean => /context was destroyed|navigat/i.test(messageOf(error));

function browserFault(error: unknown): Error {
  if (error instanceof DeeptrawlError || error instanceof RunStopped) return error;
  return new RequestFailed(`The browser failed: ${messageOf(error).split('\n')[0] ?? ''}`, { cause: error });
}
