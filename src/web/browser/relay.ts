import { messageOf, RequestFailed, RunStopped } from '../../errors.js';
import type { Submission } from '../../forms/model.js';
import type { Exchange, Reply, Traffic } from '../traffic.js';
import type { RequestKind } from './network.js';

export interface PageExchange extends Exchange {
  readonly kind: Exclude<RequestKind, 'asset'>;
}

export interface PageFault {
  readonly request: Submission;
  readonly kind: PageExchange['kind'];
  readonly error: Error;
}

/** What a page sent because of one gesture, in the order in which it was answered. */
export interface Effects {
  readonly exchanges: PageExchange[];
  readonly faults: PageFault[];
}

const ASSET_CACHE_BYTES = 32 * 2 ** 20;

/** Enough for a page that waits for a slow search. Beyond it, a call that repeats within one gesture is a poll. */
const MAX_REPEATS = 10;

/** Carries one tab's requests to the crawler's own client, and keeps a log of them. */
export class Relay {
  private readonly pending = new Set<Promise<unknown>>();
  private readonly assets = new Map<string, Reply>();
  private assetBytes = 0;
  private effects: Effects = { exchanges: [], faults: [] };
  private readonly repeats = new Map<string, number>();
  private readonly polls = new Set<string>();
  private stop?: RunStopped;
  /** Grows with each request, so that a wait can tell whether anything happened during it. */
  started = 0;

  constructor(private readonly traffic: Traffic) {}

  respond(request: Submission, kind: RequestKind): Promise<Reply | undefined> {
    if (kind === 'api' && this.isPoll(request)) return Promise.resolve(undefined);
    const work = (kind === 'asset' ? this.asset(request) : this.exchange(request, kind))
      .catch((error: unknown) => {
        if (error instanceof RunStopped) this.stop = error;
        else if (kind !== 'asset') {
          const cause = error instanceof Error ? error : new RequestFailed(messageOf(error));
          this.effects.faults.push({ request, kind, error: cause });
        }
        return undefined;
      })
      .finally(() => this.pending.delete(work));
    this.pending.add(work);
    this.started++;
    return work;
  }

  get busy(): boolean {
    return this.pending.size > 0;
  }

  /** Waits for the requests that are under way now. */
  async drained(): Promise<void> {
    await Promise.all(this.pending);
    if (this.stop) throw this.stop;
  }

  /** The log since the last call. */
  take(): Effects {
    const { effects } = this;
    this.effects = { exchanges: [], faults: [] };
    this.repeats.clear();
    return effects;
  }

  private isPoll({ url, body }: Submission): boolean {
    // Long numbers are clocks that keep a cache from answering.
    const call = `${url} ${body?.toString() ?? ''}`.replace(/\d{10,}/g, '');
    const repeats = this.repeats.get(call) ?? 0;
    this.repeats.set(call, repeats + 1);
    if (repeats >= MAX_REPEATS) this.polls.add(call);
    return this.polls.has(call);
  }

  private async exchange(request: Submission, kind: PageExchange['kind']): Promise<Reply> {
    const reply = await this.traffic.send(request);
    this.effects.exchanges.push({ request, reply, kind });
    return reply;
  }

  /** The browser's own cache does not keep relayed replies. */
  private async asset(request: Submission): Promise<Reply> {
    const cached = this.assets.get(request.url);
    if (cached) return cached;
    const reply = await this.traffic.send(request, { asset: true });
    const keep = reply.status === 200 && !reply.headers['cache-control']?.includes('no-store');
    if (keep && this.assetBytes < ASSET_CACHE_BYTES) {
      this.assets.set(request.url, { ...reply, cookies: [] });
      this.assetBytes += reply.body.length;
    }
    return reply;
  }
}
