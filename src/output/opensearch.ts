import { hash } from 'node:crypto';
import { unescape } from 'node:querystring';
import { Client, errors } from '@opensearch-project/opensearch';
import { DeeptrawlError, messageOf } from '../errors.js';
import type { StoredDocument } from '../store/documents.js';
import { proxyFor, proxyHint } from '../web/proxy.js';
import { textOf } from './document-text.js';

const DEFAULT_INDEX = 'deeptrawl';
const REQUEST_TIMEOUT_MS = 120_000;
const BULK_BYTES = 5_000_000;
const GATEWAY_ERRORS = new Set<unknown>([502, 503, 504]);

const KEYWORD = { type: 'keyword', ignore_above: 2048 } as const;
const analysed = (analyzer: string) => ({ type: 'text', analyzer }) as const;
const PROSE = {
  type: 'text',
  fields: { en: analysed('english'), ru: analysed('russian'), cjk: analysed('cjk') },
} as const;
const PROPERTIES = {
  ...{ kind: KEYWORD, id: KEYWORD, source: KEYWORD, url: KEYWORD, title: PROSE, text: PROSE },
  importance: { type: 'float' },
  // Sites name and type their fields as they please, and one mapping for all would reject records.
  fields: { type: 'object', enabled: false },
} as const;

/** What the server made of one document. */
export interface Receipt {
  readonly document: StoredDocument;
  readonly status: number;
  /** Why it was rejected. */
  readonly error?: string;
  /** Set if the server took nothing at all. It ends the publish unless it passes. */
  readonly outage?: Error;
}

interface Cause {
  readonly type?: string;
  readonly reason?: string;
}

/** One index on a server. Nothing that it returns or throws holds the credentials. */
export class OpenSearchIndex {
  /** Its address. */
  readonly name: string;
  readonly #index: string;
  readonly #client: Client;

  /** The last part of the path names the index. `proxySetting` is the value of `--proxy`. */
  constructor(
    address: string,
    private readonly proxySetting?: string,
  ) {
    const url = new URL(address);
    const path = url.pathname.split('/').filter(Boolean);
    this.#index = unescape(path.pop() ?? DEFAULT_INDEX);
    const node = [url.origin, ...path].join('/');
    this.name = `${node}/${this.#index}`;
    const auth = url.username ? { username: unescape(url.username), password: unescape(url.password) } : undefined;
    const proxy = proxyFor(url, proxySetting)?.href.replace(/%(?![\da-f]{2})/gi, '%25');
    // The client's own retries do not wait.
    this.#client = new Client({ node, auth, proxy, requestTimeout: REQUEST_TIMEOUT_MS, maxRetries: 0 });
  }

  /**
   * Creates the index if it is missing. Its `uuid` tells it from an earlier one of the same name, and is kept from
   * an account that may only write.
   */
  async open(): Promise<{ uuid?: string; isNew: boolean }> {
    const { indices } = this.#client;
    const index = this.#index;
    try {
      const exists = (await indices.exists({ index }, { ignore: [403] })).statusCode;
      const body = { mappings: { properties: PROPERTIES } };
      const created =
        exists !== 200 && (await indices.create({ index, body }, { ignore: exists === 403 ? [400, 403] : [] }));
      const isNew = created && created.statusCode === 200;
      const settings = await indices.getSettings({ index }, { ignore: [403] });
      if (settings.statusCode === 403) return { isNew };
      const states: ((typeof settings.body)[string] | null)[] = Object.values(settings.body);
      const uuids = states.flatMap((state) => state?.settings?.index?.uuid ?? []);
      if (uuids.length === 0) throw new Error('it does not answer as OpenSearch does');
      return { uuid: uuids.sort().join(), isNew };
    } catch (error) {
      throw this.#explained(error);
    }
  }

  /** Indexes the documents, or deletes those that are removed. Returns a receipt for each, in order. */
  async send(documents: readonly StoredDocument[]): Promise<Receipt[]> {
    const body = documents.map(bulkLines).join('');
    const receipts =
      Buffer.byteLength(body) > BULK_BYTES && documents.length > 1 ? 'too-large' : await this.#bulk(documents, body);
    if (receipts !== 'too-large') return receipts;
    if (documents.length === 1) return rejectAll(documents, 413, 'it is larger than the server accepts');
    const half = Math.ceil(documents.length / 2);
    return [...(await this.send(documents.slice(0, half))), ...(await this.send(documents.slice(half)))];
  }

  async #bulk(documents: readonly StoredDocument[], lines: string): Promise<Receipt[] | 'too-large'> {
    try {
      // The client's types know only a list of objects, but it sends text as it is.
      const { body } = await this.#client.bulk({ index: this.#index, body: lines as never });
      return documents.map((document, at) => {
        const [item] = Object.values(body.items[at] ?? {});
        if (!item) throw new Error('its reply leaves out a document');
        return { document, status: item.status, error: item.error && causeText(item.error) };
      });
    } catch (error) {
      const status = error instanceof errors.ResponseError ? error.statusCode : undefined;
      if (status === 413) return 'too-large';
      if (status === 429) return rejectAll(documents, status, 'the server is too busy');
      const outage = this.#explained(error);
      if (!(error instanceof errors.ConnectionError) && !GATEWAY_ERRORS.has(status)) throw outage;
      return rejectAll(documents, 503, 'the server is not available').map((receipt) => ({ ...receipt, outage }));
    }
  }

  /** Makes what was sent searchable. An account that may not ask for that only has to wait for it. */
  async refresh(): Promise<void> {
    await this.#client.indices.refresh({ index: this.#index }).catch(() => undefined);
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #explained(error: unknown): DeeptrawlError {
    const problem = (text: string) => new DeeptrawlError(`Cannot publish to ${this.name}: ${text}`);
    if (!(error instanceof errors.ResponseError)) {
      const advice = `Check the address, and that the server is up.${proxyHint(this.proxySetting)}`;
      return problem(`${messageOf(error) || 'no answer'}. ${advice}`);
    }
    const { statusCode } = error;
    const cause = (error.body as { error?: Cause } | undefined)?.error;
    // A refusal names the missing permission, and then the account.
    const answer = `${statusCode}${cause?.type ? `, ${causeText(cause).replace(/ and User \[.*/s, '')}` : ''}`;
    if (statusCode !== 401 && statusCode !== 403) return problem(`it answers ${answer}.`);
    return problem(`access is denied (${answer}). Give an account that may do this: https://user:password@host`);
  }
}

const causeText = ({ type, reason }: Cause): string => [type, reason].filter(Boolean).join(': ');

const rejectAll = (documents: readonly StoredDocument[], status: number, error: string): Receipt[] =>
  documents.map((document) => ({ document, status, error }));

function bulkLines(document: StoredDocument): string {
  const { number, removed, ...content } = document;
  const identity = document.kind === 'record' ? [document.source, document.id] : [document.url, number];
  const target = { _id: hash('sha256', JSON.stringify(identity)).slice(0, 32) };
  const lines = removed ? [{ delete: target }] : [{ index: target }, { ...content, ...textOf(document) }];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
