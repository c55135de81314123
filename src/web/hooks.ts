import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { Submission } from '../forms/model.js';
import type { Reply } from './traffic.js';

/** A request for a document or an API call. Header names are in lower case. */
export interface SiteRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: Uint8Array | string;
}

export interface SiteResponse {
  readonly request: Readonly<SiteRequest>;
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  /** Decompressed. Empty where the run has no use for it, as for a linked picture. */
  readonly body: Uint8Array;
}

/** Both may be async. They see every counted request, over HTTP or from the browser, and each redirect by itself. */
export interface TrafficHooks {
  /** May change the request in place, or return the parts to replace. The result still has to pass every rule. */
  readonly onRequest?: (request: SiteRequest) => unknown;
  /** Sees each reply, also one that is about to be retried. */
  readonly onResponse?: (response: SiteResponse) => unknown;
}

const copyOf = ({ method, url, headers, body }: Submission): SiteRequest => ({
  ...{ method, url, headers: { ...headers } },
  body: body && Buffer.from(body),
});

export const responseOf = ({ status, headers, body }: Reply, request: Submission): SiteResponse => ({
  ...{ request: copyOf(request), status },
  ...{ headers: { ...headers }, body: Buffer.from(body) },
});

/** Throws if the hook leaves something that cannot be sent. */
export async function changedBy(hook: (request: SiteRequest) => unknown, original: Submission): Promise<Submission> {
  const request = copyOf(original);
  const { method, url, headers, body } = Object.assign(request, await hook(request));
  validateHeaderName(method);
  const lines = Object.entries(headers).map(([name, value]) => {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return [name.toLowerCase(), value] as const;
  });
  return {
    method,
    url: new URL(url).href,
    headers: Object.fromEntries(lines),
    body: body ? Buffer.from(body) : undefined,
  };
}
