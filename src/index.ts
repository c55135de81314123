export type { Coverage } from './discovery/plan.js';
export type { ProgressEvent, RunControls } from './engine/events.js';
export { harvest } from './engine/harvest.js';
export { changes, records } from './engine/read.js';
export { DeeptrawlError, UsageError } from './errors.js';
export type { ChangesOptions, HarvestOptions, StoreOptions } from './input/options.js';
export type { Report, SourceReport } from './output/report.js';
export type { Change } from './store/changes.js';
export type { HarvestedRecord } from './store/records.js';
