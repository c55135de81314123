import { promisify } from 'node:util';
import zlib from 'node:zlib';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

const gunzip = promisify(zlib.gunzip);
const inflate = promisify(zlib.inflate);
const inflateRaw = promisify(zlib.inflateRaw);
const unbrotli = promisify(zlib.brotliDecompress);

/** Undoes a Content-Encoding. Past `maxOutputLength` it stops with zlib's ERR_BUFFER_TOO_LARGE. */
export async function decompress(body: Buffer, encoding: string, maxOutputLength: number): Promise<Buffer> {
  const options = { maxOutputLength };
  let result = body;
  // Servers do compress twice by mistake. More layers than that are left as they are.
  for (const name of encoding
    .toLowerCase()
    .split(/\s*,\s*/)
    .reverse()
    .slice(0, 2)) {
    if (result.length === 0) break;
    if (name === 'gzip' || name === 'x-gzip') result = await gunzip(result, options);
    else if (name === 'br') result = await unbrotli(result, options);
    else if (name === 'deflate') result = await (hasZlibHeader(result) ? inflate : inflateRaw)(result, options);
  }
  return result;
}

/** "deflate" means a zlib stream, but some servers send the bare data. */
const hasZlibHeader = (body: Buffer): boolean => (body.readUInt8(0) & 0x0f) === 8;
