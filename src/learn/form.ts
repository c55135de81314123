import type { Element } from 'domhandler';
import { DeeptrawlError, RequestFailed } from '../errors.js';
import { findNext } from '../extract/pager/find.js';
import { looksLikeResults } from '../extract/learn.js';
import { formLeftAlone } from '../forms/find.js';
import { inPageFrame } from '../forms/loose.js';
import { findTermsAcceptance } from '../forms/terms.js';
import { chosenForm, languageOf, type PageForm } from '../forms/page-form.js';
import { closest, findElement, isMain } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { bindInputs } from '../recipe/bindings/index.js';
import { Fetched } from '../session/codecs.js';
import { refuseErrorPage } from '../session/entrance.js';
import { ACCEPT_PAGE } from '../session/http.js';
import { Replay, Session } from '../session/session.js';
import type { Access, Route } from '../session/transport.js';
import type { Effects } from '../web/browser/request-log.js';
import { TryFailed } from '../web/failures.js';
import type { Reply } from '../web/traffic.js';
import { type Draft, type LearnOptions, needsNoBrowser } from './draft.js';
import { readInputs } from './inputs.js';
import { callsIn } from './trials.js';
import { TUNING } from './tuning.js';

/** The entrance as plain HTTP gets it. */
export interface Entrance {
  readonly reply: Reply;
  readonly document: Fetched;
  readonly jar: ReturnType<Access['traffic']['newJar']>;
}

const BROWSER_TRIES = 3;

const withoutQuery = (url: string): string => url.replace(/[?#].*/, '');

export async function fetchEntrance({ traffic, url }: Access, charset?: string): Promise<Entrance> {
  const jar = traffic.newJar();
  const request = { method: 'GET', url, headers: { accept: ACCEPT_PAGE } };
  const reply = await traffic.fetch(request, jar, { orInBrowser: true });
  return { reply, document: new Fetched(reply, charset), jar };
}

/** How many records the page lists by itself, and whether there is a sign of more. */
export function listingOn(page: Page, effects?: Effects): { isListing: boolean; paged: boolean } {
  const inCalls = callsIn(effects?.exchanges ?? []).map(({ view }) => looksLikeResults(view, [], page));
  const records = Math.max(looksLikeResults({ kind: 'html', page }, []), ...inCalls);
  const paged = records >= TUNING.listing.paged && findNext(page, 1) !== undefined;
  return { isListing: paged || records >= TUNING.listing.records, paged };
}

const isOutsideContent = (box: Element, { root }: Page): boolean =>
  inPageFrame(box) ||
  closest(box, ({ name }) => name === 'nav') !== undefined ||
  (findElement(root, isMain) !== undefined && !closest(box, isMain));

/** The page's search form, or else the page itself if it lists records. */
function formOrListing(access: Access, { known }: LearnOptions, page: Page, effects?: Effects): PageForm | undefined {
  const hadForm = known?.layout !== undefined && !known.form?.listing;
  const [found, selector] = [chosenForm(page, access), access.formSelector];
  const [box] = found?.controls[0]?.elements ?? [];
  // The box in a site's header searches the whole site. One who names an inner page with a long list wants that list.
  const isSiteWide = box && found?.controls.length === 1 && isOutsideContent(box, page);
  const yields =
    !selector && !hadForm && isSiteWide && new URL(page.url).pathname !== '/' && listingOn(page, effects).paged;
  if (found && !yields) return { page, found, controls: found.controls };
  return !selector && listingOn(page, effects).isListing ? { page, controls: [] } : undefined;
}

/** Finds the form and reads its inputs: over HTTP if its page is plain, else in the browser. */
export async function draftOf(access: Access, options: LearnOptions, entrance?: Entrance): Promise<Draft> {
  const route: Route = {
    form: { url: access.url, language: '', charset: 'utf-8' },
    inputs: [],
    request: { by: 'browser', local: true },
  };
  const replay = new Replay(route, !options.browserOnly);
  const session = new Session(access, route, replay);
  const settle = (blank: PageForm, fetched: Page | undefined, loading: Draft['loading']): Draft => {
    const { url, charset } = blank.page;
    const leftAlone = !blank.found && formLeftAlone(blank.page);
    if (leftAlone && leftAlone.includes('--form')) options.notify?.(leftAlone);
    route.form = { url, charset, language: languageOf(blank), ...(!blank.found && { listing: true }) };
    return { access, options, route, replay, session, blank, fetched, loading };
  };

  if (entrance && needsNoBrowser(entrance.document) && !findTermsAcceptance(entrance.document.page)) {
    const { page } = entrance.document;
    const blank = formOrListing(access, options, page);
    if (!blank?.found) refuseErrorPage(access.url, entrance.reply.status, page);
    if (!blank) throw noForm(access, page);
    route.inputs = bindInputs(blank.controls.map(({ input }) => input));
    route.request = { by: 'form' };
    session.http.adopt({ jar: entrance.jar, latest: entrance.document });
    return settle(blank, page, [
      { request: { method: 'GET', url: page.url }, reply: entrance.reply, kind: 'document' },
    ]);
  }

  for (let tries = 1; ; tries++) {
    try {
      const find = (page: Page, effects: Effects) => formOrListing(access, options, page, effects);
      const { form, page, exchanges, faults } = await session.browser.arrive(find, tries === 1 ? entrance : undefined);
      if (!form) throw faults.find(({ kind }) => kind === 'document')?.error ?? noForm(access, page);
      const loaded = exchanges.findLast(
        ({ kind, reply }) =>
          kind === 'document' && reply.status < 300 && withoutQuery(reply.url) === withoutQuery(form.page.url),
      );
      const draft = settle(form, loaded && new Fetched(loaded.reply, form.page.charset).page, [...exchanges]);
      route.form.url = loaded?.reply.url ?? route.form.url;
      await readInputs(draft, {});
      return draft;
    } catch (error) {
      await session.close();
      // Traffic has already retried a request that failed. What is tried again here is the browser.
      if (!(error instanceof RequestFailed) || error instanceof TryFailed || tries === BROWSER_TRIES) throw error;
    }
  }
}

/** The page has no form that may be sent, and no list. */
export class NoForm extends DeeptrawlError {}

function noForm({ url, formSelector }: Access, page: Page): NoForm {
  const leftAlone = formLeftAlone(page);
  if (formSelector)
    return new NoForm(
      `No form on ${url} that may be sent matches --form ${formSelector}. ${leftAlone ?? "Check the selector in the browser's inspector."}`,
    );
  const advice = leftAlone ?? 'Give the address of the page that shows it, or point to it with --form CSS.';
  return new NoForm(`No search form or list of records was found on ${url}. ${advice}`);
}
