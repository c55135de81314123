import { isDeepStrictEqual } from 'node:util';
import type { CookieJar } from 'tough-cookie';
import type { Answer, NoAnswer, OptionsAnswer, ResultPage } from '../extract/answer.js';
import { countsIn } from '../extract/facets.js';
import { linkTargets } from '../forms/link-filters.js';
import { type Query, queryKey, type SearchForm, type Submission } from '../forms/model.js';
import type { Page } from '../page/page.js';
import { type Settings, settingsFor } from '../recipe/bindings/index.js';
import type { Recipe } from '../recipe/recipe.js';
import { slotValue } from '../recipe/slots.js';
import { EmptyPages } from './empty.js';
import { Fault } from './faults.js';
import { type Received, ResultPages, showsFewerColumns } from './pages.js';
import { type PagerRepair, Paging } from './paging.js';
import { type PoolLimits, SessionPool } from './pool.js';
import { type Bookmark, IN_ORDER_ONLY, Search, type SearchContext } from './search.js';
import { type Replay, Session } from './session.js';
import type { Access, Delivery, Route } from './transport.js';
import { type EarlierPages, reusingUnchanged } from './unchanged.js';
import { wholeAnswer } from './whole-answer.js';

/** Who is asked where the recipe has no answer. Each may write to the recipe. */
export interface Repairs {
  readonly pager: PagerRepair;
  /** A page has no records, and is not known to be empty. */
  empty(session: Session): Promise<void>;
  /** An answer that is no list is not known as "found" or "not found". Returns it as it reads afterwards. */
  answer(session: Session, received: Received, query: Query): Promise<Received[]>;
  /** The page has sent a query itself. */
  request(settings: Settings, first: Received): void;
}

export interface SiteParts {
  readonly access: Access;
  readonly recipe: Recipe;
  readonly replay: Replay;
  /** The untouched form's page, and the words on it. */
  readonly blank: { readonly page: Page; readonly text: string };
  /** The answer to the recipe's sample, and the session that got it. */
  readonly sample: Delivery;
  readonly session: Session;
  readonly limits: PoolLimits;
  readonly repairs: (site: Site) => Repairs;
}

interface OpenSearch {
  readonly key: string;
  readonly search: Search;
  readonly answers: AsyncGenerator<Answer, void>;
  /** The one that `answers` gives next. */
  page: number;
}

/** The form as a planner sees it, which is without how each input is bound. */
export const formOf = ({ inputs, form: { language } }: Route, text: string): SearchForm => ({
  inputs: inputs.map(({ binding, scripted, drawn, loose, counted, ...input }) => input),
  language,
  text,
});

/** Runs a recipe: takes queries, and gives pages of records. */
export class Site implements SearchContext {
  readonly recipe: Recipe;
  readonly pages: ResultPages;
  readonly paging: Paging;
  readonly emptyPages: EmptyPages;
  /** The first page of the recipe's sample. */
  readonly sample?: Received;
  /** Those of the session that passed the site's terms and banners: for records' own pages and files. */
  cookies: CookieJar;
  private readonly repairs: Repairs;
  private readonly pool: SessionPool;
  /** The search that each idle session was last left in. Nothing is asked twice if it goes on from there. */
  private readonly left = new Map<Session, OpenSearch>();
  /** By query: first pages that are in hand, so that none is asked for twice. */
  private readonly kept = new Map<string, { delivery: Delivery; turned: readonly Received[] }>();
  /** By query: where its filter links lead. */
  private readonly addresses = new Map<string, string>();
  private readonly sampleCounts: ResultPage['counts'];

  constructor(private readonly parts: SiteParts) {
    const { recipe, blank, session, sample } = parts;
    this.recipe = recipe;
    this.pool = new SessionPool(session, () => new Session(parts.access, recipe, parts.replay), parts.limits);
    this.cookies = session.http.cookies ?? parts.access.traffic.newJar();
    this.repairs = parts.repairs(this);
    this.pages = new ResultPages(recipe, blank.page);
    this.paging = new Paging(recipe, this.repairs.pager);
    const [first] = this.pages.read(sample, recipe.sample, 1);
    const view = first?.view ?? { kind: 'html', page: blank.page };
    this.sample = first;
    this.emptyPages = new EmptyPages(recipe, [{ kind: 'html', page: blank.page }, view]);
    this.sampleCounts = countsIn(
      view,
      recipe.inputs.filter(({ counted }) => counted),
    );
  }

  get form(): SearchForm {
    return formOf(this.recipe, this.parts.blank.text);
  }

  get capacity(): number {
    return this.pool.capacity;
  }

  get mode(): 'http' | 'browser' {
    return this.parts.replay.works ? 'http' : 'browser';
  }

  /** Holds a first page for the query that will want it, and any later pages that the browser has `turned` to. */
  keep(query: Query, delivery: Delivery, turned: readonly Received[] = []): void {
    this.kept.set(queryKey(query), { delivery: { ...delivery, kept: true }, turned });
  }

  /** Each page is requested when it is pulled. Faults are retried inside; only `RunStopped` is thrown. */
  async *search(query: Query, from: Bookmark = { page: 1 }, earlier?: EarlierPages): AsyncGenerator<Answer> {
    const { session, open } = this.take(query, from, ({ page }) => page === from.page, earlier);
    try {
      for (let answer; (answer = await this.nextOf(open)); ) {
        if (answer.kind !== 'page' || answer.number >= from.page) yield answer;
        else if (!answer.more) yield { kind: 'page', number: from.page, records: [], more: false };
      }
    } finally {
      this.pool.release(session);
    }
  }

  /** One later page by itself. It is refused where the pages before it would have to be requested too. */
  async pageOf(query: Query, number: number): Promise<Answer> {
    if (!this.paging.stride) return IN_ORDER_ONLY;
    const { session, open } = this.take(query, { page: 1 }, () => true);
    try {
      const first = open.page === 1 ? await this.nextOf(open) : undefined;
      return first && first.kind !== 'page' ? first : await open.search.pageOf(number);
    } finally {
      this.pool.release(session);
    }
  }

  /** `anew` begins a new session, since a page that is already set would only show the same options again. */
  async options(input: string, query: Query, anew = false): Promise<OptionsAnswer | NoAnswer> {
    const session = this.pool.take();
    this.left.delete(session);
    if (anew) await session.close();
    return session.options(input, settingsFor(this.recipe.inputs, query)).finally(() => this.pool.release(session));
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  async firstPage(session: Session, query: Query, address?: string): Promise<Received[]> {
    const settings = settingsFor(this.recipe.inputs, query);
    const kept = address === undefined ? this.kept.get(queryKey(query)) : undefined;
    if (kept) this.kept.delete(queryKey(query));
    const url = kept ? undefined : (address ?? (await this.addressOf(session, query, settings)));
    const { transport } = session;
    const delivery =
      kept?.delivery ??
      (await (url ? transport.move({ kind: 'request', request: { method: 'GET', url } }) : transport.send(settings)));
    const pages = delivery ? this.pages.read(delivery, query, 1) : [];
    const [first] = pages;
    if (!first || (first.delivery.unasked && first.records.length === 0 && !first.says)) {
      throw new Fault('not-sent', 'The page does not send these values.');
    }
    if (showsFewerColumns(first.records, this.sample?.records ?? []))
      throw new Fault('not-sent', 'It only hides columns.');
    if (first.records.length > 0) this.emptyPages.noteRecords(query);
    if (first.delivery.inBrowser && !url) this.repairs.request(settings, first);
    if (first.delivery.inBrowser && !kept && this.parts.replay.works) await session.handOver(first.delivery, settings);
    if (this.recipe.layout.list.kind === 'answer' && first.records.length === 0 && !first.says)
      return this.repairs.answer(session, first, query);
    if (first.request && first.delivery.inBrowser && session.overHttp && this.isUndersized(first, first.request))
      return this.pages.read(await session.http.move({ kind: 'request', request: first.request }), query, 1);
    const linked = this.recipe.inputs.filter(
      ({ name, binding }) => binding?.kind === 'link' && !Object.hasOwn(settings.links, name),
    );
    for (const [name, value, target] of linked.length > 0 ? linkTargets(first.delivery.document.page, linked) : []) {
      this.addresses.set(queryKey({ ...query, [name]: value }), target);
    }
    const latest = pages.length === 1 ? kept?.turned.at(-1) : undefined;
    return kept && latest && session.browser.showing(latest.delivery) ? [...pages, ...kept.turned] : pages;
  }

  async answers(session: Session): Promise<boolean> {
    this.kept.delete(queryKey(this.recipe.sample));
    return ((await this.firstPage(session, this.recipe.sample))[0]?.records.length ?? 0) > 0;
  }

  async isEmpty(session: Session, received: Received, query: Query): Promise<boolean> {
    if (this.emptyPages.isEmpty(received, query)) return true;
    if (received.says === 'refused' && received.count.cutNotice) return false;
    await this.repairs.empty(session);
    return this.emptyPages.isEmpty(received, query);
  }

  async requireEmpty(session: Session, received: Received, query: Query): Promise<void> {
    this.emptyPages.check(received);
    const isEmpty =
      received.says === 'refused'
        ? this.emptyPages.isEmpty(received, query)
        : await this.isEmpty(session, received, query);
    if (!isEmpty) throw this.emptyPages.faultIn(received, query);
  }

  backOff(failures: number): Promise<void> {
    return this.parts.access.traffic.backOff(failures);
  }

  /** The page asks for its own size, while the pages that follow are counted in the larger one. */
  private isUndersized({ records, count }: Received, request: Submission): boolean {
    const { size } = this.recipe.request;
    return (
      size !== undefined &&
      count.total !== records.length &&
      records.length >= Number(slotValue(request, size.slot) ?? 0)
    );
  }

  /** A session, with the search for `query` that it was left in if that `fits`, or else a new one. */
  private take(query: Query, from: Bookmark, fits: (left: OpenSearch) => boolean, earlier?: EarlierPages) {
    const key = queryKey(query);
    const leftIn = (session: Session): OpenSearch | undefined => {
      const left = this.left.get(session);
      return left?.key === key && fits(left) ? left : undefined;
    };
    const session = this.pool.take((idle) => leftIn(idle) !== undefined);
    return { session, open: leftIn(session) ?? this.begin(session, query, from, earlier) };
  }

  private begin(session: Session, query: Query, from: Bookmark, earlier?: EarlierPages): OpenSearch {
    const start = from.cursor === undefined ? { page: 1 } : from;
    const search = new Search(this, session, query, start);
    const read = wholeAnswer(this, search, start.page);
    const answers = earlier ? reusingUnchanged(read, earlier, (...page) => search.fetchAhead(...page)) : read;
    return { key: queryKey(query), search, answers, page: start.page };
  }

  private async nextOf(open: OpenSearch): Promise<Answer | undefined> {
    const began = performance.now();
    this.left.delete(open.search.session);
    const next = await open.answers.next();
    const answer = next.done ? undefined : next.value;
    this.pool.notePage(performance.now() - began);
    open.page++;
    if (answer?.kind === 'page' && answer.more) this.left.set(open.search.session, open);
    return answer;
  }

  countsOn({ view }: Received, query: Query): Pick<ResultPage, 'counts'> {
    const lists = this.recipe.inputs.filter(
      ({ name, counted, initial }) => counted && (query[name] ?? initial) === initial,
    );
    // Counts that stay the same whatever is asked are those of the whole site.
    const isOwn = ([name, counts]: [string, unknown]): boolean =>
      queryKey(query) === queryKey(this.recipe.sample)
        ? Object.keys(query).length === 0
        : !isDeepStrictEqual(counts, this.sampleCounts?.[name]);
    const counts = Object.entries(countsIn(view, lists)).filter(isOwn);
    return counts.length > 0 ? { counts: Object.fromEntries(counts) } : {};
  }

  /** Where a query's filter links lead. The page that lacks the last of them shows that. */
  private async addressOf(session: Session, query: Query, { links }: Settings): Promise<string | undefined> {
    const name = Object.keys(query).findLast((each) => Object.hasOwn(links, each));
    if (name === undefined) return undefined;
    const { [name]: _, ...wider } = query;
    if (!this.addresses.has(queryKey(query))) await this.firstPage(session, wider);
    const address = this.addresses.get(queryKey(query));
    if (!address) throw new Fault('not-sent', `The page has no link to "${links[name] ?? ''}".`);
    return address;
  }
}
