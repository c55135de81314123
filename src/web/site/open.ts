import { RequestFailed } from '../../errors.js';
import type { Query, SearchForm } from '../../forms/model.js';
import type { Page } from '../../page/page.js';
import type { LazyBrowser } from '../browser/browser.js';
import { TryFailed } from '../failures.js';
import type { Traffic } from '../traffic.js';
import { FormTab } from './form-tab.js';
import type { SiteKnowledge } from './knowledge.js';
import { type LearnOptions, learnSite } from './learn.js';
import type { LearnedSite } from './learned-site.js';
import { type FormReading, readForm } from './read-form.js';

export type { LearnedSite } from './learned-site.js';

export interface OpenOptions extends LearnOptions {
  readonly traffic: Traffic;
  readonly browser: LazyBrowser;
  readonly acceptTerms: boolean;
  readonly formSelector?: string;
}

/** A search form that has been found and read, and not yet submitted. */
export interface OpenedForm {
  readonly form: SearchForm;
  readonly page: Page;
  /** Asks `opening` queries until one returns records, and learns from it how to ask and read all others. */
  learn(opening: Iterable<Query>, known?: SiteKnowledge): Promise<LearnedSite>;
  /** Also closes what `learn` returned. */
  close(): Promise<void>;
}

const READING_TRIES = 3;

export async function openForm(url: string, options: OpenOptions): Promise<OpenedForm> {
  const { traffic, browser, acceptTerms, formSelector } = options;
  const access = { entrance: { url, acceptTerms, formSelector }, traffic, browser };
  const tab = new FormTab(access);
  const reading = await readWithRetries(tab);
  let site: LearnedSite | undefined;
  return {
    form: reading.form,
    page: reading.blank.page,
    learn: async (opening, known) => (site = await learnSite({ access, tab, reading, options }, opening, known)),
    async close() {
      await Promise.all([tab.close(), site?.close()]);
    },
  };
}

async function readWithRetries(tab: FormTab): Promise<FormReading> {
  for (let tries = 1; ; tries++) {
    try {
      return await readForm(tab);
    } catch (error) {
      await tab.close();
      // Traffic has already retried a request that failed. What is tried again here is the browser.
      if (!(error instanceof RequestFailed) || error instanceof TryFailed || tries === READING_TRIES) throw error;
    }
  }
}
