import { StoreError } from '../../store/errors.js';

const WATCH_MS = 50;
const RENEWALS_PER_TERM = 5;

/** The site is, or may be, with another worker. As a `StoreError` it ends the whole turn. */
export class LeaseLost extends StoreError {
  constructor() {
    super('This worker no longer holds the site.');
  }
}

/** Keeps a job's lock alive, and gives the job up before the queue could hand it to another worker. */
export class Lease {
  readonly #lost = new AbortController();
  readonly #timers: NodeJS.Timeout[];
  /** On the wall clock, which unlike the timers' goes on while a machine is suspended. */
  #heldUntil: number;

  constructor(
    readonly token: string,
    private readonly termMs: number,
    /** Extends the lock by a term. False if it is gone. */
    private readonly extend: () => Promise<boolean>,
  ) {
    this.#heldUntil = Date.now() + termMs;
    this.#timers = [
      // A renewal that fails may be made up for by the next.
      setInterval(() => void this.renew().catch(() => undefined), termMs / RENEWALS_PER_TERM),
      setInterval(() => Date.now() > this.#heldUntil && this.lose(), WATCH_MS),
    ];
  }

  /** Its reason is a `LeaseLost`. */
  get signal(): AbortSignal {
    return this.#lost.signal;
  }

  /** Rejects unless the lock is still held. */
  async renew(): Promise<void> {
    this.signal.throwIfAborted();
    const asked = Date.now();
    if (await this.extend()) this.#heldUntil = Math.max(this.#heldUntil, asked + this.termMs);
    else this.lose();
    this.signal.throwIfAborted();
  }

  lose(): void {
    this.end();
    this.#lost.abort(new LeaseLost());
  }

  end(): void {
    for (const timer of this.#timers) clearInterval(timer);
  }
}
