import type { Move } from '../extract/pager/kinds/kind.js';
import type { Option, Submission } from '../forms/model.js';
import type { FormChoice, PageForm } from '../forms/page-form.js';
import type { Page } from '../page/page.js';
import type { Settings } from '../recipe/bindings/index.js';
import type { Recipe } from '../recipe/recipe.js';
import type { LazyBrowser } from '../web/browser/browser.js';
import type { Effects } from '../web/browser/request-log.js';
import type { Tab } from '../web/browser/tab.js';
import type { Exchange, Traffic } from '../web/traffic.js';

/** The user's session with a site, as a transport needs it. */
export interface Login {
  /** How often it has signed in. A reply to an earlier session is never trusted. */
  readonly serial: number;
  /** Signs in, unless that has been done since session `serial`. */
  renew(serial: number): Promise<void>;
  /** Throws `SignedOut` unless `exchange` came to a member in session `serial`. */
  verify(serial: number, exchange: Exchange): Promise<void>;
  /** Does `work`, and does it again in a new session if it throws `SignedOut`. */
  retrying<T>(work: (serial: number) => Promise<T>): Promise<T>;
  /** A request that was made in an earlier session, with the tokens of this one. */
  withTokens(request: Submission): Submission;
}

/** Where a form is, and what every session with it shares. */
export interface Access extends FormChoice {
  readonly url: string;
  readonly acceptTerms: boolean;
  /** Run in each tab once the page has loaded, before the form is looked for. */
  readonly prepare?: (tab: Tab) => Promise<Effects>;
  /** Set where the user has a session with the site. */
  readonly account?: Login;
  readonly traffic: Traffic;
  readonly browser: LazyBrowser;
}

/** The part of a recipe that says how to ask. A transport knows nothing of records. */
export type Route = Pick<Recipe, 'form' | 'inputs' | 'request'>;

/** The requests that one query or one turn of a page took, and the page that it left. */
export interface Delivery extends Effects {
  readonly document: { readonly page: Page };
  readonly inBrowser: boolean;
  /** Nothing was sent for it: the page showed this answer by itself when it loaded. */
  readonly unasked?: boolean;
  /** It was held for later, so its session has moved on. */
  readonly kept?: boolean;
}

/** One session with a site, over HTTP or in the browser. It throws a `Fault`, or what traffic throws. */
export interface Transport {
  /** The search form as it stands, past the earlier forms that `settings` fill in. */
  form(settings?: Settings): Promise<PageForm>;
  send(settings: Settings): Promise<Delivery>;
  /** Goes on from the latest page. Undefined if there was nowhere to go. */
  move(move: Move): Promise<Delivery | undefined>;
  /** What a list offers once `settings` are made. Undefined if the form has no such list, or failed to fill it. */
  options(input: string, settings: Settings): Promise<readonly Option[] | undefined>;
  /** Ends the session. The next call begins a new one. */
  close(): Promise<void>;
}
