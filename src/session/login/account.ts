import { DeeptrawlError, SignedOut } from '../../errors.js';
import type { Submission } from '../../forms/model.js';
import { fromEnvironment, type Recording, readRecording, withVariables } from '../../input/recording.js';
import { parseJson } from '../../recipe/slots.js';
import type { LazyBrowser } from '../../web/browser/browser.js';
import type { Tab } from '../../web/browser/tab.js';
import { jarWith } from '../../web/cookies.js';
import type { OpenTraffic } from '../../web/open-traffic.js';
import type { Exchange } from '../../web/traffic.js';
import { ACCEPT_PAGE } from '../http.js';
import type { Access, Login } from '../transport.js';
import { BY_HAND, offersSignOut, refuseFailedLogin, signIn } from './form.js';
import { mapRequest, Secrets } from './secrets.js';
import { type Landing, Replayer } from '../../web/browser/replay.js';
import { Watch } from './watch.js';

interface AccountOptions {
  readonly urls: readonly string[];
  readonly login?: string;
  readonly steps?: string;
}

/** How often one piece of work is tried, with a new session each time. */
const TRIES = 3;
/** A shorter stored value is a setting. */
const SHORTEST_TOKEN = 12;

/** The user's session with a site: how it is begun, whether it is still alive, and how it is begun again. */
export class Account implements Login {
  serial = 0;
  /** The page after the login offered no way to sign out, so only a difference from a guest shows that it worked. */
  isUnconfirmed = false;
  readonly secrets: Secrets;
  readonly watch: Watch;
  private readonly replayer?: Replayer;
  private landing?: Landing;
  /** A failure stays here, so that a wrong password is sent once. */
  private signingIn?: Promise<void>;
  /** By the place where a page's scripts keep it: each value that a token has had, the current one first. */
  private readonly tokens = new Map<string, string[]>();

  private constructor(
    private readonly options: AccountOptions,
    private readonly traffic: OpenTraffic,
    private readonly browser: LazyBrowser,
    private readonly recording?: Recording,
  ) {
    const values = new Set(options.login ? [credentials().password] : []);
    const named = options.login ? [options.login] : recording ? options.urls.slice(0, 1) : [];
    for (const step of recording?.steps ?? []) {
      if (step.type === 'change') withVariables(step.value, options.steps, values);
      if (step.type === 'navigate') named.push(withVariables(step.url, options.steps, values));
      named.push(...(step.assertedEvents ?? []).flatMap(({ url }) => url ?? []));
    }
    this.secrets = new Secrets(
      values,
      named.filter((url) => URL.canParse(url)),
    );
    this.replayer = recording && new Replayer(recording, this.secrets.checkTarget);
    this.watch = new Watch(traffic, jarWith([]), this.withTokens);
    traffic.shareJar(traffic.newJar());
  }

  /** Checks the recording and the environment. Nothing is sent yet. */
  static async open(options: AccountOptions, traffic: OpenTraffic, browser: LazyBrowser): Promise<Account> {
    return new Account(options, traffic, browser, options.steps ? await readRecording(options.steps) : undefined);
  }

  get canSignIn(): boolean {
    return Boolean(this.options.login ?? this.options.steps);
  }

  async renew(serial: number): Promise<void> {
    if (!this.canSignIn || serial !== this.serial) return;
    await (this.signingIn ??= this.signIn().catch((error: unknown) => {
      throw error instanceof DeeptrawlError && serial > 0
        ? new SignedOut(`The session has ended, and signing in again failed. ${error.message}`)
        : error;
    }));
  }

  /** An address stands for whatever was just read there. */
  async verify(serial: number, exchange: Exchange | string, kind?: string): Promise<void> {
    const isMember = () =>
      typeof exchange === 'string' ? this.watch.isAlive(exchange) : this.watch.isMember(exchange, kind);
    if (serial !== this.serial || !(await isMember()) || serial !== this.serial) throw this.ended();
  }

  ended(): SignedOut {
    const { login, steps } = this.options;
    if (!this.canSignIn)
      return new SignedOut(
        `The saved session has ended: the site answers as it does to a guest. ${BY_HAND} Or pass --login.`,
      );
    return new SignedOut(
      `The site answers as it does to a guest, even after signing in with ${login ?? steps ?? ''}. Check the credentials. If it wants a second factor: ${BY_HAND}`,
    );
  }

  async retrying<T>(work: (serial: number, isRepeat: boolean) => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      const { serial } = this;
      try {
        return await work(serial, tries > 1);
      } catch (error) {
        if (!(error instanceof SignedOut) || !this.canSignIn || tries === TRIES) throw error;
        await this.renew(serial);
      }
    }
  }

  /** Where the form that the user named at `url` is entered. Its page is the first that is compared with a guest's. */
  async entranceOf(url: string): Promise<Pick<Access, 'url' | 'prepare'>> {
    const { replayer, landing, recording } = this;
    const isReached = replayer && landing?.shown.has(url.replace(/#.*/, ''));
    const request = { method: 'GET', url: isReached && landing ? landing.url : url, headers: { accept: ACCEPT_PAGE } };
    await this.retrying(async (serial) =>
      this.verify(serial, { request, reply: await this.traffic.fetch(request, this.traffic.newJar()) }),
    );
    const goesOn = isReached && landing && landing.from < (recording?.steps.length ?? 0);
    return { url: request.url, ...(goesOn && { prepare: (tab) => replayer.resume(tab, landing) }) };
  }

  readonly withTokens = (request: Submission): Submission =>
    this.serial < 2
      ? request
      : mapRequest(request, (text) => {
          for (const [current = '', ...older] of this.tokens.values())
            for (const token of older) text = text.replaceAll(token, () => current);
          return text;
        });

  private async signIn(): Promise<void> {
    const { login, urls } = this.options;
    const tab = await this.browser.openTab(this.secrets.guard(this.traffic), { signedOut: true });
    try {
      if (login) {
        const page = await signIn(tab, { url: login, ...credentials(), checkTarget: this.secrets.checkTarget });
        this.isUnconfirmed = !offersSignOut(page);
        if (!this.replayer) refuseFailedLogin(page, urls);
      }
      const opening = this.recording?.steps.find(({ type }) => type !== 'setViewport');
      if (opening && opening.type !== 'navigate') await tab.goto(urls[0] ?? '');
      this.landing = await this.replayer?.run(tab);
      if (this.landing?.typedPassword) refuseFailedLogin(await tab.snapshot(), urls);
      await this.adopt(tab);
      [this.serial, this.signingIn] = [this.serial + 1, undefined];
    } catch (error) {
      if (error instanceof Error) error.message = this.secrets.hide(error.message);
      throw error;
    } finally {
      await tab.close();
    }
  }

  /** Makes the tab's cookies and storage those of every later tab and request. */
  private async adopt(tab: Tab): Promise<void> {
    const state = await tab.page.context().storageState({ indexedDB: true });
    const [origin, sessionStorage] = await tab.page.evaluate(
      () => [location.origin, Object.entries<string>(window.sessionStorage)] as const,
    );
    const note = (place: string, value: unknown): void => {
      const inner = typeof value === 'string' ? (parseJson(value) ?? value) : value;
      if (typeof inner === 'object')
        for (const [key, part] of Object.entries(inner ?? {})) note(`${place}.${key}`, part);
      else if (typeof inner === 'string' && inner.length >= SHORTEST_TOKEN && !URL.canParse(inner))
        this.tokens.set(place, [...new Set([inner, ...(this.tokens.get(place) ?? [])])]);
    };
    for (const { name, value } of [...state.cookies, ...state.origins.flatMap(({ localStorage }) => localStorage)])
      note(name, value);
    for (const [name, value] of sessionStorage) note(name, value);
    this.browser.signedIn = { state, origin, sessionStorage };
    this.traffic.shareJar(jarWith(state.cookies));
  }
}

const credentials = () => ({
  user: fromEnvironment('DEEPTRAWL_USERNAME', '--login'),
  password: fromEnvironment('DEEPTRAWL_PASSWORD', '--login'),
});

/** What `read` brings, shown to have come to a member. `exchangeOf` gives what to judge it by. */
export function asMember<T>(
  account: Account | undefined,
  kind: string,
  read: () => Promise<T>,
  exchangeOf: (result: T) => Exchange | string,
): Promise<T> {
  if (!account) return read();
  return account.retrying(async (serial) => {
    const result = await read();
    await account.verify(serial, exchangeOf(result), kind);
    return result;
  });
}
