import { readRecords } from '../../store/records.js';
import type { Job } from '../stages.js';
import type { Pass } from './pass.js';
export async function* settleMissing(
  pass: Pass,
  evidence: { complete: boolean; lookup?: unknown; within?: unknown },
): Job {
  if (!evidence.complete || pass.progress.records === 0) return;
  for await (const rows of readRecords(pass.run.store.db, pass.row, 'missing'))
    await pass.commit((tx) => pass.writer.remove(tx, rows));
}
