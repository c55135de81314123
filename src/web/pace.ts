import { setTimeout } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { RequestFailed } from '../errors.js';
import { LIMITS } from './limits.js';

/** Waits grow from here when there is no delay to grow from. */
const SHORTEST_BACKOFF_MS = 50;
const LONGEST_BACKOFF_MS = 60_000;
/** Four good replies make up for one failure. */
const RECOVERY = 0.25;
/** As many as a browser asks one host for. */
const ASSETS_AT_ONCE = 6;
/** A page's call that takes longer is taken for a long poll, which costs the server nothing. */
const HELD_OPEN_MS = 2000;

/** What `work` brings, or undefined if that takes over `ms`. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = globalThis.setTimeout(() => resolve(undefined), ms);
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

/** Throws the signal's own reason, where Node's timers would wrap it. */
export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  await setTimeout(Math.ceil(ms), undefined, { signal }).catch(() => signal.throwIfAborted());
}

/** The wait after so many failures in a row: it doubles, with jitter so that sessions do not return together. */
export function backoffMs(failures: number, delayMs: number): number {
  const wait = Math.max(delayMs, SHORTEST_BACKOFF_MS) * 2 ** (failures - 1);
  return Math.min(wait, LONGEST_BACKOFF_MS) * (1 + Math.random() / 4);
}

/** The oldest form of an HTTP date ends with the year and names no zone. It is in UTC too. */
const parseDate = (date: string): number => Date.parse(date.replace(/:\d\d \d{4}$/, '$& GMT'));

/** Retry-After is a number of seconds or a date. A date is held against the server's own clock if it gives one. */
export function retryAfterMs(headers: Readonly<Record<string, string>>): number {
  const value = headers['retry-after'] ?? '';
  const now = parseDate(headers.date ?? '') || Date.now();
  // A header that was sent twice arrives as a list.
  const ms = /^\s*[\d.-]+\s*(,|$)/.test(value) ? Number.parseFloat(value) * 1000 : parseDate(value) - now;
  return ms > 0 ? ms : 0;
}

interface PaceSettings {
  readonly delayMs: number;
  readonly concurrency: number;
  readonly signal: AbortSignal;
}

/** When one host may be asked: how many requests at once, how far apart, and not while it has asked for quiet. */
export class HostPace {
  crawlDelayMs = 0;
  private readonly documents: LimitFunction;
  private readonly assets = pLimit(ASSETS_AT_ONCE);
  /** Only one request watches the clock, so that a later one cannot take its turn. */
  private readonly clock = pLimit(1);
  private lastStart = -Infinity;
  private heldUntil = -Infinity;
  private strain = 0;

  constructor(
    private readonly host: string,
    private readonly settings: PaceSettings,
  ) {
    this.documents = pLimit(settings.concurrency);
  }

  /** Until the next paced request may start. Not positive if it may start now. */
  get waitMs(): number {
    return Math.max(this.lastStart + this.gapMs, this.heldUntil) - performance.now();
  }

  /** Runs `request` in its turn. One that `mayBeHeld` and stays unanswered makes room for the next. */
  async paced<T>(request: () => Promise<T>, mayBeHeld = false): Promise<T> {
    const { reply } = await this.documents(async () => {
      await this.clock(async () => {
        while (this.waitMs > 0) await this.wait(this.waitMs);
        this.lastStart = performance.now();
      });
      const reply = request();
      await (mayBeHeld ? within(HELD_OPEN_MS, reply) : reply);
      return { reply };
    });
    return reply;
  }

  /** Runs `request` out of turn, as a browser loads a page's scripts, but never during a hold. */
  unpaced<T>(request: () => Promise<T>): Promise<T> {
    return this.assets(async () => {
      while (this.heldUntil > performance.now()) await this.wait(this.heldUntil - performance.now());
      return request();
    });
  }

  hold(ms: number): void {
    this.heldUntil = Math.max(this.heldUntil, performance.now() + ms);
  }

  /** Each step of strain doubles the time that is added to the delay. */
  slowDown(ceiling: number): void {
    this.strain = Math.max(this.strain, Math.min(this.strain + 1, ceiling));
  }

  recover(): void {
    this.strain = Math.max(0, this.strain - RECOVERY);
  }

  private get gapMs(): number {
    const usual = Math.max(this.settings.delayMs, this.crawlDelayMs);
    const added = (Math.max(usual, SHORTEST_BACKOFF_MS) * (2 ** this.strain - 1)) / 4;
    return usual + Math.min(added, LONGEST_BACKOFF_MS);
  }

  private wait(ms: number): Promise<void> {
    const heldMs = this.heldUntil - performance.now();
    if (heldMs > LIMITS.waitMs) {
      const minutes = Math.ceil(heldMs / 60_000);
      throw new RequestFailed(`${this.host} asks to be left alone for ${minutes} minutes. Run again after that.`);
    }
    return sleep(Math.min(ms, LIMITS.waitMs), this.settings.signal);
  }
}
