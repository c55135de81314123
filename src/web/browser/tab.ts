import type { Frame, Page as BrowserPage } from 'playwright';
import type { CookieJar } from 'tough-cookie';
import { DeeptrawlError, messageOf, RequestFailed, RunStopped } from '../../errors.js';
import type { Submission } from '../../forms/model.js';
import { SNAPSHOT_MARKS } from '../../page/dom.js';
import { type Page, parsePage } from '../../page/page.js';
import { addBrowserCookies } from '../cookies.js';
import { asText } from '../request-headers.js';
import type { Traffic } from '../traffic.js';
import { takeSnapshot } from './in-page/snapshot.js';
import type { Effects, RequestLog } from './request-log.js';
import { isNavigation, Waiting } from './waiting.js';

export type { BrowserPage, Frame };

/** How long the page's own scripts may keep it from answering. Time spent on the network is not counted. */
const PAGE_TIME_MS = 30_000;

/** One page of the browser, in a session of its own. Browser faults leave it as `RequestFailed`. */
export class Tab {
  private readonly waiting: Waiting;

  constructor(
    readonly page: BrowserPage,
    private readonly log: RequestLog,
    traffic: Traffic,
    readonly close: () => Promise<void>,
  ) {
    this.waiting = new Waiting(page, log, traffic, (work) => this.inTime(work));
  }

  /** Whether a request is still unanswered. */
  get busy(): boolean {
    return this.log.busy;
  }

  async goto(url: string, frame = this.page.mainFrame()): Promise<Effects> {
    let failure: unknown;
    const load = () =>
      frame.goto(url, { waitUntil: 'commit', timeout: 0 }).catch((error: unknown) => (failure = error));
    const effects = await this.act(load, true);
    if (failure === undefined) return effects;
    throw effects.faults.find(({ kind }) => kind === 'document')?.error ?? browserFault(failure);
  }

  /** Makes a gesture, and waits until the page has done all that follows from it. */
  async act(gesture: () => Promise<unknown>, loading = false): Promise<Effects> {
    this.log.take();
    await this.inTime(
      gesture().catch((error: unknown) => {
        if (!isNavigation(error)) throw error;
      }),
    );
    await this.waiting.forAnswer(loading);
    return this.log.take();
  }

  /** Gives the page a little more time, and returns what has been answered since the last gesture. */
  async wait(): Promise<Effects> {
    await this.waiting.forAnswer(true);
    return this.log.take();
  }

  /** Runs `work` with every request for data refused that `allowed` does not pass. */
  async confined<T>(allowed: (request: Submission) => boolean, work: () => Promise<T>): Promise<T> {
    this.log.allowed = allowed;
    return work().finally(() => (this.log.allowed = undefined));
  }

  async snapshot(frame = this.page.mainFrame()): Promise<Page> {
    const { html, url, charset } = await this.inTime(frame.evaluate(takeSnapshot, SNAPSHOT_MARKS));
    return parsePage(html, url, charset);
  }

  /** Hands the session over to plain HTTP. */
  async copyCookies(jar: CookieJar): Promise<CookieJar> {
    return addBrowserCookies(jar, await this.inTime(this.page.context().cookies()));
  }

  /** Goes on with a session that plain HTTP has begun. */
  async takeCookies(jar: CookieJar): Promise<void> {
    const context = this.page.context();
    for (const { key: name, value, domain, hostOnly, path, secure, httpOnly } of await jar.store.getAllCookies()) {
      const scope = { domain: `${hostOnly ? '' : '.'}${domain ?? ''}`, path: path ?? '/', secure, httpOnly };
      // The browser refuses a cookie that it would not have taken from the site either.
      await context.addCookies([{ name: asText(name), value: asText(value), ...scope }]).catch(() => undefined);
    }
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
}

function browserFault(error: unknown): Error {
  if (error instanceof DeeptrawlError || error instanceof RunStopped) return error;
  return new RequestFailed(`The browser failed: ${messageOf(error).split('\n')[0] ?? ''}`, { cause: error });
}
