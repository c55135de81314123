import type { Report } from '../output/report.js';

export const EXIT = {
  /** Also for a stop at a limit that the user set. */
  done: 0,
  failed: 1,
  usage: 2,
  /** Finished, but something kept failing or the site blocked it. */
  partial: 3,
  /** Finished, but short of `--require` or `--min-records`. */
  unmet: 4,
  /** As a shell reports Ctrl-C. */
  interrupted: 130,
} as const;

export function exitCodeOf({ stopped, unmet }: Report, isPartial: boolean): number {
  if (stopped === 'interrupted') return EXIT.interrupted;
  if (unmet?.length) return EXIT.unmet;
  return isPartial ? EXIT.partial : EXIT.done;
}
