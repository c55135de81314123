import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface SeenRequest {
  readonly method: string;
  /** The path with its query, as it was sent. */
  readonly url: string;
  readonly path: string;
  /** From the query, and from the body of a posted form. */
  readonly params: URLSearchParams;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
  /** When it arrived, by `performance.now()`. */
  readonly at: number;
}

/** A string is an HTML page. */
export type Answer =
  string | { status?: number; headers?: Record<string, string | string[]>; body?: string | Buffer; json?: unknown };

/** Returns an answer, or undefined for a 404. To misbehave, it writes to `response` or destroys it. */
export type Handler = (
  request: SeenRequest,
  response: ServerResponse,
) => Answer | undefined | Promise<Answer | undefined>;

export interface TestSite {
  /** With a closing slash. */
  readonly url: string;
  /** Everything that arrived, robots.txt included. */
  readonly requests: SeenRequest[];
  readonly close: () => Promise<void>;
}

/** A site on a free loopback port. */
export async function serve(handler: Handler, host = '127.0.0.1', port = 0): Promise<TestSite> {
  const requests: SeenRequest[] = [];
  const server = createServer((incoming, response) => {
    const { method = 'GET', url = '/', headers } = incoming;
    const at = performance.now();
    const respond = async (chunks: Buffer[]) => {
      const body = Buffer.concat(chunks).toString();
      const [path = '/', query = ''] = url.split(/\?(.*)/s);
      const posted = headers['content-type']?.includes('x-www-form-urlencoded') ? body : '';
      const request = { method, url, path, params: new URLSearchParams(`${query}&${posted}`), headers, body, at };
      requests.push(request);
      const answer = await handler(request, response);
      if (!response.headersSent && !response.destroyed) write(response, answer ?? { status: 404, body: 'Not found' });
    };
    // A handler that throws is left unhandled, so that it fails the test run.
    void incoming.toArray().then(respond, () => response.destroy());
  });
  await once(server.listen(port, host), 'listening');
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}/`,
    requests,
    close: async () => {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function write(response: ServerResponse, answer: Answer): void {
  const { status = 200, headers, body, json } = typeof answer === 'string' ? { body: answer } : answer;
  response.setHeader('content-type', json === undefined ? 'text/html; charset=utf-8' : 'application/json');
  response.writeHead(status, headers).end(json === undefined ? body : JSON.stringify(json));
}
