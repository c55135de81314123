import type { Box } from './box.js';
import type { Reading } from './reading.js';

/** How many new records the unread pages of an answer hold, where its total and the known records settle that. */
export function hiddenIn(reading: Reading, { limits, visibility }: Box): number | undefined {
  const total = limits.exactTotal(reading);
  const hidden = total === undefined ? -1 : total - reading.rows - reading.ahead;
  return hidden >= 0 && visibility.value > 0.98 ? hidden : undefined;
}

/** The new records that each further request for an answer should bring. `expected` were forecast for all of it. */
export function prospectOf(reading: Reading, box: Box, expected: number | undefined): number {
  const { limits, visibility, job } = box;
  const { rows, newRecords, pages, state, bookmarked } = reading;
  const ahead = reading.ahead / visibility.value;
  const known = rows - newRecords;
  // The known records show how much of the answer has been read.
  const read = (known + 1) / (known + ahead + 2);
  // The forecast counts as much as one new record does.
  const guess = expected ? (1 + newRecords) / (1 / expected + read) : (newRecords + 0.5) / read;
  const hidden = hiddenIn(reading, box) ?? guess * (1 - read);
  const unread = Math.max(1, hidden + ahead);
  const readable = Math.max(1, Math.min(unread, (limits.cap ?? Infinity) - rows));
  // What a cut hides is likelier to be new than what it shows, so the pages so far have their say.
  const trust = limits.pageSize;
  const share = readable < unread ? ((trust * hidden) / unread + newRecords) / (trust + rows) : hidden / unread;
  const reopening = state === 'left' && !bookmarked ? pages + job.queryOverhead : 0;
  return (share * readable) / (Math.ceil(readable / limits.pageSize) + reopening);
}
