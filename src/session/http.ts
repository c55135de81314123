import type { CookieJar } from 'tough-cookie';
import { requestOf } from '../extract/pager/kinds/index.js';
import type { Move } from '../extract/pager/kinds/kind.js';
import type { Option, Query, Submission } from '../forms/model.js';
import { findAgain, type PageForm } from '../forms/page-form.js';
import { buildSubmission, submissionFor, withParameters } from '../forms/submission.js';
import type { Page } from '../page/page.js';
import { controlsBehind, patternKey, type Settings } from '../recipe/bindings/index.js';
import type { BoundInput } from '../recipe/recipe.js';
import { requestFor } from '../recipe/request.js';
import { withSlots } from '../recipe/slots.js';
import type { Reply } from '../web/traffic.js';
import { Fetched } from './codecs.js';
import { needsBrowser } from './faults.js';
import type { Access, Delivery, Route, Transport } from './transport.js';

export const ACCEPT_PAGE = 'text/html,application/xhtml+xml,*/*;q=0.8';

/** What a session has got so far. Another transport can hand it over. */
export interface HttpSession {
  jar: CookieJar;
  /** The page that was last loaded. */
  latest?: { readonly page: Page };
  /** The form that submissions are built from. */
  form?: PageForm;
  /** What the earlier forms were given, as JSON. */
  steps?: string;
}

export const isPosted = ({ found }: PageForm): boolean =>
  (found?.submit?.attribs.formmethod ?? found?.element.attribs.method)?.toLowerCase() === 'post';

/** Sends a site's requests without a browser. */
export class HttpTransport implements Transport {
  /** Whether a request that met an ended session is simply sent again. A search must instead find its place anew. */
  repeats = true;

  constructor(
    private readonly access: Access,
    private readonly route: Route,
    private session?: HttpSession,
  ) {}

  adopt(session: HttpSession): void {
    this.session = session;
  }

  /** Goes on with the user's next session. */
  async signIn(serial: number): Promise<void> {
    await this.access.account?.renew(serial);
    this.session = { jar: this.access.traffic.newJar() };
  }

  /** Whether the site has given this session nothing that ties a search to it, so that a copy serves as another. */
  get canFork(): boolean {
    const { jar, form } = this.session ?? {};
    return jar?.getCookiesSync(this.route.form.url).length === 0 && !(form && isPosted(form));
  }

  fork(): HttpSession {
    return { jar: this.access.traffic.newJar(), form: this.session?.form, steps: this.session?.steps };
  }

  get cookies(): CookieJar | undefined {
    return this.session?.jar;
  }

  async form(settings?: Settings): Promise<PageForm> {
    const session = await this.reach(settings);
    session.form ??= session.latest && this.formOn(session.latest.page);
    if (session.form) return session.form;
    // Many result pages do not repeat the form.
    const form = this.formOn((await this.walk(settings)).page);
    if (!form) throw needsBrowser();
    return (session.form = form);
  }

  async send(settings: Settings): Promise<Delivery> {
    const { form, request: recipe } = this.route;
    const request = await (recipe.by === 'form' ? this.submissionOf(settings) : this.callOf(settings));
    if (!request) throw needsBrowser();
    const filtered = { ...request, url: withParameters(request.url, settings.parameters, form.charset) };
    return this.load(withSlots(filtered, [...settings.slots, ...this.sizeSlot]));
  }

  async move(move: Move): Promise<Delivery> {
    const request = requestOf(move);
    if (!request) throw needsBrowser();
    await this.reach();
    // A size that is given as the end of a range moves on with its start.
    const isMoving = ({ path }: { path: string[] }) =>
      this.route.request.paging?.motions.some(({ slot }) => slot.join() === path.join());
    const fixed = this.sizeSlot.filter((slot) => !isMoving(slot));
    return this.load(withSlots(request, fixed));
  }

  /** A dependent list's options, where its parent posts the form back. Where a script fills it, the browser must. */
  async options(name: string, settings: Settings): Promise<readonly Option[] | undefined> {
    const child = this.controls.find((input) => input.name === name);
    if (!child || child.scripted || this.route.request.by === 'call') throw needsBrowser();
    const { page, controls } = await this.form(settings);
    const parent = controls.find(({ input }) => input.name === child.dependsOn)?.elements[0];
    if (!parent || !submissionFor(page, parent)) throw needsBrowser();
    const { controls: shown } = await this.withParentsSet([child], settings);
    const [own, above] = [name, child.dependsOn].map((each) => shown.find(({ input }) => input.name === each)?.input);
    // A post that fails, or meets an ended session, leads back to the untouched form.
    const isUnset = above && above.initial !== this.valuesFor(settings)[above.name];
    return isUnset && (own?.options.length ?? 0) <= 1 ? undefined : own?.options;
  }

  close(): Promise<void> {
    this.session = undefined;
    return Promise.resolve();
  }

  private get controls(): BoundInput[] {
    return controlsBehind(this.route.inputs);
  }

  private get sizeSlot() {
    const { size } = this.route.request;
    return size ? [{ path: size.slot, value: size.value }] : [];
  }

  private async submissionOf(settings: Settings): Promise<Submission | undefined> {
    const bound = this.controls.filter(({ name }) => Object.hasOwn(settings.controls, name));
    if (bound.some(({ scripted, loose }) => scripted === true || loose)) return undefined;
    if (this.route.form.listing && bound.every(({ name, initial }) => settings.controls[name] === initial)) {
      await this.reach(settings);
      return { method: 'GET', url: this.route.form.url };
    }
    const { page, found } = await this.withParentsSet(bound, settings);
    return found && buildSubmission(page, found, this.valuesFor(settings));
  }

  private async callOf(settings: Settings): Promise<Submission | undefined> {
    const request = requestFor(this.route.request, patternKey(settings));
    if (request) await this.reach(settings);
    return request;
  }

  /** A result page's form shows the query before, so every control is set. */
  private valuesFor({ controls }: Settings): Query {
    const own = this.controls.filter(({ scripted, loose }) => !scripted && !loose);
    return { ...Object.fromEntries(own.map(({ name, initial }) => [name, initial])), ...controls };
  }

  /** A form that scripts draw whole is still found on a page that the browser has handed over. */
  private formOn(page: Page, names?: readonly string[]) {
    const own = this.controls.filter(({ loose }) => !loose);
    const sought = own.every(({ drawn }) => drawn) ? own : own.filter(({ drawn }) => !drawn);
    return findAgain(page, names ?? sought.map(({ name }) => name), this.access);
  }

  /** The session, begun if need be, and led through the earlier forms with these values. */
  private async reach(settings?: Settings): Promise<HttpSession> {
    const isNew = !this.session;
    const session = (this.session ??= { jar: this.access.traffic.newJar() });
    if (isNew || (settings && JSON.stringify(settings.steps) !== (session.steps ?? '[]'))) await this.walk(settings);
    return session;
  }

  private async walk(settings?: Settings): Promise<{ page: Page }> {
    const { url, steps = [] } = this.route.form;
    if (this.access.prepare) throw needsBrowser();
    let { document } = await this.load({ method: 'GET', url }, true);
    for (const [i, names] of steps.entries()) {
      const { page, found } = this.formOn(document.page, names) ?? {};
      const request = page && found && buildSubmission(page, found, settings?.steps[i] ?? {});
      if (!request) throw needsBrowser();
      ({ document } = await this.load(request, true));
    }
    if (this.session) Object.assign(this.session, { form: undefined, steps: JSON.stringify(settings?.steps ?? []) });
    return document;
  }

  private async load(request: Submission, isPage = this.route.request.by !== 'call'): Promise<Delivery> {
    const session = (this.session ??= { jar: this.access.traffic.newJar() });
    const { url, charset } = this.route.form;
    const from = session.latest instanceof Fetched ? session.latest.url : url;
    const { origin } = new URL(from);
    const { 'accept-language': language, ...ofCalls } = this.route.request.headers ?? {};
    const headers = {
      referer: new URL(request.url).origin === origin ? from : `${origin}/`,
      ...(request.method === 'POST' && { origin }),
      ...(language && { 'accept-language': language }),
      ...(isPage ? { accept: ACCEPT_PAGE } : ofCalls),
      ...request.headers,
    };
    const reply = await this.fetch({ ...request, headers }, session, request.method === 'GET' || !isPage);
    const document = new Fetched(reply, charset);
    if (isPage) session.latest = document;
    // A posted form may carry a token or a view state, which only the latest page has right.
    if (session.form && isPosted(session.form)) session.form = undefined;
    return {
      exchanges: [{ request, reply, kind: isPage ? 'document' : 'api' }],
      faults: [],
      document,
      inBrowser: false,
    };
  }

  private fetch(request: Submission, session: HttpSession, isRepeatable: boolean): Promise<Reply> {
    const { account, traffic } = this.access;
    if (!account) return traffic.fetch(request, session.jar);
    const send = async (serial: number): Promise<Reply> => {
      const reply = await traffic.fetch(account.withTokens(request), (session.jar = traffic.newJar()));
      await account.verify(serial, { request: account.withTokens(request), reply });
      return reply;
    };
    return this.repeats && isRepeatable ? account.retrying(send) : send(account.serial);
  }

  /** A server that validates its lists takes a child's value only after the parent has been posted back. */
  private async withParentsSet(children: readonly BoundInput[], settings: Settings): Promise<PageForm> {
    let form = await this.form(settings);
    const values = this.valuesFor(settings);
    for (const parent of this.controls.filter(({ name }) => children.some(({ dependsOn }) => dependsOn === name))) {
      form = await this.withParentsSet([parent], settings);
      const control = form.controls.find(({ input }) => input.name === parent.name);
      const value = values[parent.name] ?? '';
      if (!control?.elements[0] || control.input.initial === value) continue;
      const postBack = submissionFor(form.page, control.elements[0], { [parent.name]: value });
      if (!postBack) continue;
      await this.load(postBack);
      form = await this.form(settings);
    }
    return form;
  }
}
