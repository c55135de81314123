/** Where a long-running process says what it does. A message may hold text from a site, and never a secret. */
export type Log = (message: string, level?: 'error') => void;

const REPEAT_AFTER_MS = 60_000;

/** A database that is down fails every poll in the same way. */
export function withoutRepeats(log: Log): Log {
  const loggedAt = new Map<string, number>();
  return (message, level) => {
    for (const [earlier, at] of loggedAt) if (Date.now() - at > REPEAT_AFTER_MS) loggedAt.delete(earlier);
    if (loggedAt.has(message)) return;
    if (level === 'error') loggedAt.set(message, Date.now());
    log(message, level);
  };
}
