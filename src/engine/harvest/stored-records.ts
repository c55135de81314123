import { keyOf } from '../../discovery/keys.js';
import type { StoredRecords } from '../../discovery/plan.js';
import { readRecords } from '../../store/records.js';
import type { Pass } from './pass.js';

/**
 * Under `--only-new`, the records of earlier harvests, or undefined if there are none to go by. Those that this
 * harvest added are left out, so that a run which goes on with it makes the same planner.
 */
export async function storedRecords({ run, row, source }: Pass): Promise<StoredRecords | undefined> {
  if (!source.options.onlyNew || row.baseline === null) return undefined;
  const stored = new Map<number, number>();
  for await (const records of readRecords(run.store.db, row, 'all')) {
    for (const { id, first_seen } of records)
      if (first_seen < row.started_at) stored.set(keyOf(id), Date.parse(first_seen));
  }
  return stored.size > 0 ? stored : undefined;
}
