import type { CookieJar } from 'tough-cookie';
import type { Move } from '../extract/pager/kinds/kind.js';
import type { Option, Query, Submission } from '../forms/model.js';
import { findAgain, type PageForm } from '../forms/page-form.js';
import { withParameters } from '../forms/submission.js';
import { type Page, resolveUrl } from '../page/page.js';
import { controlsBehind, type Settings } from '../recipe/bindings/index.js';
import type { BoundInput } from '../recipe/recipe.js';
import { goesTo } from '../recipe/request.js';
import { scrollOn, scrollToStart } from '../web/browser/in-page/gestures.js';
import type { Effects } from '../web/browser/request-log.js';
import type { Tab } from '../web/browser/tab.js';
import type { Reply } from '../web/traffic.js';
import { type Arrival, enter, type FormFinder, joined } from './entrance.js';
import { Fault } from './faults.js';
import { type LiveForm, setControls } from './fill.js';
import { holdsOldValue, PagePosition } from './page-position.js';
import type { Access, Delivery, Route, Transport } from './transport.js';
import { Widgets } from './widgets.js';

const NOTHING: Effects = { exchanges: [], faults: [] };
export const sentAnything = ({ exchanges, faults }: Effects): boolean => exchanges.length + faults.length > 0;

/** A tab is replaced after this many pages, so that whatever a site's scripts leak is given back. */
const PAGES_PER_TAB = 300;
const RECENT_SNAPSHOTS = 8;

/** The page as it stands since it was last loaded. */
interface Visit {
  widgets: Widgets;
  page: Page;
  form?: PageForm;
  /** What the page sent while loading, for as long as nothing on it has been touched. */
  arrival?: Effects;
  readonly applied: LiveForm['applied'];
  /** What the earlier forms were given, as JSON. */
  readonly steps: string;
  /** The snapshots that have been taken since the page last sent something. */
  readonly sinceRequest: Set<Page>;
  /** It was left for another address, whose form may hold filters that no control shows. */
  strayed?: boolean;
}

/** Lets the page do everything. */
export class BrowserTransport implements Transport {
  private tab?: Tab;
  private visit?: Visit;
  private pages = 0;
  private readonly position = new PagePosition();
  /** The user's session in which the tab was opened. */
  private serial = 0;

  constructor(
    private readonly access: Access,
    private readonly route: Route,
  ) {}

  /** Loads the page before its form is known. What has been `fetched` is not asked for again. */
  async arrive(find: FormFinder, fetched?: { readonly reply: Reply; readonly jar: CookieJar }): Promise<Arrival> {
    if (this.serial !== (this.access.account?.serial ?? 0)) await this.close();
    this.serial = this.access.account?.serial ?? 0;
    this.tab ??= await this.access.browser.openTab(this.access.traffic, { prefetched: fetched?.reply });
    if (fetched) await this.tab.takeCookies(fetched.jar);
    const arrival = await enter(this.tab, { ...this.access, url: fetched?.reply.url ?? this.access.url }, find);
    await this.verify(arrival);
    this.position.noteSearch(undefined);
    const { frame, page, form } = arrival;
    const widgets = new Widgets(this.tab, frame);
    this.visit = { widgets, page, form, arrival, applied: new Map(), steps: '[]', sinceRequest: new Set([page]) };
    return arrival;
  }

  async form(settings?: Settings): Promise<PageForm> {
    const isThere =
      this.visit && !this.visit.strayed && (!settings || this.visit.steps === JSON.stringify(settings.steps));
    return (isThere ? this.shownForm() : undefined) ?? this.reload(settings);
  }

  async send(settings: Settings): Promise<Delivery> {
    if (settings.slots.length > 0) throw new Fault('not-sent', 'Only a plain request can carry these values.');
    if (this.pages > PAGES_PER_TAB) await this.close();
    await this.form(settings);
    const wasFresh = this.current.arrival !== undefined;
    const earlier = [...this.current.applied.values()];
    let delivery = this.fromStart(await this.ask(settings), settings);
    if (delivery && holdsOldValue(delivery.document.page.url, earlier, settings.controls)) delivery = undefined;
    // What is on show belongs to an earlier query, and only loading the page clears it.
    if (!delivery && !wasFresh) delivery = await this.reload(settings).then(() => this.ask(settings));
    if (!delivery) throw new Fault('not-sent', 'The page does not send these values.');
    this.position.noteSearch(this.searchIn(delivery, settings.controls));
    const { url, charset } = delivery.document.page;
    const address = withParameters(url, settings.parameters, charset);
    return address === url ? delivery : this.open(address);
  }

  async move(move: Move): Promise<Delivery | undefined> {
    const delivery = await this.make(move);
    this.position.noteTurn(delivery && this.searchIn(delivery, Object.fromEntries(this.current.applied)));
    return delivery;
  }

  private async make(move: Move): Promise<Delivery | undefined> {
    if (move.kind === 'request') {
      if (move.request.method !== 'GET') throw new Fault('session-lost', 'The browser cannot repeat this request.');
      if (!this.visit) await this.form();
      return this.open(move.request.url);
    }
    const { widgets } = this.current;
    if (move.kind === 'scroll') {
      const scrolled = { atAll: false };
      const effects = await widgets.tab.act(async () => (scrolled.atAll = await widgets.frame.evaluate(scrollOn)));
      return scrolled.atAll || sentAnything(effects) ? this.look(effects) : undefined;
    }
    if (move.kind === 'choose') {
      const chosen = await widgets.choose(move.element, move.value);
      return this.look(move.submit && !sentAnything(chosen) ? await widgets.press(move.submit) : chosen);
    }
    const address = move.element.name === 'link' && resolveUrl(move.element.attribs.href ?? '', move.page.base);
    return address ? this.open(address) : this.look(await widgets.press(move.element));
  }

  async options(name: string, settings: Settings): Promise<readonly Option[] | undefined> {
    const { exchanges, faults } = await this.fill(settings);
    const control = this.shownForm()?.controls.find(({ input }) => input.name === name);
    const options = control && (await this.current.widgets.optionsOf(control));
    // Some sites answer 404 for a parent that has no children.
    const failed = [...faults, ...exchanges.filter(({ reply: { status } }) => status >= 400 && status !== 404)];
    const isUnfilled = (options?.length ?? 0) <= 1 && failed.some(({ request }) => this.isOwn(request.url));
    return isUnfilled ? undefined : options;
  }

  /** Sets the form's controls and sends nothing. Returns what the page sent by itself at the last of them. */
  async fill(settings: Settings): Promise<Effects> {
    await this.form(settings);
    const own = this.controls.filter(({ loose }) => !loose);
    const filled =
      (await this.set(own, settings.controls)) ??
      (await this.reload(settings).then(() => this.set(own, settings.controls)));
    return filled?.last ?? NOTHING;
  }

  /** The page as it stands, if it is still that of `delivery` or differs only by what no request has brought. */
  showing({ document }: Delivery): Delivery | undefined {
    return this.visit?.sinceRequest.has(document.page) ? this.deliver(NOTHING) : undefined;
  }

  get widgets(): Widgets {
    return this.current.widgets;
  }

  /** Runs `work` with every request refused that `allowed` does not pass, so that a try can only repeat the search. */
  async confined<T>(allowed: (request: Submission) => boolean, work: () => Promise<T>): Promise<T> {
    return this.current.widgets.tab.confined(allowed, work);
  }

  async cookies(): Promise<CookieJar> {
    const jar = this.access.traffic.newJar();
    return (await this.tab?.copyCookies(jar)) ?? jar;
  }

  async close(): Promise<void> {
    const { tab } = this;
    this.tab = this.visit = undefined;
    this.pages = 0;
    await tab?.close();
  }

  private get current(): Visit {
    if (!this.visit) throw new Fault('browser-failed', 'The page was closed.');
    return this.visit;
  }

  private get controls(): BoundInput[] {
    return controlsBehind(this.route.inputs);
  }

  private formOn(page: Page): PageForm | undefined {
    const namesOf = (loose: boolean) =>
      this.controls.flatMap((input) => (Boolean(input.loose) === loose ? input.name : []));
    return findAgain(page, namesOf(false), this.access, namesOf(true));
  }

  private shownForm(): PageForm | undefined {
    return (this.current.form ??= this.formOn(this.current.page));
  }

  async reload(settings?: Settings): Promise<PageForm> {
    const { steps = [] } = this.route.form;
    const stepOn = (page: Page, step: number) => {
      const names = steps[step];
      return names ? findAgain(page, names, this.access) : this.formOn(page);
    };
    let { form } = await this.arrive((page) => stepOn(page, 0));
    for (const [step, names] of steps.entries()) {
      const values = settings?.steps[step] ?? {};
      const inputs = this.route.inputs.filter(({ name }) => names.includes(name));
      const filled = form && (await this.set(inputs, values, () => stepOn(this.current.page, step)));
      if (!filled) throw new Fault('inoperable', 'An earlier step of the form does not take its values.');
      const shown = stepOn(this.current.page, step);
      const { document, ...arrival } = await this.look(shown ? await this.widgets.submit(shown) : NOTHING);
      form = stepOn(document.page, step + 1);
      this.visit = { ...this.current, form, arrival, applied: new Map(), steps: JSON.stringify(settings?.steps ?? []) };
    }
    if (!form) throw new Fault('session-lost', 'The search form is no longer on its page.');
    return form;
  }

  /** Undefined if the page as it stands cannot be brought to answer. */
  private async ask({ controls: values }: Settings): Promise<Delivery | undefined> {
    const { widgets, arrival, applied } = this.current;
    const [own, loose] = [this.controls.filter((input) => !input.loose), this.controls.filter((input) => input.loose)];
    const differs = ({ name, initial }: BoundInput, from?: string) => (values[name] ?? initial) !== (from ?? initial);
    const asksPage = this.route.form.listing === true && !own.some((input) => differs(input));
    const refines = loose.some((input) => differs(input, applied.get(input.name)));
    if (asksPage && !arrival && (!refines || own.some(({ name }) => applied.has(name)))) return undefined;

    if (!arrival) await widgets.tab.inTime(widgets.frame.evaluate(scrollToStart));
    const typed = await this.set(own, values);
    const form = typed && this.shownForm();
    if (!form) return undefined;
    const isBarren = typed.last && !this.answers(typed.last, values);
    const sends = !asksPage && (form.found?.submit ? Boolean(typed.last ?? arrival) || !refines : isBarren);
    const pressed = sends ? await this.look(await this.widgets.submit(form)) : undefined;
    const refined = await this.set(loose, values);
    if (!refined) return undefined;

    const effects = (refined.last ? [refined.last] : [pressed, typed.last]).find((each) => each && sentAnything(each));
    if (effects) return this.deliver(effects);
    if (!typed.last && !refined.last && arrival) return { ...this.deliver(arrival), unasked: true };
    return this.route.request.local && (typed.last ?? refined.last ?? pressed) ? this.deliver(NOTHING) : undefined;
  }

  /** Whether setting `values` has sent the search by itself. What typing sends may only fetch suggestions. */
  private answers(effects: Effects, values: Query): boolean {
    const isTyped = this.controls.some(({ name, kind }) => kind === 'text' && values[name]);
    return isTyped ? this.searchIn(effects, values) !== undefined : sentAnything(effects);
  }

  private searchIn({ exchanges }: Effects, values: Query): Submission | undefined {
    return exchanges.findLast(({ request }) => goesTo(this.route.request.endpoint, request, values))?.request;
  }

  /** `delivery` without its requests for the page that the last query was left on. Undefined if it ends with one. */
  private fromStart(delivery: Delivery | undefined, { controls }: Settings): Delivery | undefined {
    const search = delivery && this.searchIn(delivery, controls);
    if (!search || this.position.isStale(search)) return search ? undefined : delivery;
    return { ...delivery, exchanges: delivery.exchanges.filter(({ request }) => !this.position.isStale(request)) };
  }

  private set(inputs: readonly BoundInput[], values: Query, find = () => this.shownForm()) {
    const { applied, widgets } = this.current;
    const control = (name: string) => find()?.controls.find(({ input }) => input.name === name);
    return setControls({ applied, widgets, control, refresh: (effects) => this.look(effects) }, inputs, values);
  }

  private async open(url: string): Promise<Delivery> {
    const { widgets } = this.current;
    this.current.strayed = true;
    return this.look(await widgets.tab.goto(url, widgets.frame));
  }

  private async look(effects: Effects): Promise<Delivery> {
    const visit = this.current;
    const { tab, frame } = visit.widgets;
    this.pages++;
    const lost = effects.faults.find(({ kind, request }) => kind === 'document' && this.isOwn(request.url));
    if (lost) throw lost.error;
    await this.verify(effects);
    if (frame.isDetached()) visit.widgets = new Widgets(tab, tab.page.mainFrame());
    Object.assign(visit, { page: await tab.snapshot(visit.widgets.frame), form: undefined, arrival: undefined });
    if (sentAnything(effects) || visit.sinceRequest.size > RECENT_SNAPSHOTS) visit.sinceRequest.clear();
    visit.sinceRequest.add(visit.page);
    return this.deliver(effects);
  }

  /** Throws if the answer among `effects` came to a guest. Until its endpoint is known, it is the largest reply. */
  private async verify({ exchanges }: Effects): Promise<void> {
    const { account } = this.access;
    const replies = exchanges.filter(({ kind, reply }) => kind !== 'socket' && !reply.headers.location);
    const answer =
      replies.findLast(({ request }) => goesTo(this.route.request.endpoint, request, {})) ??
      replies.toSorted((a, b) => b.reply.body.length - a.reply.body.length)[0];
    if (!account || !answer) return;
    // The check goes over HTTP, and some sites change their cookie with every reply.
    const jar = account.serial === this.serial ? await this.cookies() : undefined;
    await account.verify(this.serial, answer);
    if (jar) await this.tab?.takeCookies(jar);
  }

  private deliver(effects: Effects): Delivery {
    return { ...joined(effects), document: { page: this.current.page }, inBrowser: true };
  }

  /** Other hosts' documents are adverts and widgets, unless the form sends its query there. */
  private isOwn(url: string): boolean {
    const { page, form } = this.current;
    const action = URL.parse(form?.found?.element.attribs.action ?? '', page.base);
    return [action?.host, new URL(page.url).host].includes(new URL(url).host);
  }
}
