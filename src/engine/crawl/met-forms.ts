import { RequestFailed, SiteBlocked } from '../../errors.js';
import { FormSpotter } from '../../frontier/form-spotter.js';
import type { CrawlSettings } from '../../input/crawl-options.js';
import { type FormOptions, formOptionsOf } from '../../input/options.js';
import type { SourceReport } from '../../output/report.js';
import type { Page } from '../../page/page.js';
import { type CrawlForm, closeForm, meetForm, waitingForms } from '../../store/crawl/forms.js';
import { lastHarvest, sourceNamed } from '../../store/harvests.js';
import type { Database, Store } from '../../store/store.js';
import type { Forms } from '../harvest/forms.js';
import { type FormOrder, sourceName } from '../harvest/source.js';

/** The search forms that a crawl meets. Each is harvested once in a pass, however many pages carry it. */
export class MetForms {
  private readonly spotter = new FormSpotter();
  private readonly started: CrawlForm[] = [];

  constructor(
    private readonly store: Store,
    private readonly settings: CrawlSettings,
    private readonly forms: Forms,
    private readonly onRecordPage: FormOrder['onRecordPage'],
  ) {}

  /** Goes on with those that an earlier run met on these sites. */
  async resume(owns: (site: string) => boolean): Promise<void> {
    for (const form of await waitingForms(this.store.db)) {
      if (!owns(form.site)) continue;
      if (await this.isHarvested(form)) await this.store.write((tx) => closeForm(tx, form, 'harvested'));
      else this.start(form);
    }
  }

  async meet(tx: Database, site: string, page: Page): Promise<void> {
    for (const spotted of this.spotter.spot(page)) {
      const form = await meetForm(tx, { ...spotted, site, url: page.url });
      if (form) this.start(form);
    }
  }

  /** Nobody asked for these forms by name, so one that turns out to be of no use is no failure. */
  async conclude(reports: readonly SourceReport[], cutShort: boolean): Promise<SourceReport[]> {
    const harmless = this.forms.errors.filter(
      (error) => !(error instanceof RequestFailed || error instanceof SiteBlocked),
    );
    const isUnusable = (report: SourceReport): boolean => harmless.some(({ message }) => message === report.error);
    const unusable = new Set(reports.filter(isUnusable).map(({ source }) => source));
    for (const form of this.started) {
      const state = unusable.has(this.nameOf(form)) ? 'unusable' : 'harvested';
      const isDone = !cutShort || state === 'unusable' || (await this.isHarvested(form));
      if (isDone) await this.store.write((tx) => closeForm(tx, form, state));
    }
    return reports.map((report) => (isUnusable(report) ? { ...report, failures: 0 } : report));
  }

  private start(form: CrawlForm): void {
    this.started.push(form);
    this.forms.harvest(form.url, this.optionsFor(form), this.onRecordPage);
  }

  private optionsFor({ selector }: CrawlForm): FormOptions {
    return formOptionsOf({ ...this.settings, form: selector ?? undefined });
  }

  private nameOf(form: CrawlForm): string {
    return sourceName(form.url, this.optionsFor(form));
  }

  private async isHarvested(form: CrawlForm): Promise<boolean> {
    const source = await sourceNamed(this.store.db, this.nameOf(form));
    const harvest = source && (await lastHarvest(this.store.db, source.id));
    return (harvest?.finished_at ?? '') >= form.met_at;
  }
}
