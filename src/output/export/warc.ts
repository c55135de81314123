import { isUtf8 } from 'node:buffer';
import { STATUS_CODES } from 'node:http';
import { gzipSync } from 'node:zlib';
import { WARCRecord, WARCSerializer } from 'warcio';
import type { ExchangeRow } from '../../store/archive.js';
import { fromJson } from '../../store/json.js';
import { DEFAULT_USER_AGENT } from '../../version.js';
import { asText, escapeOctets } from '../../web/request-headers.js';

const warcVersion = 'WARC/1.1';

/** With `gzip`, each record is compressed by itself, as replay tools need in order to seek. */
export async function* warcOf(exchanges: AsyncIterable<ExchangeRow[]>, gzip: boolean): AsyncGenerator<Uint8Array> {
  const bytesOf = async (record: WARCRecord): Promise<Uint8Array> => {
    const bytes = await WARCSerializer.serialize(record);
    return gzip ? gzipSync(bytes) : bytes;
  };
  const info = { software: DEFAULT_USER_AGENT, format: 'WARC File Format 1.1' };
  yield await bytesOf(WARCRecord.createWARCInfo({ warcVersion }, info));
  for await (const rows of exchanges) {
    for (const row of rows) for (const record of recordsOf(row)) yield await bytesOf(record);
  }
}

/** Stored values are octets, and warcio writes text as UTF-8. Octets that are not UTF-8 can only go escaped. */
const forWarcio = ([name, value]: [string, string]): [string, string] => [
  name,
  isUtf8(Buffer.from(value, 'latin1')) ? asText(value) : escapeOctets(value),
];

function recordsOf(row: ExchangeRow): WARCRecord[] {
  const { url, at: date, method, status, body, request_body: posted } = row;
  const { host, pathname, search } = new URL(url);
  const headers = (json: string, content: Buffer | null): Record<string, string> => ({
    ...Object.fromEntries(Object.entries(fromJson<Record<string, string>>(json)).map(forWarcio)),
    ...(content && { 'content-length': String(content.length) }),
  });
  const response = WARCRecord.create(
    {
      ...{ url, date, warcVersion, type: 'response' },
      statusline: `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'Unknown'}`,
      httpHeaders: headers(row.headers, body),
    },
    [body],
  );
  const request = WARCRecord.create(
    {
      ...{ url, date, warcVersion, type: 'request' },
      warcHeaders: { 'WARC-Concurrent-To': response.warcHeader('WARC-Record-ID') ?? '' },
      statusline: `${method} ${pathname}${search} HTTP/1.1`,
      httpHeaders: { host, ...headers(row.request_headers, posted) },
    },
    posted ? [posted] : [],
  );
  return [response, request];
}
