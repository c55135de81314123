import { PageSkipped, RequestFailed, SiteBlocked } from '../../errors.js';
import { isUnsafeLink } from '../../forms/safety.js';
import type { Lane, Task } from '../../frontier/work.js';
import { blockReason } from '../../results/block.js';
import { type RecordRow, readRecords } from '../../store/records.js';
import type { Reply } from '../../web/traffic.js';
import { laneOf } from '../stages.js';
import type { Pass } from './pass.js';
export type PageListener = (reply: Reply) => Promise<void>;
export function visitRecords(pass: Pass, onPage?: PageListener): Lane {
  return { next: () => Promise.resolve(undefined) };
}
