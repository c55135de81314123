import type { Coverage } from '../../discovery/plan.js';
import { type HarvestAccount, UNKNOWN } from '../../output/report.js';
import type { Run } from '../run.js';
import type { Source } from './source.js';

const CURVE_POINTS = 200;
const COVERAGE_EVERY_MS = 200;

/** The figures of one harvest, over all of its runs. */
export class Progress {
  /** Distinct records met. */
  records = 0;
  #curve: [requests: number, records: number][] = [];
  #stride = 1;
  #coverage = UNKNOWN;
  #coverageAt = -Infinity;

  constructor(
    private readonly run: Run,
    private readonly source: Source,
    private earlierRequests: number,
  ) {}

  get requests(): number {
    return this.earlierRequests + this.source.traffic.requests;
  }

  get curve(): HarvestAccount['curve'] {
    return [...this.#curve, [this.requests, this.records]];
  }

  /** Takes the figures that a page of an earlier run was saved with. */
  recall({ requests, records }: { requests: number; records: number }): void {
    this.earlierRequests = Math.max(this.earlierRequests, requests);
    this.#plot(requests, records);
  }

  /** Tells the run's caller how things stand. */
  announce(doing: string, coverage?: () => Coverage): void {
    if (coverage && performance.now() - this.#coverageAt >= COVERAGE_EVERY_MS) {
      this.#coverage = coverage();
      this.#coverageAt = performance.now();
    }
    const { records, requests } = this;
    this.#plot(requests, records);
    this.run.emit({ type: 'harvest', source: this.source.name, records, requests, doing, coverage: this.#coverage });
  }

  #plot(requests: number, records: number): void {
    if (requests < (this.#curve.at(-1)?.[0] ?? 0) + this.#stride) return;
    this.#curve.push([requests, records]);
    if (this.#curve.length < CURVE_POINTS) return;
    this.#curve = this.#curve.filter((_, index) => index % 2 === 0);
    this.#stride *= 2;
  }
}
