import { DeeptrawlError, SiteBlocked } from '../errors.js';
import { blockReason } from '../extract/block.js';
import { findConsentChoice } from '../forms/consent.js';
import type { PageForm } from '../forms/page-form.js';
import { findTermsAcceptance } from '../forms/terms.js';
import type { Page } from '../page/page.js';
import type { Effects } from '../web/browser/request-log.js';
import type { Frame, Tab } from '../web/browser/tab.js';
import type { Access } from './transport.js';
import { Widgets } from './widgets.js';

/** The frame that has the form, and what the page sent on the way there. */
export interface Arrival extends Effects {
  readonly frame: Frame;
  readonly page: Page;
  /** Undefined if none came. */
  readonly form?: PageForm;
}

/** Finds what is wanted in one frame. `effects` are those of loading the page. */
export type FormFinder = (page: Page, effects: Effects) => PageForm | undefined;

/** How long a page that has gone quiet without a form is watched for one. */
const LATE_FORM_MS = 3000;
/** How much longer while a request is unanswered. */
const SLOW_PAGE_MS = 30_000;
/** A terms page may lead to a second, but not on and on. */
const MAX_TERMS_PAGES = 3;

export const joined = (...all: readonly Effects[]): Effects => ({
  exchanges: all.flatMap(({ exchanges }) => exchanges),
  faults: all.flatMap(({ faults }) => faults),
});

/** Tabs whose consent banner has been answered. One that stays is left in place: gestures do not depend on it. */
const dismissed = new WeakSet<Tab>();

/** Loads the page, gets past what stands before the form, and finds the form in whichever frame it is. */
export async function enter(tab: Tab, { url, acceptTerms, prepare }: Access, find: FormFinder): Promise<Arrival> {
  let effects = await tab.goto(url);
  const status = effects.exchanges.find(({ reply }) => reply.status < 300 || reply.status >= 400)?.reply.status ?? 200;
  if (prepare) effects = joined(effects, await prepare(tab));
  const deadline = Date.now() + LATE_FORM_MS;
  for (let termsPages = 0; ; ) {
    const views = await snapshotFrames(tab);
    const consent = views
      .map(({ frame, page }) => ({ frame, choice: findConsentChoice(page) }))
      .find(({ choice }) => choice);
    if (consent?.choice && !dismissed.has(tab)) {
      dismissed.add(tab);
      effects = joined(effects, await new Widgets(tab, consent.frame).press(consent.choice));
      continue;
    }
    const top = views[0] ?? { frame: tab.page.mainFrame(), page: await tab.snapshot() };
    const [fullest] = views
      .map((view) => ({ ...view, form: find(view.page, effects) }))
      .sort((a, b) => (b.form?.controls.length ?? -1) - (a.form?.controls.length ?? -1));
    // A terms page may carry the site's own search box, and a search form a box to tick for the terms.
    const terms = termsPages++ < MAX_TERMS_PAGES ? findTermsAcceptance(top.page) : undefined;
    if (fullest?.form && !terms && (fullest.form.found || status < 400)) return { ...fullest, ...effects };

    refuseErrorPage(url, status, top.page);
    if (terms && !acceptTerms) {
      throw new DeeptrawlError(
        `${url} asks you to accept its terms first. Read them, and pass --accept-terms if you agree.`,
      );
    }
    for (const element of terms ?? []) effects = joined(effects, await new Widgets(tab, top.frame).press(element));
    if (terms) continue;
    if (Date.now() > deadline + (tab.busy ? SLOW_PAGE_MS : 0)) return { ...top, ...effects };
    effects = joined(effects, await tab.wait());
  }
}

export function refuseErrorPage(url: string, status: number, page: Page): void {
  const blocked = blockReason(status, page);
  if (blocked) throw new SiteBlocked(`${url} blocks the crawler: ${blocked}`);
  if (status >= 400) throw new DeeptrawlError(`${url} answered with status ${status}. Check the address.`);
}

export async function snapshotFrames(tab: Tab): Promise<{ frame: Frame; page: Page }[]> {
  const frames = tab.page.frames().filter((frame) => frame.url().startsWith('http'));
  const views = await Promise.allSettled(frames.map(async (frame) => ({ frame, page: await tab.snapshot(frame) })));
  // An advert's frame may go away at any moment; only the page's own must be readable.
  if (views[0]?.status === 'rejected') throw views[0].reason;
  return views.flatMap((view) => (view.status === 'fulfilled' ? view.value : []));
}
