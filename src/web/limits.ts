/** What one site can make a run spend on one request. Each is above what real sites need. */
export const LIMITS = {
  /** A body, both as it is sent and after decompression. */
  bodyBytes: 64 * 1024 * 1024,
  /** A reply's headers. Browsers take as much, where Node stops at 16 KiB. */
  headerBytes: 256 * 1024,
  /** As many as browsers follow. */
  redirects: 20,
  /** Silence before a reply or in the middle of one. */
  silenceMs: 30_000,
  /** A whole reply, however steadily it drips. */
  replyMs: 120_000,
  /** A Retry-After or Crawl-delay that is waited for. Under a longer one, the site is left alone. */
  waitMs: 15 * 60_000,
  /** The part of robots.txt that is read. RFC 9309 asks for at least 500 KiB. */
  robotsBytes: 512 * 1024,
};

export type WebLimits = Readonly<typeof LIMITS>;
