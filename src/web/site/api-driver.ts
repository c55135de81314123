import type { CookieJar } from 'tough-cookie';
import { RequestFailed } from '../../errors.js';
import { announcesNext, type ApiCall, learnPaging, nextRequest, type Paging } from '../../forms/api-paging.js';
import { ApiQueries } from '../../forms/api-queries.js';
import { parseJson, valueAt } from '../../forms/api-slots.js';
import type { Option, Query, Submission } from '../../forms/model.js';
import type { ResultReader } from '../../extract/reader.js';
import { headersWhere } from '../request-headers.js';
import type { Traffic } from '../traffic.js';
import type { BrowserDriver } from './browser-driver.js';
import { type Driver, idsOf, SessionLost, type Step } from './driver.js';
import { jsonViewOf } from './views.js';

/** Unrecognised replies in a row after which the page keeps the work. */
const MAX_MISMATCHES = 2;
/** How often the page must have ended a list at one length, with no pager, for that to be the API's only page. */
const SOLE_PAGE_SIGHTINGS = 3;

/** What the sessions with one API have found out about calling it without the page. */
export class ApiRecipe {
  readonly queries = new ApiQueries();
  paging?: Paging;
  /** Whether a plain request has returned what the page got. A signed one does not. */
  agrees?: boolean;
  mismatches = 0;
  /** The lengths of pages that had a next one, and of first pages that had none. */
  readonly fullLengths = new Set<number>();
  readonly soleLengths: number[] = [];

  get usable(): boolean {
    return this.agrees === true && this.mismatches < MAX_MISMATCHES;
  }

  /** While paging is unknown: whether a list this long is known to be whole. */
  isWhole(length: number): boolean {
    const same = this.soleLengths.filter((other) => other === length).length;
    return length === 0 || this.soleLengths.some((other) => other > length) || same >= SOLE_PAGE_SIGHTINGS;
  }

  /** Pages of uneven length say nothing about the end. */
  isShort(length: number): boolean {
    return this.fullLengths.size <= 2 && length < Math.min(...this.fullLengths);
  }
}

/**
 * Calls a page's JSON API directly. Whatever it cannot yet build, it lets the page send, and learns from that
 * request: so learning costs two checks in all, and nothing is guessed.
 */
export class ApiDriver implements Driver {
  private session?: { readonly jar: CookieJar; readonly headers: Submission['headers']; readonly origin: string };

  constructor(
    private readonly page: BrowserDriver,
    private readonly recipe: ApiRecipe,
    private readonly reader: ResultReader,
    private readonly traffic: Traffic,
  ) {}

  async submit(query: Query): Promise<Step> {
    const request = this.session && this.recipe.usable ? this.recipe.queries.requestFor(query) : undefined;
    const step = request && (await this.call(request, query, 1));
    if (step && (this.recipe.paging || this.recipe.isWhole(step.records.length))) return step;
    const inPage = async () => this.learnFrom(await this.page.submit(query), query);
    if (!step || this.recipe.fullLengths.size === 0) return inPage();
    // The page shows how to ask for a second page only if one is wanted.
    if (this.recipe.isShort(step.records.length)) return step;
    return { ...step, more: 'perhaps', next: async () => (await inPage()).next() };
  }

  async resume(query: Query, cursor: string, number: number): Promise<Step | undefined> {
    // The session's headers and the way of paging come from the page.
    if (!this.session || !this.recipe.paging) await (await this.submit(query)).next();
    const [method, url, body] = ['0', '1', '2'].map((place) => valueAt(parseJson(cursor), [place]));
    if (!this.recipe.usable || !this.recipe.paging || typeof method !== 'string' || typeof url !== 'string')
      return undefined;
    if (URL.parse(url)?.origin !== this.session?.origin) return undefined;
    return this.call({ method, url, body: typeof body === 'string' ? Buffer.from(body) : undefined }, query, number);
  }

  options(input: string, query: Query): Promise<readonly Option[] | undefined> {
    return this.page.options(input, query);
  }

  close(): Promise<void> {
    this.session = undefined;
    return this.page.close();
  }

  /** Takes the session and the request from a first page that the browser got. */
  async learnFrom(step: Step, query: Query): Promise<Step> {
    const { recipe } = this;
    const call = callOf(step);
    if (!call || recipe.agrees === false || step.status >= 400) return step;
    const headers = headersWhere(call.request.headers, (name) => name !== 'cookie');
    this.session = { jar: await this.page.tab.cookies(), headers, origin: new URL(call.request.url).origin };
    recipe.queries.learn(query, call.request, recipe.paging?.moving ?? new Set());
    if (call.count > 0) recipe.agrees ??= await this.returnsSame(call.request, step, query, 1);
    if (!recipe.usable) return step;
    if (recipe.paging) return this.continued(step, call, query, 1);
    if (call.count === 0) return step;
    if (step.more === 'yes') recipe.fullLengths.add(call.count);
    return { ...step, next: async () => this.learnPagingFrom(call, await step.next(), query) };
  }

  private async learnPagingFrom(first: ApiCall, second: Step | undefined, query: Query): Promise<Step | undefined> {
    const { recipe } = this;
    const call = second && callOf(second);
    if (!second) recipe.soleLengths.push(first.count);
    if (!second || !call || call.count === 0) return second;
    const paging = learnPaging(first, call.request);
    const request = paging && nextRequest(paging, first);
    if (!request || !(await this.returnsSame(request, second, query, 2))) {
      recipe.agrees = false;
      return second;
    }
    recipe.paging = paging;
    recipe.fullLengths.add(first.count);
    return this.continued(second, call, query, 2);
  }

  private async returnsSame(request: Submission, step: Step, query: Query, number: number): Promise<boolean> {
    try {
      return idsOf(await this.call(request, query, number)) === idsOf(step);
    } catch (error) {
      if (error instanceof RequestFailed) return false;
      throw error;
    }
  }

  private async call(request: Submission, query: Query, number: number): Promise<Step> {
    if (!this.session) throw new SessionLost('The session has ended.');
    const reply = await this.traffic.fetch({ ...request, headers: this.session.headers }, this.session.jar);
    const view = jsonViewOf(reply);
    if (!view || reply.status >= 400) {
      this.recipe.mismatches++;
      throw new SessionLost(`The API answered with status ${reply.status} and no results.`);
    }
    this.recipe.mismatches = 0;
    const reading = this.reader.read(view, query, number);
    const call = { request, reply: view.value, count: reading.records.length };
    return this.continued({ ...reading, view, status: reply.status, hasForm: true }, call, query, number);
  }

  private continued(content: Omit<Step, 'more' | 'next'>, call: ApiCall, query: Query, number: number): Step {
    const { paging } = this.recipe;
    const onward = paging && nextRequest(paging, call);
    const sure = paging && announcesNext(paging);
    const more = !onward || (!sure && this.recipe.isShort(call.count)) ? 'no' : sure ? 'yes' : 'perhaps';
    return {
      ...content,
      more,
      cursor: onward && JSON.stringify([onward.method, onward.url, onward.body?.toString()]),
      next: async () => {
        const step = onward && (await this.call(onward, query, number + 1));
        if (step && step.records.length > 0 && idsOf(step) !== idsOf(content)) this.recipe.fullLengths.add(call.count);
        return step;
      },
    };
  }
}

const callOf = ({ request, view, records }: Step): ApiCall | undefined =>
  request && view.kind === 'json' ? { request, reply: view.value, count: records.length } : undefined;
