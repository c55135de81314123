import type { NoAnswer, OptionsAnswer } from '../extract/answer.js';
import type { PageForm } from '../forms/page-form.js';
import type { Settings } from '../recipe/bindings/index.js';
import { BrowserTransport } from './browser.js';
import { FALLBACKS, Fault, faultOf, type Remedy } from './faults.js';
import { HttpTransport, isPosted } from './http.js';
import type { Access, Delivery, Route, Transport } from './transport.js';

/** How often the browser may repeat work in vain, before such faults count as the site's own. */
const SECOND_OPINIONS = 2;
/** How often it must succeed where HTTP failed, before it takes over. Once may be luck. */
const WINS_TO_TAKE_OVER = 2;

/** Whether a site is asked over HTTP, which all of its sessions decide together. */
export class Replay {
  private opinions = 0;
  private wins = 0;

  constructor(
    private readonly route: Route,
    private readonly allowed: boolean,
  ) {}

  get works(): boolean {
    return this.allowed && this.route.request.by !== 'browser' && this.wins < WINS_TO_TAKE_OVER;
  }

  grantOpinion(): boolean {
    return this.opinions++ < SECOND_OPINIONS + this.wins;
  }

  noteWin(): void {
    this.wins++;
  }
}

/** One visitor's dealings with a site. It runs one query at a time, since many sites keep the search on the server. */
export class Session {
  readonly http: HttpTransport;
  readonly browser: BrowserTransport;
  /** Why the work in hand is done in the browser. */
  private forced?: Remedy;

  constructor(
    private readonly access: Access,
    route: Route,
    private readonly replay: Replay,
  ) {
    this.http = new HttpTransport(access, route);
    this.browser = new BrowserTransport(access, route);
  }

  get overHttp(): boolean {
    return this.replay.works && !this.forced;
  }

  get transport(): Transport {
    return this.overHttp ? this.http : this.browser;
  }

  /** Runs `work` until it succeeds or `FALLBACKS` gives up. `restarted` tells it that the session has lost its place. */
  async attempt<T>(work: (restarted: boolean) => Promise<T>): Promise<T | NoAnswer> {
    const met: string[] = [];
    let remedy: Remedy | undefined;
    this.http.repeats = false;
    try {
      for (;;) {
        const serial = this.access.account?.serial ?? 0;
        try {
          const result = await work(met.length > 0);
          if (remedy === 'second-opinion') this.replay.noteWin();
          return result;
        } catch (error) {
          const { fault, message } = faultOf(error);
          const { remedies, ending } = FALLBACKS[fault];
          remedy = remedies[met.filter((each) => each === fault).length];
          met.push(fault);
          const signedOut = fault === 'signed-out' || undefined;
          const failure = remedy === 'sign-in' ? await this.signIn(serial) : undefined;
          if (failure || !(remedy === 'sign-in' || (await this.apply(remedy, met.length))))
            return { kind: ending, reason: failure ?? message, ...(signedOut && { signedOut }) };
        }
      }
    } finally {
      this.forced = undefined;
    }
  }

  options(input: string, settings: Settings): Promise<OptionsAnswer | NoAnswer> {
    return this.attempt(async () => {
      const options = await this.transport.options(input, settings);
      if (!options) throw new Fault('session-lost', `The form did not give the options of "${input}".`);
      return { kind: 'options', options } as const;
    });
  }

  /** Lets plain HTTP go on from where the browser is. */
  async handOver({ document }: Pick<Delivery, 'document'>, { steps }: Settings, blank?: PageForm): Promise<void> {
    if (this.forced === 'browser') this.forced = undefined;
    const form = blank && !isPosted(blank) ? blank : undefined;
    this.http.adopt({ jar: await this.browser.cookies(), latest: document, form, steps: JSON.stringify(steps) });
  }

  async close(): Promise<void> {
    await Promise.all([this.http.close(), this.browser.close()]);
  }

  /** Returns why it could not. */
  private async signIn(serial: number): Promise<string | undefined> {
    await this.browser.close();
    return this.http.signIn(serial).then(
      () => undefined,
      (error: unknown) => faultOf(error).message,
    );
  }

  private async apply(remedy: Remedy | undefined, faults: number): Promise<boolean> {
    if (remedy === 'new-session') {
      await this.close();
      if (faults > 1) await this.access.traffic.backOff(faults - 1);
      return true;
    }
    if (!remedy || !this.overHttp || (remedy === 'second-opinion' && !this.replay.grantOpinion())) return false;
    this.forced = remedy;
    return true;
  }
}
