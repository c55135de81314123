import iconv from 'iconv-lite';

const BYTE_ORDER_MARKS = [
  ['utf-8', [0xef, 0xbb, 0xbf]],
  ['utf-16le', [0xff, 0xfe]],
  ['utf-16be', [0xfe, 0xff]],
] as const;

/** Text from a site's bytes. The charset is the first of: byte order mark, header, `<meta>`, valid UTF-8, Latin. */
export function decodeBody(body: Buffer, contentType = ''): { text: string; charset: string } {
  const marked = BYTE_ORDER_MARKS.find(([, bytes]) => bytes.every((byte, i) => body[i] === byte))?.[0];
  const charset = marked ?? known(/charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1]) ?? declaredIn(body);
  if (charset && charset !== 'utf-8') return { text: iconv.decode(body, charset), charset };
  try {
    return { text: new TextDecoder('utf-8', { fatal: !charset }).decode(body), charset: 'utf-8' };
  } catch {
    return { text: iconv.decode(body, 'windows-1252'), charset: 'windows-1252' };
  }
}

function declaredIn(body: Buffer): string | undefined {
  const charset = known(/<meta[^>]+charset\s*=\s*["']?([\w:.-]+)/i.exec(body.toString('latin1', 0, 4096))?.[1]);
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return charset?.startsWith('utf-16') ? 'utf-8' : charset;
}

/** The name that browsers give to a charset's label: `latin1` means windows-1252, `gb2312` means GBK. */
function known(label: string | undefined): string | undefined {
  if (!label) return undefined;
  try {
    const { encoding } = new TextDecoder(label);
    return iconv.encodingExists(encoding) ? encoding : undefined;
  } catch {
    return undefined;
  }
}
