import type { Element } from 'domhandler';
import type { Frame } from 'playwright';
import { DeeptrawlError, RequestFailed, SiteBlocked } from '../../errors.js';
import { type FoundForm, findForms, pickSearchForm } from '../../forms/find.js';
import { findConsentChoice, findTermsAcceptance } from '../../forms/obstacles.js';
import { SNAPSHOT_MARKS } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { blockReason } from '../../extract/block.js';
import { press } from '../browser/in-page/gestures.js';
import type { Effects } from '../browser/request-log.js';
import type { Tab } from '../browser/tab.js';

/** Where a form is and how to get to it. */
export interface Entrance {
  readonly url: string;
  readonly formSelector?: string;
  readonly acceptTerms: boolean;
}

/** A search form in a live frame. */
export interface LiveForm {
  readonly frame: Frame;
  readonly page: Page;
  readonly found: FoundForm;
}

/** How long a page that has gone quiet without a form is watched for one. */
const LATE_FORM_MS = 3000;
/** A terms page may lead to a second, but not on and on. */
const MAX_TERMS_PAGES = 3;

export function handleOf(element: Element | undefined): number {
  const handle = element?.attribs[SNAPSHOT_MARKS.handle];
  if (handle === undefined) throw new RequestFailed('A control of the form can no longer be found.');
  return Number(handle);
}

export const pressIn = (tab: Tab, frame: Frame, element: Element): Promise<Effects> =>
  tab.act(() => frame.evaluate(press, handleOf(element)));

/** The form with these inputs. Going by names keeps a header's search box from being taken for it on a later page. */
export function refindForm(page: Page, names: readonly string[], selector?: string): FoundForm | undefined {
  const shared = ({ controls }: FoundForm) => controls.filter(({ input }) => names.includes(input.name)).length;
  const picked = pickSearchForm(page, selector);
  if (picked && shared(picked) === names.length) return picked;
  const forms = findForms(page);
  const [best] = forms.filter(({ search }) => search).sort((a, b) => shared(b) - shared(a));
  if (!best) return undefined;
  // Controls without a form are grouped by what stands between them, and that changes with the results.
  const isLoose = (form: FoundForm) => form.element.name !== 'form';
  const strays = isLoose(best)
    ? forms.filter((form) => form !== best && isLoose(form)).flatMap(({ controls }) => controls)
    : [];
  const missing = names.filter((name) => !best.controls.some(({ input }) => input.name === name));
  const whole = {
    ...best,
    controls: [...best.controls, ...strays.filter(({ input }) => missing.includes(input.name))],
  };
  return shared(whole) * 2 > names.length ? whole : undefined;
}

/** Loads the page, gets past what stands before the form, and finds the form in whichever frame it is. */
export async function enter(tab: Tab, entrance: Entrance): Promise<LiveForm & { effects: Effects }> {
  const { url } = entrance;
  let effects = await tab.goto(url);
  const status = effects.exchanges.find(({ reply }) => reply.status < 300 || reply.status >= 400)?.reply.status ?? 200;
  const include = (more: Effects) => {
    effects = { exchanges: [...effects.exchanges, ...more.exchanges], faults: [...effects.faults, ...more.faults] };
  };
  const deadline = Date.now() + LATE_FORM_MS;
  for (let termsPages = 0; ; ) {
    const views = await snapshotFrames(tab);
    const live = bestForm(views, entrance.formSelector);
    const consent = views
      .flatMap(({ frame, page }) => ({ frame, choice: findConsentChoice(page) }))
      .find(({ choice }) => choice);
    if (consent?.choice && !dismissed.has(tab)) {
      dismissed.add(tab);
      include(await pressIn(tab, consent.frame, consent.choice));
      continue;
    }
    const { frame, page } = views[0] ?? { frame: tab.page.mainFrame(), page: await tab.snapshot() };
    // A terms page may carry the site's own search box, and a search form a box to tick for the terms.
    const terms = termsPages < MAX_TERMS_PAGES ? findTermsAcceptance(page) : undefined;
    if (live && !terms) return { ...live, effects };

    const blocked = blockReason(status, page);
    if (blocked) throw new SiteBlocked(`${url} blocks the crawler: ${blocked}`);
    if (status >= 400) throw new DeeptrawlError(`${url} answered with status ${status}. Check the address.`);
    if (terms && !entrance.acceptTerms) {
      throw new DeeptrawlError(
        `${url} asks you to accept its terms first. Read them, and pass --accept-terms if you agree.`,
      );
    }
    if (terms) {
      termsPages++;
      for (const element of terms) include(await pressIn(tab, frame, element));
    } else if (Date.now() < deadline) include(await tab.act(() => frame.evaluate(() => window.deeptrawl.nextFrame())));
    else throw effects.faults.find(({ kind }) => kind === 'document')?.error ?? noForm(entrance);
  }
}

/** Tabs whose consent banner has been answered. One that stays is left in place: gestures do not depend on it. */
const dismissed = new WeakSet<Tab>();

async function snapshotFrames(tab: Tab): Promise<Omit<LiveForm, 'found'>[]> {
  const frames = tab.page.frames().filter((frame) => frame.url().startsWith('http'));
  const views = await Promise.allSettled(frames.map(async (frame) => ({ frame, page: await tab.snapshot(frame) })));
  // An advert's frame may go away at any moment; only the page's own must be readable.
  if (views[0]?.status === 'rejected') throw views[0].reason;
  return views.flatMap((view) => (view.status === 'fulfilled' ? view.value : []));
}

function bestForm(views: Omit<LiveForm, 'found'>[], selector?: string): LiveForm | undefined {
  const forms = views.flatMap((view) => {
    const found = pickSearchForm(view.page, selector);
    return found ? { ...view, found } : [];
  });
  return forms.sort((a, b) => b.found.controls.length - a.found.controls.length)[0];
}

const noForm = ({ url, formSelector }: Entrance): DeeptrawlError =>
  new DeeptrawlError(
    formSelector
      ? `No form on ${url} matches --form ${formSelector}. Check the selector in the browser's inspector.`
      : `No search form was found on ${url}. Give the address of the page that shows it, or point to it with --form CSS.`,
  );
