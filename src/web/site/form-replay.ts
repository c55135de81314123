import type { CookieJar } from 'tough-cookie';
import type { FoundForm } from '../../forms/find.js';
import type { Input, Option, Query, Submission } from '../../forms/model.js';
import { buildSubmission, submissionFor } from '../../forms/submission.js';
import type { Page } from '../../page/page.js';
import { NeedsBrowser, SessionLost } from './driver.js';
import { refindForm } from './form-page.js';
import { FormTab, type SiteAccess } from './form-tab.js';
import type { FormReading } from './read-form.js';
import { Loaded, pageOf } from './views.js';

export interface FormOnPage {
  readonly page: Page;
  readonly found: FoundForm;
}

const ACCEPT = 'text/html,application/xhtml+xml,*/*;q=0.8';

export const isPosted = ({ element, submit }: FoundForm): boolean =>
  (submit?.attribs.formmethod ?? element.attribs.method)?.toLowerCase() === 'post';

/** An HTML form, operated over plain HTTP. Like `FormTab`, it knows nothing of records. */
export class FormReplay {
  private latest?: Loaded;

  constructor(
    private readonly access: SiteAccess,
    private readonly reading: FormReading,
    /** `start` is the form that submissions are built from. */
    private session?: { readonly jar: CookieJar; start?: FormOnPage },
  ) {}

  async submit(query: Query): Promise<Loaded> {
    if (Object.keys(query).some((name) => this.reading.scripted.has(name))) throw new NeedsBrowser();
    const children = this.inputs.filter(({ name }) => Object.hasOwn(query, name));
    const { page, found } = await this.withParentsSet(children, query);
    const submission = buildSubmission(page, found, this.valuesFor(query));
    if (!submission) throw new NeedsBrowser(true);
    return this.load(submission, page.url);
  }

  /** A dependent list's options, where its parent posts the form back. Where a script fills it, the browser must. */
  async options(name: string, query: Query): Promise<readonly Option[] | undefined> {
    const child = this.inputs.find((input) => input.name === name);
    const { page, found } = this.reading.blank;
    const parent = found.controls.find(({ input }) => input.name === child?.dependsOn)?.elements[0];
    if (!child || !parent || !submissionFor(page, parent)) throw new NeedsBrowser();
    const form = await this.withParentsSet([child], query);
    return form.found.controls.find(({ input }) => input.name === name)?.input.options;
  }

  async load(submission: Submission, from: string): Promise<Loaded> {
    const session = this.session ?? (await this.begin());
    const { origin } = new URL(from);
    const headers = {
      accept: ACCEPT,
      referer: new URL(submission.url).origin === origin ? from : `${origin}/`,
      ...(submission.method === 'POST' && { origin }),
      ...submission.headers,
    };
    const loaded = new Loaded(await this.access.traffic.fetch({ ...submission, headers }, session.jar));
    // A posted form may carry a token or a view state, which only the latest page has right.
    if (isPosted(this.reading.blank.found)) [this.latest, session.start] = [loaded, undefined];
    return loaded;
  }

  formOn(page: Page): FormOnPage | undefined {
    const found = refindForm(
      page,
      this.inputs.map(({ name }) => name),
      this.access.entrance.formSelector,
    );
    return found && { page, found };
  }

  close(): void {
    this.session = this.latest = undefined;
  }

  private get inputs(): readonly Input[] {
    return this.reading.form.inputs;
  }

  /** A result page's form shows the query before, so every input is set. */
  private valuesFor(query: Query): Query {
    return { ...Object.fromEntries(this.inputs.map(({ name, initial }) => [name, initial])), ...query };
  }

  private async form(): Promise<FormOnPage> {
    const session = this.session ?? (await this.begin());
    session.start ??= (this.latest && this.formOn(this.latest.page)) ?? (await this.loadForm(session.jar));
    if (!session.start) throw new SessionLost('The search form is no longer on its page.');
    return session.start;
  }

  private async loadForm(jar: CookieJar): Promise<FormOnPage | undefined> {
    const request = { method: 'GET', url: this.reading.blank.page.url, headers: { accept: ACCEPT } };
    return this.formOn(pageOf(await this.access.traffic.fetch(request, jar)));
  }

  /** A new session. The browser opens it where a script or a terms page stands before the form. */
  private async begin(): Promise<NonNullable<FormReplay['session']>> {
    const jar = this.access.traffic.newJar();
    const start = await this.loadForm(jar);
    if (start) return (this.session = { jar, start });
    const tab = new FormTab(this.access, this.inputs);
    try {
      const { page, found } = await tab.form();
      return (this.session = { jar: await tab.cookies(), start: { page, found } });
    } finally {
      await tab.close();
    }
  }

  /** A server that validates its lists takes a child's value only after the parent has been posted back. */
  private async withParentsSet(children: readonly Input[], query: Query): Promise<FormOnPage> {
    let form = await this.form();
    const values = this.valuesFor(query);
    for (const parent of this.inputs.filter(({ name }) => children.some(({ dependsOn }) => dependsOn === name))) {
      form = await this.withParentsSet([parent], query);
      const control = form.found.controls.find(({ input }) => input.name === parent.name);
      const value = values[parent.name] ?? '';
      if (!control?.elements[0] || control.input.initial === value) continue;
      const postBack = submissionFor(form.page, control.elements[0], { [parent.name]: value });
      if (!postBack) continue;
      await this.load(postBack, form.page.url);
      form = await this.form();
    }
    return form;
  }
}
