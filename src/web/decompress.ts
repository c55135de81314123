import { promisify } from 'node:util';
import zlib from 'node:zlib';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

const gunzipStrictly = promisify(zlib.gunzip);
const inflate = promisify(zlib.inflate);
const inflateRaw = promisify(zlib.inflateRaw);
const unbrotli = promisify(zlib.brotliDecompress);

/** Undoes a Content-Encoding. Past `maxOutputLength` it stops with zlib's ERR_BUFFER_TOO_LARGE. */
export async function decompress(body: Buffer, encoding: string, maxOutputLength: number): Promise<Buffer> {
  const options = { maxOutputLength };
  let result = body;
  const layers = encoding.toLowerCase().split(/\s*,\s*/);
  // Servers do compress twice by mistake. More layers than that are left as they are.
  for (const name of layers.slice(-2).reverse()) {
    if (result.length === 0) break;
    if (name === 'gzip' || name === 'x-gzip') result = await gunzip(result, options);
    else if (name === 'br') result = await unbrotli(result, options);
    else if (name === 'deflate') result = await (hasZlibHeader(result) ? inflate : inflateRaw)(result, options);
  }
  return result;
}

/** "deflate" means a zlib stream, but some servers send the bare data. */
const hasZlibHeader = (body: Buffer): boolean => (body.readUInt8(0) & 0x0f) === 8;

/** Like a browser, this needs the packed data whole, but neither its trailer nor an end right after that. */
function gunzip(body: Buffer, options: zlib.ZlibOptions): Promise<Buffer> {
  return gunzipStrictly(body, options).catch((error: unknown) => {
    if (error instanceof RangeError || body.length < 12 || body.readUInt16BE(0) !== 0x1f8b) throw error;
    // The header's optional parts (RFC 1952): extra fields, a name, a comment and a checksum.
    const flags = body.readUInt8(3);
    let start = flags & 4 ? 12 + body.readUInt16LE(10) : 10;
    for (const text of [8, 16]) if (flags & text) start = body.indexOf(0, start) + 1;
    return inflateRaw(body.subarray(start + (flags & 2)), options);
  });
}
