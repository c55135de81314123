const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** Milliseconds in "90s", "1.5h" or "7d". A bare number counts seconds. Undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)\s*([a-z]+)?$/.exec(text.trim().toLowerCase()) ?? [];
  const ms = Object.entries(UNIT_MS).find(([name]) => name === unit)?.[1];
  return amount && ms ? Math.round(Number(amount) * ms) : undefined;
}
