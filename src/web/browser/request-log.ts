import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, RequestFailed, RunStopped } from '../../errors.js';
import type { Submission } from '../../forms/model.js';
import type { Exchange } from '../traffic.js';

/** A `document`, an `api` call or a message on a `socket` asks for data; an `asset` is a script or a style sheet. */
export type RequestKind = 'document' | 'api' | 'socket' | 'asset';

export interface PageExchange extends Exchange {
  readonly kind: RequestKind;
}

export interface PageFault {
  readonly request: Submission;
  readonly kind: RequestKind;
  readonly error: Error;
}

/** What a page sent because of one gesture, assets aside, in the order in which it was answered. */
export interface Effects {
  readonly exchanges: PageExchange[];
  readonly faults: PageFault[];
}

/** A call that stays unanswered for this long may be one that the server holds open. */
export const HELD_MS = 2500;
/** A page renews such a call at once. */
const RENEWAL_MS = 150;
/** Enough for a page that waits for a slow search. Beyond it, a call that repeats within one gesture is a poll. */
const MAX_REPEATS = 10;

interface Unanswered {
  readonly url: string;
  readonly kind: RequestKind;
  readonly answered: Promise<unknown>;
  /** It does not follow from the latest gesture, and is not waited for. */
  held: boolean;
}

/** The requests of one tab, with those of its frames, its workers and the windows that it opens. */
export class RequestLog {
  private readonly unanswered = new Set<Unanswered>();
  /** By method and path: when a call that was held for long was last answered. */
  private readonly renewals = new Map<string, number>();
  private effects: Effects = { exchanges: [], faults: [] };
  private readonly repeats = new Map<string, number>();
  private readonly polls = new Set<string>();
  private stop?: RunStopped;
  /** Grows with each request that is waited for, so that a wait can tell whether anything happened during it. */
  started = 0;
  /** While it is set, other requests for data are not sent. */
  allowed?: (request: Submission) => boolean;

  get busy(): boolean {
    return this.unanswered.size > 0;
  }

  /** The addresses of the calls that are not waited for. */
  get held(): string[] {
    return [...this.unanswered].filter(({ held }) => held).map(({ url }) => url);
  }

  /** Whether a script has asked for something since the latest gesture. */
  get hasCalled(): boolean {
    return this.effects.exchanges.some(({ kind }) => kind !== 'document');
  }

  /** Waits for the requests that are under way now. A call that takes over `limitMs` is taken to be held. */
  async drained(limitMs = Infinity): Promise<void> {
    const waits = [...this.unanswered].map(async (entry) => {
      if (entry.held) return;
      const limit = entry.kind === 'api' && limitMs < Infinity ? [sleep(limitMs, true, { ref: false })] : [];
      entry.held = (await Promise.race([entry.answered, ...limit])) === true;
    });
    await Promise.all(waits);
    if (this.stop) throw this.stop;
  }

  /** The log since the last call. */
  take(): Effects {
    const { effects } = this;
    this.effects = { exchanges: [], faults: [] };
    this.renewals.clear();
    this.tolerateRepeats();
    return effects;
  }

  /** For a page that shows that it is still working on an answer. */
  tolerateRepeats(): void {
    this.repeats.clear();
  }

  /** Logs what `send` brings, which is nothing if the page withdrew the request. A poll is not sent. */
  async track(request: Submission, kind: RequestKind, send: () => Promise<PageExchange | undefined>) {
    if ((kind === 'api' && this.isPoll(request)) || (kind !== 'asset' && this.allowed?.(request) === false))
      return undefined;
    const [startedAt, path] = [performance.now(), `${request.method} ${request.url.replace(/\?.*/, '')}`];
    const held = startedAt - (this.renewals.get(path) ?? -Infinity) < RENEWAL_MS;
    const answered = send().catch((error: unknown) => {
      if (error instanceof RunStopped) this.stop = error;
      else if (!held)
        this.fail({ request, kind, error: error instanceof Error ? error : new RequestFailed(messageOf(error)) });
      return undefined;
    });
    const entry = { url: request.url, kind, answered, held };
    this.unanswered.add(entry);
    if (!held) this.started++;
    const exchange = await answered;
    this.unanswered.delete(entry);
    if (kind === 'api' && (held || performance.now() - startedAt > HELD_MS * 2 || entry.held))
      this.renewals.set(path, performance.now());
    if (exchange && exchange.kind !== 'asset' && !held && request.method !== 'OPTIONS')
      this.effects.exchanges.push(exchange);
    return exchange;
  }

  fail(fault: PageFault): void {
    if (fault.kind !== 'asset') this.effects.faults.push(fault);
  }

  /** Turns the last exchange with `url` into a fault. The browser tells of a cut body only after handing it over. */
  retract(url: string, error: Error): void {
    const at = this.effects.exchanges.findLastIndex(({ request }) => request.url === url);
    const [exchange] = at < 0 ? [] : this.effects.exchanges.splice(at, 1);
    if (exchange) this.fail({ request: exchange.request, kind: exchange.kind, error });
  }

  private isPoll({ url, body }: Submission): boolean {
    // Long numbers are clocks that keep a cache from answering.
    const call = `${url} ${body?.toString() ?? ''}`.replace(/\d{10,}/g, '');
    const repeats = this.repeats.get(call) ?? 0;
    this.repeats.set(call, repeats + 1);
    if (repeats >= MAX_REPEATS) this.polls.add(call);
    return this.polls.has(call);
  }
}
