import { DeeptrawlError, PageSkipped, SiteBlocked } from '../../errors.js';
import type { NoAnswer } from '../../extract/answer.js';
import { blockReason } from '../../extract/block.js';
import { TryFailed } from '../failures.js';
import type { Traffic } from '../traffic.js';
import { type Driver, NeedsBrowser, NotSent } from './driver.js';
import type { Sessions, Way } from './sessions.js';
import { pageOf } from './views.js';

/** Sessions in which a piece of work is tried. A failed request has already been retried within its session. */
const SESSIONS_TRIED = { failedRequest: 2, other: 4 };

/** One piece of work on a site, with a session of its own that is renewed, or swapped for the browser, on a fault. */
export class Errand {
  private current: Way;
  private driver: Driver;

  constructor(
    private readonly sessions: Sessions,
    private readonly traffic: Traffic,
  ) {
    this.current = sessions.way;
    this.driver = sessions.take(this.current);
  }

  get way(): Way {
    return this.current;
  }

  /** `restarted` tells `work` that its session is not the one it had, and `renewed` that a fault was the cause. */
  async attempt<T>(
    work: (driver: Driver, state: { restarted: boolean; renewed: boolean }) => Promise<T>,
  ): Promise<T | NoAnswer> {
    let [failures, restarted, doubtsReplay] = [0, false, false];
    for (; ; restarted = true) {
      try {
        const result = await work(this.driver, { restarted, renewed: failures > 0 });
        if (doubtsReplay) this.sessions.endReplay();
        return result;
      } catch (error) {
        if (error instanceof NeedsBrowser) {
          if (error.always) this.sessions.endReplay();
          this.switchToBrowser();
          continue;
        }
        const ending = endingOf(error);
        if (ending.final) return ending.answer;
        await this.driver.close();
        if (++failures >= SESSIONS_TRIED[error instanceof TryFailed ? 'failedRequest' : 'other']) {
          if (this.current === 'browser' || !this.sessions.grantSecondOpinion()) return ending.answer;
          doubtsReplay = !(error instanceof TryFailed) || error.kind === 'broken';
          this.switchToBrowser();
        }
        if (failures > 1) await this.traffic.backOff(failures - 1);
      }
    }
  }

  end(): void {
    this.sessions.give(this.current, this.driver);
  }

  private switchToBrowser(): void {
    this.end();
    this.current = 'browser';
    this.driver = this.sessions.take(this.current);
  }
}

/** What an error means for the query, and whether another try could change that. Bugs and stops are passed on. */
export function endingOf(error: unknown): { answer: NoAnswer; final: boolean } {
  if (error instanceof NotSent) return { answer: { kind: 'refused', reason: error.message }, final: true };
  if (!(error instanceof DeeptrawlError)) throw error;
  const shown = error instanceof TryFailed && error.reply && blockReason(200, pageOf(error.reply));
  if (shown || error instanceof SiteBlocked)
    return { answer: { kind: 'blocked', reason: shown || error.message }, final: true };
  return { answer: { kind: 'failed', reason: error.message }, final: error instanceof PageSkipped };
}
