import { createRequire } from 'node:module';
import type { Browser, BrowserContextOptions, BrowserType } from 'playwright';
import { DeeptrawlError, messageOf, RequestFailed } from '../../errors.js';
import type { Page } from '../../page/page.js';
import type { Traffic } from '../traffic.js';
import { findBrowser } from './find.js';
import { installProbe } from './in-page/probe.js';
import { BrowserNetwork } from './network.js';
import { Relay } from './relay.js';
import { Tab } from './tab.js';

export interface BrowserOptions {
  readonly path?: string;
  readonly headed?: boolean;
  /** What the page's scripts see. */
  readonly userAgent?: string;
  readonly storageState?: BrowserContextOptions['storageState'];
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
];

const LAUNCH_ARGUMENTS = [
  `--disable-features=${UNWANTED_FEATURES.join(',')}`,
  // With these, whatever is not relayed (sockets, the browser's own calls home) has nowhere to go.
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
  '--disable-gpu',
  '--blink-settings=imagesEnabled=false',
];

/** Once HTTP has taken over, hours may pass without a tab. */
const IDLE_MS = 30_000;

/** One browser for a run. It starts on first use, and again after a crash or a long rest. */
export class LazyBrowser {
  private running?: Promise<Running>;
  private readonly relays = new Set<Relay>();
  private idle?: NodeJS.Timeout;

  constructor(private readonly options: BrowserOptions = {}) {}

  /** Lets the browser start while other work goes on. The first tab reports a failure. */
  start(): void {
    (this.running ??= this.launch()).catch(() => undefined);
  }

  /** A tab with cookies of its own, whose requests go through `traffic`. */
  async openTab(traffic: Traffic): Promise<Tab> {
    clearTimeout(this.idle);
    const { browser, network } = await (this.running ??= this.launch());
    const relay = new Relay(traffic);
    this.relays.add(relay);
    const userAgent = network.connect(this.options.userAgent ?? 'deeptrawl', (request, kind) =>
      relay.respond(request, kind),
    );
    const release = () => {
      network.disconnect(userAgent);
      if (!this.relays.delete(relay) || this.relays.size > 0) return;
      this.idle = setTimeout(() => void this.close().catch(() => undefined), IDLE_MS).unref();
    };
    try {
      const context = await browser.newContext({
        userAgent,
        storageState: this.options.storageState,
        serviceWorkers: 'block',
        acceptDownloads: false,
        reducedMotion: 'reduce',
      });
      await context.addInitScript(installProbe);
      return new Tab(await context.newPage(), relay, async () => {
        release();
        await context.close().catch(() => undefined);
      });
    } catch (error) {
      release();
      throw new RequestFailed(`The browser could not open a page: ${messageOf(error)}`, { cause: error });
    }
  }

  /** The page at `url` once its scripts have run. */
  async render(url: string, traffic: Traffic): Promise<Page> {
    const tab = await this.openTab(traffic);
    try {
      await tab.goto(url);
      return await tab.snapshot();
    } finally {
      await tab.close();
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
    return { browser, network: await BrowserNetwork.attach(await browser.newBrowserCDPSession()) };
  }
}
