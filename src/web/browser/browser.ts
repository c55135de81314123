import { createRequire } from 'node:module';
import type { Browser, BrowserContextOptions, BrowserType } from 'playwright';
import { DeeptrawlError, messageOf, RequestFailed, UsageError } from '../../errors.js';
import type { Page } from '../../page/page.js';
import { DEFAULT_USER_AGENT } from '../../version.js';
import { asSetCookie, readStorageState } from '../cookies.js';
import { cutShort } from '../failures.js';
import { within } from '../pace.js';
import { asOctets } from '../request-headers.js';
import type { Attempt, Reply, Traffic } from '../traffic.js';
import { Withdrawn } from './browser-request.js';
import { findBrowser } from './find.js';
import { installProbe } from './in-page/probe.js';
import { BrowserNetwork } from './network.js';
import { type BrowserPage, Tab } from './tab.js';
import { type TabOptions, TabTraffic } from './tab-traffic.js';

export interface BrowserOptions {
  readonly path?: string;
  readonly headed?: boolean;
  /** What the page's scripts see. */
  readonly userAgent?: string;
  /** The path of a file that Playwright saved. */
  readonly storageState?: string;
}

interface Running {
  readonly browser: Browser;
  readonly network: BrowserNetwork;
}

/** Chromium heeds only its last list of features to disable, so this one repeats those of Playwright's that matter. */
const UNWANTED_FEATURES = [
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'AvoidCorsURLLoaderRestartOnRedirect', 'DestroyProfileOnBrowserClose'],
  ...['HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable', 'PaintHolding', 'ThirdPartyStoragePartitioning'],
  ...[
    'AimEnabled',
    'LensOverlay',
    'MediaRouter',
    'NetworkTimeServiceQuerying',
    'OptimizationHints',
    'PreconnectToSearch',
  ],
  ...['msForceBrowserSignIn', 'msEdgeUpdateLaunchServicesPreferredVersion', 'TcpPortRandomizationWin'],
  // Even unseen, each window would draw its toolbar and address box as web pages, in processes of their own.
  ...['InitialWebUI', 'PreloadTopChromeWebUI', 'WebUIOmniboxAimPopup', 'WebUIOmniboxPopup', 'WebUIReloadButton'],
  // Two tabs that take turns would have a spare process started, and thrown away, for every page.
  ...['SpareRendererForSitePerProcess', 'RenderDocument'],
  ...['Prerender2', 'PrefetchUseContentRefactor'],
];

const PREFETCH_LIMIT = 'kPrefetchSchedulerTestingActiveSetSizeLimitFor';

const LAUNCH_ARGUMENTS = [
  `--disable-features=${UNWANTED_FEATURES.join(',')}`,
  // What a page's speculation rules fetch is never paused, so they are allowed no fetch at all.
  `--enable-features=PrefetchSchedulerTesting:${PREFETCH_LIMIT}Base/0/${PREFETCH_LIMIT}Burst/0`,
  // With these, whatever avoids a tab's tunnel, such as the browser's own calls home, has nowhere to go.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--no-proxy-server',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
  '--disable-auto-reload',
  '--disable-gpu',
  // Even unseen, the window would animate its own parts for every page. This does not touch a page's animations.
  '--animation-duration-scale=0',
  // Less is drawn on a small unseen screen. A page still has its own size, and the screen that it is told of.
  '--screen-info={200x200}',
  '--blink-settings=imagesEnabled=false',
];

/** Once HTTP has taken over, hours may pass without a tab. */
const IDLE_MS = 30_000;
/** How long a page may take to report how a body ended that has all arrived. */
const ENDING_MS = 2000;

function restoreSessionStorage(saved: { origin?: string; sessionStorage?: [string, string][] }): void {
  if (location.origin !== saved.origin || sessionStorage.length > 0) return;
  for (const [name, value] of saved.sessionStorage ?? []) sessionStorage.setItem(name, value);
}

/** Even unseen, a window draws its toolbar anew for every page. The page keeps its size. */
async function hideToolbar(page: BrowserPage): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const { windowId } = await session.send('Browser.getWindowForTarget');
  await session.send('Browser.setWindowBounds', { windowId, bounds: { windowState: 'fullscreen' } });
  await session.detach();
}

/** One browser for a run. It starts on first use, and again after a crash or a long rest. */
export class LazyBrowser {
  /** What a login left in its tab. Playwright's state lacks the session storage. */
  signedIn?: { state: BrowserContextOptions['storageState']; origin: string; sessionStorage: [string, string][] };
  private running?: Promise<Running>;
  private opened = 0;
  private idle?: NodeJS.Timeout;

  constructor(private readonly options: BrowserOptions = {}) {}

  /** Lets the browser start while other work goes on. The first tab reports a failure. */
  start(): void {
    (this.running ??= this.launch()).catch(() => undefined);
  }

  /** A tab with cookies of its own, whose requests go through `traffic`. */
  async openTab(traffic: Traffic, options: TabOptions = {}): Promise<Tab> {
    clearTimeout(this.idle);
    const [{ browser, network }, tunnel] = await Promise.all([(this.running ??= this.launch()), traffic.tunnel()]);
    const userAgent = `${this.options.userAgent ?? DEFAULT_USER_AGENT} tab/${++this.opened}`;
    const { state, ...session } = (options.signedOut ? undefined : this.signedIn) ?? {};
    const storageState = state ?? (this.options.storageState && readStorageState(this.options.storageState));
    const release = () => {
      if (!network.tabs.delete(asOctets(userAgent)) || network.tabs.size > 0) return;
      this.idle = setTimeout(() => void this.close().catch(() => undefined), IDLE_MS).unref();
    };
    try {
      const context = await browser.newContext({
        userAgent,
        proxy: { server: tunnel.address, bypass: '<-loopback>' },
        storageState,
        serviceWorkers: 'block',
        acceptDownloads: false,
        reducedMotion: 'reduce',
      });
      const requests = new TabTraffic({ network, context, tunnel }, traffic, options);
      network.tabs.set(asOctets(userAgent), (pause) => void requests.handle(pause));
      clearTimeout(this.idle);
      await context.addInitScript(installProbe);
      if (state) await context.addInitScript(restoreSessionStorage, session);
      const tab = new Tab(await context.newPage(), requests.log, traffic, async () => {
        release();
        await context.close().catch(() => undefined);
      });
      if (!this.options.headed) await hideToolbar(tab.page);
      if (state) await tab.takeCookies(traffic.newJar());
      return tab;
    } catch (error) {
      release();
      if (storageState && /Invalid cookie fields|storage state/i.test(messageOf(error))) {
        throw new UsageError(`--storage-state: the browser refuses what the file holds. Save it again.`);
      }
      throw new RequestFailed(`The browser could not open a page: ${messageOf(error)}`, { cause: error });
    }
  }

  /** The page at `url` once its scripts have run. */
  async render(url: string, traffic: Traffic, options?: TabOptions): Promise<Page> {
    const tab = await this.openTab(traffic, options);
    try {
      await tab.goto(url);
      return await tab.snapshot();
    } finally {
      await tab.close();
    }
  }

  /** Makes one try at a GET that has passed the gate. Whatever the page then asks for is refused. */
  async fetch(attempt: Attempt, traffic: Traffic, overHttp: () => Promise<Reply>): Promise<Reply> {
    let reply: Promise<Reply> | undefined;
    const send: Traffic['send'] = (_, { transport = overHttp } = {}) =>
      reply ? Promise.reject(new Withdrawn()) : (reply = transport(attempt, overHttp));
    const { page, close } = await this.openTab({ ...traffic, send });
    try {
      const cookies = async () => (await page.context().cookies()).map(asSetCookie);
      const stored = await cookies();
      const shown = await page.goto(attempt.url.href, { waitUntil: 'commit', timeout: 0 }).catch(() => null);
      if (shown) await within(ENDING_MS, shown.finished()).catch(() => undefined);
      const cut = cutShort(attempt.url.href, shown?.request().failure()?.errorText ?? '');
      if (cut) throw cut;
      const received = await (reply ?? overHttp());
      return {
        ...received,
        cookies: [...received.cookies, ...(await cookies()).filter((set) => !stored.includes(set))],
      };
    } finally {
      await close();
    }
  }

  async close(): Promise<void> {
    const { running } = this;
    clearTimeout(this.idle);
    this.running = undefined;
    await (await running?.catch(() => undefined))?.browser.close();
  }

  private async launch(): Promise<Running> {
    const executablePath = await findBrowser(this.options.path);
    // `import` would first scan all of this large package for its exports.
    const { chromium } = createRequire(import.meta.url)('playwright') as { chromium: BrowserType };
    const start = (chromiumSandbox: boolean) =>
      chromium.launch({
        executablePath,
        chromiumSandbox,
        headless: !this.options.headed,
        args: LAUNCH_ARGUMENTS,
        // Signals are the host program's. The browser exits when its pipe closes, however this process ends.
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      });
    // Chromium refuses its sandbox to root, and some kernels refuse it to everyone.
    const browser = await start(process.getuid?.() !== 0)
      .catch((error: unknown) => {
        if (/sandbox/i.test(messageOf(error))) return start(false);
        throw error;
      })
      .catch((error: unknown) => {
        const [cause] = messageOf(error).split('\n');
        throw new DeeptrawlError(
          `The browser at ${executablePath} did not start (${cause ?? ''}). Name another with --browser.`,
        );
      });
    const launched = this.running;
    browser.on('disconnected', () => {
      if (this.running === launched) this.running = undefined;
    });
    const network = new BrowserNetwork(await browser.newBrowserCDPSession());
    await network.session.send('Fetch.enable', { handleAuthRequests: true });
    return { browser, network };
  }
}
