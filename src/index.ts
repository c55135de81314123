export type { Coverage } from './discovery/plan.js';
export { type CrawlReport, crawl } from './engine/crawl.js';
export type { ListedRecord, ProgressEvent, RunControls } from './engine/events.js';
export { harvest, lookup } from './engine/harvest.js';
export { type InspectOptions, inspect } from './engine/inspect.js';
export type { UrlFindings as Inspection } from './engine/inspect-url.js';
export {
  applyColumns,
  changes,
  type ExportOptions,
  exportData,
  type PublishOptions,
  publish,
  records,
  type SearchOptions,
  search,
} from './engine/read.js';
export { type RefreshReport, refresh } from './engine/refresh.js';
export { type Status, status } from './engine/status.js';
export { DeeptrawlError, UsageError } from './errors.js';
export type { CrawlOptions, RefreshOptions } from './input/crawl-options.js';
export type { ChangesOptions, HarvestOptions, LookupOptions, StoreOptions } from './input/options.js';
export type { Published } from './output/publish.js';
export type { Report, SourceReport } from './output/report.js';
export type { SearchHit } from './output/search/search.js';
export type { TaskControls, TaskEvent } from './output/task.js';
export {
  cancelOrder,
  type OrderOptions,
  type QueuedOrder,
  queueOrder,
  runWorker,
  type WorkerOptions,
} from './schedule/queue/fleet.js';
export {
  addSchedule,
  listSchedules,
  type RunSchedulesOptions,
  removeSchedule,
  runSchedules,
  type ScheduleOptions,
  type ScheduleStatus,
} from './schedule/schedules.js';
export type { Change } from './store/changes.js';
export type { HarvestedRecord } from './store/records.js';
export type { SiteRequest, SiteResponse } from './web/hooks.js';
