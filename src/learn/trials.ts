import { faultOf } from '../session/faults.js';
import { DeeptrawlError, RequestFailed, SiteBlocked } from '../errors.js';
import { blockReason } from '../extract/block.js';
import type { Layout } from '../extract/layout.js';
import type { View } from '../extract/view.js';
import { FIRST_OFFERED, type Query, queryKey, type Submission } from '../forms/model.js';
import type { RequestRecipe } from '../recipe/recipe.js';
import { decode, FORMATS } from '../session/codecs.js';
import { parentsFirst } from '../session/fill.js';
import type { Delivery } from '../session/transport.js';
import { asView, type Draft, needsNoBrowser, settingsOf } from './draft.js';
import { SHOWS_FORMAT, trialValue } from './inputs.js';
import { TUNING } from './tuning.js';

/** One place where an answer's records may be: the page, or the reply to one of its calls. */
export interface TrialView {
  readonly view: View;
  readonly call?: { readonly request: Submission; readonly format: NonNullable<RequestRecipe['format']> };
}

/** A query that was sent before anything was known of the site's answers. */
export interface Trial {
  readonly query: Query;
  readonly delivery: Delivery;
}

/** An answer with records, and where in it they are. */
export interface Example extends Trial, TrialView {}

/** How to read the site's answers, with the answer that showed it. */
export interface LearnedList {
  readonly example: Example;
  readonly layout: Layout;
  /** The same answer over plain HTTP, if the browser brought the example and replay works. */
  readonly replayed?: Delivery;
}

/** The data that a script's call brought, if it is in a known format. */
export function dataIn({ kind, request, reply }: Delivery['exchanges'][number]): TrialView | undefined {
  for (const format of kind === 'api' ? FORMATS : []) {
    const view = decode(format, reply);
    if (view) return { view, call: { request, format } };
  }
  return undefined;
}

export const callsIn = (exchanges: Delivery['exchanges']): TrialView[] =>
  exchanges.filter(({ reply }) => reply.status < 300).flatMap((exchange) => dataIn(exchange) ?? []);

/** Replies first, the latest ahead: their values are exact, and they can be asked for without the page. */
export const sourcesOf = ({ exchanges, document }: Delivery): TrialView[] => [
  ...callsIn(exchanges).reverse(),
  { view: asView(document) },
];

/** What follows the last full stop or colon of a placeholder, as in "e.g. Leeds" or "例：東京". */
const EXAMPLE = /[.:：]\s*["“«]?([\p{L}\d][^.:：,;"”»…]*)[^.:：]*$/u;

/** The query that worked before, the page itself, the planner's first choice, the form's own examples, then the rest. */
function* queriesFor({ route: { form, inputs }, options: { known } }: Draft, openings: Iterable<Query>) {
  const isAskable = (query: Query) => Object.keys(query).every((name) => inputs.some((input) => input.name === name));
  if (known?.sample && isAskable(known.sample)) yield known.sample;
  if (form.listing) yield {};
  const boxes = inputs.filter(({ kind, binding }) => kind === 'text' && !binding);
  for (const query of openings) {
    yield query;
    for (const { name, placeholder = '' } of boxes.splice(0)) {
      const example = SHOWS_FORMAT.test(placeholder) ? undefined : EXAMPLE.exec(placeholder)?.[1];
      if (example) yield { ...query, [name]: example.trim() };
    }
  }
}

/** The opening queries, each sent once however often they are gone through. */
export class Trials {
  readonly made: Trial[] = [];
  private readonly asked = new Set<string>();
  private readonly failures: RequestFailed[] = [];
  private readonly queries: Iterator<Query>;

  constructor(
    private readonly draft: Draft,
    openings: Iterable<Query>,
  ) {
    this.queries = queriesFor(draft, openings);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Trial> {
    yield* [...this.made];
    while (this.asked.size < TUNING.trials.most) {
      const next = this.queries.next();
      if (next.done) return;
      if (this.asked.has(queryKey(next.value))) continue;
      this.asked.add(queryKey(next.value));
      const query = await this.tolerating(this.resolve(next.value));
      const delivery = query && (await this.send(query));
      if (!delivery) continue;
      const trial = { query, delivery };
      this.made.push(trial);
      yield trial;
    }
  }

  async send(query: Query): Promise<Delivery | undefined> {
    const { session, route } = this.draft;
    const delivery = await this.tolerating(session.transport.send(settingsOf(this.draft, query)));
    if (!delivery || delivery.inBrowser || needsNoBrowser(delivery.document)) return delivery;
    // The form's page was plain, and its results are not.
    route.request = { by: 'browser', local: true };
    return this.send(query);
  }

  /** Gives dependent lists their values. Undefined if one offers none. */
  private async resolve(query: Query): Promise<Query | undefined> {
    const { route, session } = this.draft;
    const resolved = Object.fromEntries(Object.entries(query).filter(([, value]) => value !== FIRST_OFFERED));
    for (const input of parentsFirst(route.inputs).filter(({ name }) => query[name] === FIRST_OFFERED)) {
      const options = await session.transport.options(input.name, settingsOf(this.draft, resolved));
      const value = trialValue(input, options ?? []);
      if (value === undefined) return undefined;
      resolved[input.name] = value;
    }
    return resolved;
  }

  /** Undefined if `work` failed, which one broken query may. */
  private async tolerating<T>(work: Promise<T>): Promise<T | undefined> {
    try {
      return await work;
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      if ('fault' in error && error.fault === 'not-sent') return undefined;
      if (this.failures.push(error) >= TUNING.trials.failures) throw error;
      if (faultOf(error).fault === 'needs-browser') this.draft.route.request = { by: 'browser', local: true };
      await this.draft.session.close();
      return undefined;
    }
  }

  /** Ends the trials at the first block page: sending more would only be pressing on. */
  throwIfBlocked({ document: { page } }: Delivery): void {
    const blocked = blockReason(200, page);
    if (blocked) throw new SiteBlocked(`${page.url} blocks the crawler: ${blocked}`);
  }

  /** Why none of them returned records. */
  explain(selector?: string): DeeptrawlError {
    const { url } = this.draft.access;
    const last = this.made.at(-1)?.delivery;
    // Most often robots.txt forbids the page's API.
    const unanswered = last?.faults.at(-1)?.error;
    if (last?.exchanges.length === 0 && unanswered instanceof DeeptrawlError) return unanswered;
    const blocked = last && blockReason(last.exchanges.at(-1)?.reply.status ?? 200, last.document.page);
    if (blocked) return new SiteBlocked(`${url} blocks the crawler: ${blocked}`);
    if (!last && this.failures[0]) return this.failures[0];
    const advice = selector
      ? `Check that --records ${selector} matches each result.`
      : 'Give words that find something with --seeds, a required value with --set, or the results with --records CSS.';
    return new DeeptrawlError(`The form on ${url} returned no records for ${this.asked.size} queries. ${advice}`);
  }
}
