import { messageOf, RequestFailed, RunStopped } from '../../errors.js';
import type { Submission } from '../../forms/model.js';
import type { Exchange } from '../traffic.js';

/** A `document` or an `api` call asks the site for data; an `asset` is a script or a style sheet. */
export type RequestKind = 'document' | 'api' | 'asset';

export interface PageExchange extends Exchange {
  readonly kind: RequestKind;
}

export interface PageFault {
  readonly request: Submission;
  readonly kind: RequestKind;
  readonly error: Error;
}

export interface PendingRequest {
  readonly request: Submission;
  readonly kind: RequestKind;
  /** When the page made it, by `performance.now()`. */
  readonly startedAt: number;
}

/** What a page sent because of one gesture, assets aside, in the order in which it was answered. */
export interface Effects {
  readonly exchanges: PageExchange[];
  readonly faults: PageFault[];
}

/** Enough for a page that waits for a slow search. Beyond it, a call that repeats within one gesture is a poll. */
const MAX_REPEATS = 10;

/** The requests of one tab, with those of its frames, its workers and the windows that it opens. */
export class RequestLog {
  private readonly unanswered = new Map<PendingRequest, Promise<unknown>>();
  private effects: Effects = { exchanges: [], faults: [] };
  private readonly repeats = new Map<string, number>();
  private readonly polls = new Set<string>();
  private stop?: RunStopped;
  /** Grows with each request, so that a wait can tell whether anything happened during it. */
  started = 0;

  get pending(): PendingRequest[] {
    return [...this.unanswered.keys()];
  }

  get busy(): boolean {
    return this.unanswered.size > 0;
  }

  /** Waits for the requests that are under way now. */
  async drained(): Promise<void> {
    await Promise.all(this.unanswered.values());
    if (this.stop) throw this.stop;
  }

  /** The log since the last call. */
  take(): Effects {
    const { effects } = this;
    this.effects = { exchanges: [], faults: [] };
    this.repeats.clear();
    return effects;
  }

  /** Logs what `send` brings, which is nothing if the page withdrew the request. A poll is not sent. */
  async track(request: Submission, kind: RequestKind, send: () => Promise<PageExchange | undefined>) {
    if (kind === 'api' && this.isPoll(request)) return undefined;
    const entry = { request, kind, startedAt: performance.now() };
    const sent = send().catch((error: unknown) => {
      if (error instanceof RunStopped) this.stop = error;
      else this.fail({ request, kind, error: error instanceof Error ? error : new RequestFailed(messageOf(error)) });
      return undefined;
    });
    this.unanswered.set(entry, sent);
    this.started++;
    const exchange = await sent;
    this.unanswered.delete(entry);
    if (exchange && exchange.kind !== 'asset') this.effects.exchanges.push(exchange);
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
