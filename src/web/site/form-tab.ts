import type { Element } from 'domhandler';
import type { CookieJar } from 'tough-cookie';
import { RequestFailed } from '../../errors.js';
import type { FoundForm } from '../../forms/find.js';
import type { Input, Option, Query } from '../../forms/model.js';
import { chooses } from '../../forms/options.js';
import { type Page, resolveUrl } from '../../page/page.js';
import type { LazyBrowser } from '../browser/browser.js';
import { focusField, scrollOn, scrollToStart, submitFormOf } from '../browser/in-page/gestures.js';
import type { Effects } from '../browser/request-log.js';
import type { Tab } from '../browser/tab.js';
import type { Traffic } from '../traffic.js';
import { currentValue, optionsOf, setControl } from './controls.js';
import { type Entrance, enter, handleOf, type LiveForm, pressIn, refindForm } from './form-page.js';

/** What every session with one form shares. */
export interface SiteAccess {
  readonly entrance: Entrance;
  readonly traffic: Traffic;
  readonly browser: LazyBrowser;
}

/** The form's frame after a gesture, and what the page sent because of it. */
export interface Sighting extends Effects {
  readonly page: Page;
  readonly found?: FoundForm;
  /** Nothing was pressed: the page showed this answer by itself when it loaded. */
  readonly unasked?: boolean;
}

const NOTHING: Effects = { exchanges: [], faults: [] };
const sentAnything = ({ exchanges, faults }: Effects): boolean => exchanges.length + faults.length > 0;

export const wasSent = (sighting: Sighting): boolean => !sighting.unasked && sentAnything(sighting);

/** A tab is replaced after this many pages, so that whatever a site's scripts leak is given back. */
const PAGES_PER_TAB = 300;

/** A search form, operated in the browser. It knows nothing of records. */
export class FormTab {
  private session?: { readonly tab: Tab; frame: LiveForm['frame']; pages: number };
  private latest?: Sighting;
  /** What the page sent while loading, for as long as nothing on it has been touched. */
  private arrival?: Effects;

  constructor(
    private readonly access: SiteAccess,
    /** In the form's order. Set once the form has been read. */
    public inputs: readonly Input[] = [],
  ) {}

  get isFresh(): boolean {
    return this.arrival !== undefined || this.session === undefined;
  }

  /** The form as it stands, loaded anew if the page no longer shows it. */
  async form(): Promise<LiveForm & { tab: Tab }> {
    const { session, latest } = this;
    if (session && latest?.found) return { ...session, page: latest.page, found: latest.found };
    return this.reload();
  }

  async reload(): Promise<LiveForm & { tab: Tab }> {
    const tab = this.session?.tab ?? (await this.access.browser.openTab(this.access.traffic));
    this.session ??= { tab, frame: tab.page.mainFrame(), pages: 0 };
    const { effects, ...live } = await enter(tab, this.access.entrance);
    this.session.frame = live.frame;
    this.latest = { ...effects, page: live.page, found: live.found };
    this.arrival = effects;
    return { ...live, tab };
  }

  async submit(query: Query): Promise<Sighting> {
    if (this.session && this.session.pages > PAGES_PER_TAB) await this.close();
    const wasFresh = this.isFresh;
    const start = await this.form();
    await start.tab.inTime(start.frame.evaluate(scrollToStart));
    const arrival = this.arrival ?? NOTHING;
    const filled = await this.fill(query);
    const live = await this.form();
    if (!live.found.submit && !filled && !wasFresh) {
      // Without a button, nothing asks for the first page again but loading it.
      await this.reload();
      return this.submit(query);
    }
    const pressed = !live.found.submit && (!filled || sentAnything(filled)) ? NOTHING : await this.send(live);
    const answer = [pressed, filled ?? (live.found.submit ? NOTHING : arrival)].find(sentAnything) ?? NOTHING;
    return this.followFilters(query, { ...(await this.look(answer)), unasked: answer === arrival && wasFresh });
  }

  async options(name: string, query: Query): Promise<readonly Option[] | undefined> {
    await this.fill(query);
    const { tab, frame, found } = await this.form();
    const control = found.controls.find(({ input }) => input.name === name);
    return control && optionsOf(tab, frame, control);
  }

  /** Sets every input that differs. Returns the last traffic that this caused, or undefined if none differed. */
  async fill(query: Query): Promise<Effects | undefined> {
    let last: Effects | undefined;
    for (const input of parentsFirst(this.inputs)) {
      const { tab, frame, found } = await this.form();
      const control = found.controls.find((candidate) => candidate.input.name === input.name);
      const bound = Object.hasOwn(query, input.name);
      const value = (bound ? query[input.name] : undefined) ?? input.initial;
      if (!control && bound) throw new RequestFailed(`The form no longer has "${input.label}".`);
      if (!control || currentValue(control) === value) continue;
      const offered =
        control.widget !== 'select' || control.input.options.some((option) => chooses(value, option.value));
      if (!offered && bound) throw new RequestFailed(`The list "${input.label}" does not offer "${value}".`);
      if (!offered) continue;
      const effects = await setControl(tab, frame, control, value);
      // A prompt such as "Choose…" is no option of an ARIA list, so only loading the page brings it back.
      if (!effects && bound) throw new RequestFailed(`The list "${input.label}" does not offer "${value}".`);
      if (!effects) return this.isFresh ? last : this.reload().then(() => this.fill(query));
      await this.look(effects);
      if (!last || sentAnything(effects)) last = effects;
    }
    return last;
  }

  async press(element: Element): Promise<Sighting> {
    const { tab, frame } = this.opened();
    const address = element.name === 'link' && resolveUrl(element.attribs.href ?? '', frame.url());
    return this.look(await (address ? tab.goto(address, frame) : pressIn(tab, frame, element)));
  }

  /** Undefined at the end of the page. */
  async scroll(): Promise<Sighting | undefined> {
    const { tab, frame } = this.opened();
    const scrolled = { atAll: false };
    const effects = await tab.act(async () => (scrolled.atAll = await frame.evaluate(scrollOn)));
    return scrolled.atAll || sentAnything(effects) ? this.look(effects) : undefined;
  }

  async cookies(): Promise<CookieJar> {
    const jar = this.access.traffic.newJar();
    return (await this.session?.tab.copyCookies(jar)) ?? jar;
  }

  async close(): Promise<void> {
    const { session } = this;
    this.session = this.latest = this.arrival = undefined;
    await session?.tab.close();
  }

  private opened(): NonNullable<FormTab['session']> {
    if (!this.session) throw new RequestFailed('The page was closed.');
    return this.session;
  }

  private send({ tab, frame, found }: LiveForm & { tab: Tab }): Promise<Effects> {
    if (found.submit) return pressIn(tab, frame, found.submit);
    const field = found.controls.find(({ widget }) => widget === 'field');
    const handle = handleOf((field ?? found.controls[0])?.elements[0]);
    return tab.act(async () => {
      if (!field) return frame.evaluate(submitFormOf, handle);
      await frame.evaluate(focusField, handle);
      await tab.page.keyboard.press('Enter');
    });
  }

  /** Filters that are offered as links are parameters of the results' address. */
  private async followFilters(query: Query, sighting: Sighting): Promise<Sighting> {
    const filters = Object.entries(query).filter(([name]) => !this.inputs.some((input) => input.name === name));
    if (filters.length === 0) return sighting;
    const url = new URL(sighting.page.url);
    for (const [name, value] of filters) url.searchParams.set(name, value);
    const { tab, frame } = this.opened();
    const filtered = await this.look(await tab.goto(url.href, frame));
    // Its form repeats the filters in hidden fields, and so is no start for another query.
    this.latest = undefined;
    return filtered;
  }

  private async look(effects: Effects): Promise<Sighting> {
    const session = this.opened();
    session.pages++;
    this.arrival = undefined;
    const lost = effects.faults.find(({ kind, request }) => kind === 'document' && this.isOwn(request.url));
    if (lost) throw lost.error;
    if (session.frame.isDetached()) session.frame = session.tab.page.mainFrame();
    const page = await session.tab.snapshot(session.frame);
    const names = this.inputs.map(({ name }) => name);
    this.latest = { ...effects, page, found: refindForm(page, names, this.access.entrance.formSelector) };
    return this.latest;
  }

  /** Other hosts' documents are adverts and widgets, unless the form sends its query there. */
  private isOwn(url: string): boolean {
    const { page, found } = this.latest ?? {};
    const action = URL.parse(found?.element.attribs.action ?? '', page?.base ?? this.access.entrance.url);
    return [action?.host, URL.parse(this.opened().frame.url())?.host].includes(new URL(url).host);
  }
}

export function parentsFirst(inputs: readonly Input[]): Input[] {
  const depthOf = (input: Input | undefined, depth = 0): number =>
    input?.dependsOn === undefined || depth > inputs.length
      ? depth
      : depthOf(
          inputs.find(({ name }) => name === input.dependsOn),
          depth + 1,
        );
  return inputs.toSorted((a, b) => depthOf(a) - depthOf(b));
}
