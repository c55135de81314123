/** A quick 32-bit hash (FNV-1a with a final mix). Not for use against an adversary. */
export function hashText(text: string, seed = 0): number {
  let hash = 0x811c9dc5 ^ seed;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return mix(hash);
}

/** 53 bits: for sets too large for 32. */
export function wideHash(text: string, seed = 0): number {
  let [high, low] = [0x811c9dc5 ^ seed, 0x9e3779b9];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    high = Math.imul(high ^ code, 0x01000193);
    low = Math.imul((low >>> 15) ^ low ^ code, 0x5bd1e995);
  }
  return mix(high) * 2 ** 21 + (mix(low) >>> 11);
}

function mix(hash: number): number {
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** A 64-bit simhash, as 16 hexadecimal digits. Texts that are nearly the same differ in few bits. */
export type Signature = string;

/** Signatures this close belong to the same content. */
const NEAR = 3;
/** Pieces of characters, not of words, so that scripts without spaces need no segmenting. */
const SHINGLE = 8;
/** Shingles are chosen by their hash, so that an insertion does not shift the rest: one in `least`, or about `enough`. */
const SAMPLING = { least: 8, enough: 256 };

/** Undefined for texts too short to tell anything by. */
export function signatureOf(texts: readonly string[]): Signature | undefined {
  const length = texts.reduce((sum, text) => sum + text.length, 0);
  // In powers of two, so that texts of about the same length choose the same shingles.
  const sampling = Math.max(SAMPLING.least, 2 ** Math.floor(Math.log2(length / SAMPLING.enough)));
  const features = new Set<number>();
  for (const text of texts) {
    let rolling = 0;
    for (let i = 0; i < text.length; i++) {
      rolling = ((rolling << (32 / SHINGLE)) + text.charCodeAt(i)) | 0;
      if (((Math.imul(rolling, 0x9e3779b1) >>> 16) & (sampling - 1)) === 0) features.add(rolling);
    }
  }
  return features.size < 4 ? undefined : majority(features, 0x51ed270b) + majority(features, 0x2545f491);
}

function majority(features: ReadonlySet<number>, seed: number): string {
  const votes = new Int32Array(32);
  for (const feature of features) {
    const bits = mix(feature ^ seed);
    for (let bit = 0; bit < 32; bit++) votes[bit] = (votes[bit] ?? 0) + ((bits >>> bit) & 1);
  }
  const winner = votes.reduce((bits, count, bit) => (count * 2 > features.size ? bits | (1 << bit) : bits), 0);
  return (winner >>> 0).toString(16).padStart(8, '0');
}

function distance(a: Signature, b: Signature): number {
  let bits = 0;
  for (const start of [0, 8]) {
    const half = (signature: Signature): number => parseInt(signature.slice(start, start + 8), 16);
    for (let differing = half(a) ^ half(b); differing !== 0; differing &= differing - 1) bits++;
  }
  return bits;
}

/** Finds near signatures without comparing all: of four quarters, at least one is then identical. */
export class SignatureIndex<Value> {
  private readonly buckets = new Map<string, { signature: Signature; value: Value }[]>();

  add(signature: Signature, value: Value): void {
    const entry = { signature, value };
    for (const quarter of quartersOf(signature)) {
      const bucket = this.buckets.get(quarter);
      if (bucket) bucket.push(entry);
      else this.buckets.set(quarter, [entry]);
    }
  }

  find(signature: Signature): Value | undefined {
    for (const quarter of quartersOf(signature)) {
      const near = this.buckets.get(quarter)?.find((entry) => distance(entry.signature, signature) <= NEAR);
      if (near) return near.value;
    }
    return undefined;
  }
}

const quartersOf = (signature: Signature): string[] =>
  Array.from({ length: NEAR + 1 }, (_, i) => `${i}${signature.slice(i * 4, i * 4 + 4)}`);
