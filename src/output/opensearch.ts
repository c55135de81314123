import { createHash } from 'node:crypto';
import { unescape } from 'node:querystring';
import { Client, errors } from '@opensearch-project/opensearch';
import { DeeptrawlError, messageOf } from '../errors.js';
import type { StoredDocument } from '../store/documents.js';
import { textOf } from './document-text.js';

const DEFAULT_INDEX = 'deeptrawl';
const REQUEST_TIMEOUT_MS = 120_000;
const BULK_BYTES = 5_000_000;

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

  /** The last part of the path names the index. */
  constructor(address: string) {
    const { origin, pathname, username, password } = new URL(address);
    const path = pathname.split('/').filter(Boolean);
    this.#index = unescape(path.pop() ?? DEFAULT_INDEX);
    const node = [origin, ...path].join('/');
    this.name = `${node}/${this.#index}`;
    const auth = username ? { username: unescape(username), password: unescape(password) } : undefined;
    this.#client = new Client({ node, auth, requestTimeout: REQUEST_TIMEOUT_MS });
  }

  /** Creates the index if it is missing. Returns what tells it from an earlier one of the same name. */
  async open(): Promise<string> {
    const { indices } = this.#client;
    const index = this.#index;
    try {
      if (!(await indices.exists({ index })).body) {
        await indices.create({ index, body: { mappings: { properties: PROPERTIES } } });
      }
      const { body } = await indices.getSettings({ index });
      const uuids = Object.values(body).flatMap(
        (state: (typeof body)[string] | null) => state?.settings?.index?.uuid ?? [],
      );
      if (uuids.length === 0) throw new Error('it does not answer as OpenSearch does');
      return uuids.sort().join();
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
      throw this.#explained(error);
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
      return problem(`${messageOf(error) || 'no answer'}. Check the address, and that the server is up.`);
    }
    if (error.statusCode === 401 || error.statusCode === 403) {
      return problem(
        `access is denied (${error.statusCode}). Give an account that may write: https://user:password@host`,
      );
    }
    const cause = (error.body as { error?: Cause } | undefined)?.error;
    return problem(`it answers ${error.statusCode}${cause?.type ? `, ${causeText(cause)}` : ''}.`);
  }
}

const causeText = ({ type, reason }: Cause): string => [type, reason].filter(Boolean).join(': ');

const rejectAll = (documents: readonly StoredDocument[], status: number, error: string): Receipt[] =>
  documents.map((document) => ({ document, status, error }));

function bulkLines(document: StoredDocument): string {
  const { number, removed, ...content } = document;
  const identity = document.kind === 'record' ? [document.source, document.id] : [document.url, number];
  const target = { _id: createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 32) };
  const lines = removed ? [{ delete: target }] : [{ index: target }, { ...content, ...textOf(document) }];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
