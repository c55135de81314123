export const EXIT = {
  /** Also for a stop at a limit that the user set. */
  done: 0,
  failed: 1,
  usage: 2,
  /** Finished, but something kept failing or the site blocked it. */
  partial: 3,
  /** As a shell reports Ctrl-C. */
  interrupted: 130,
} as const;
