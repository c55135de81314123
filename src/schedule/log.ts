/** What a caller gives a process that runs for days: a runner of schedules, or a worker. */
export interface ServiceControls {
  readonly signal?: AbortSignal;
  /** A message may hold text from a site, and never a secret. */
  readonly onProgress?: (event: { readonly type: 'notice' | 'error'; readonly message: string }) => void;
}

export type Log = (message: string, type?: 'notice' | 'error') => void;

const REPEAT_AFTER_MS = 60_000;

/** Leaves out errors that repeat, since a database that is down fails every poll in the same way. */
export function logTo(onProgress: ServiceControls['onProgress']): Log {
  const loggedAt = new Map<string, number>();
  return (message, type = 'notice') => {
    for (const [earlier, at] of loggedAt) if (Date.now() - at > REPEAT_AFTER_MS) loggedAt.delete(earlier);
    if (loggedAt.has(message)) return;
    if (type === 'error') loggedAt.set(message, Date.now());
    onProgress?.({ type, message });
  };
}
