import type { CookieJar } from 'tough-cookie';
import { jarWith, readStorageState } from './cookies.js';
import { Gate, type GateOptions } from './gate.js';
import { followRedirects } from './redirects.js';
import type { Traffic } from './traffic.js';

export interface TrafficOptions extends GateOptions {
  /** The path of a file that Playwright saved. Its cookies are in every new jar. */
  readonly storageState?: string;
}

export type OpenTraffic = ReturnType<typeof openTraffic>;

/** The traffic of one run. Runs share nothing, so any number can be open in a process. */
export function openTraffic(options: TrafficOptions) {
  const cookies = options.storageState === undefined ? [] : readStorageState(options.storageState).cookies;
  const gate = new Gate(options);
  let shared: CookieJar | undefined;

  function metered(countAbove?: () => void): Traffic {
    let requests = 0;
    const count = (): void => {
      requests++;
      countAbove?.();
    };
    return {
      get requests() {
        return requests;
      },
      send: (request, how) => gate.send(request, how, count),
      fetch: (request, jar, how) => followRedirects(request, jar, (hop) => gate.send(hop, how, count), how?.follow),
      backOff: (failures) => gate.backOff(failures),
      newJar: () => shared ?? jarWith(cookies),
      tunnel: () => gate.tunnel(),
      metered: () => metered(count),
    };
  }

  return Object.assign(metered(), {
    userAgent: gate.userAgent,
    sitemaps: (url: string) => gate.sitemaps(url),
    readyAt: (url: string) => gate.readyAt(url),
    /** From now on `newJar` gives this one. */
    shareJar: (jar: CookieJar) => void (shared = jar),
    close: () => gate.close(),
  });
}
