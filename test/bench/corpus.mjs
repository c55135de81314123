import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';

/** The values in a file of JSON lines, which may be compressed with Brotli (`.br`). */
export function readJsonLines(file) {
  const bytes = readFileSync(file);
  const text = (file.endsWith('.br') ? brotliDecompressSync(bytes) : bytes).toString();
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
