import type { Answer, NoAnswer, ResultPage } from '../extract/answer.js';
import { requestOf } from '../extract/pager/kinds/index.js';
import type { Query, Submission } from '../forms/model.js';
import { fromStored, toStored } from '../recipe/request.js';
import { parseJson, spell, valueAt } from '../recipe/slots.js';
import { type EmptyPages, unrecognised } from './empty.js';
import { Fault, needsBrowser, unlessFault } from './faults.js';
import { idsOf, type Received, type ResultPages } from './pages.js';
import { type Onward, type Paging, turnPage } from './paging.js';
import type { Session } from './session.js';
import { Stride } from './stride.js';
import type { Delivery } from './transport.js';
import { digestOf } from './unchanged.js';

/** How often an empty page is asked for again while the site answers nothing at all. */
const QUIET_ROUNDS = 8;

export const IN_ORDER_ONLY: NoAnswer = { kind: 'refused', reason: 'Its pages can only be had in order.' };

/** Where to take up a query that was left or interrupted. */
export interface Bookmark {
  readonly page: number;
  /** From the page before. Without one, the earlier pages are requested again and passed over. */
  readonly cursor?: string;
  /** The records on the earlier pages. */
  readonly read?: number;
}

/** What all searches of one site share. */
export interface SearchContext {
  readonly pages: ResultPages;
  readonly paging: Paging;
  readonly emptyPages: EmptyPages;
  /** The first page of `query`, or of the list at `address`, and any pages that came with it. */
  firstPage(session: Session, query: Query, address?: string): Promise<Received[]>;
  /** Whether a query that is known to have records still has them. */
  answers(session: Session): Promise<boolean>;
  isEmpty(session: Session, received: Received, query: Query): Promise<boolean>;
  /** Throws unless a first page without records shows that nothing matches. */
  requireEmpty(session: Session, received: Received, query: Query): Promise<void>;
  backOff(failures: number): Promise<void>;
}

/** A page, with the way on from it. */
interface Position {
  readonly received: Received;
  readonly onward?: Onward;
  /** Later pages that are already in hand. */
  readonly ahead: readonly Received[];
}

function requestIn(cursor = ''): Submission | undefined {
  const [method, url, body] = ['method', 'url', 'body'].map((key) => valueAt(parseJson(cursor), [key]));
  if (!method || !url) return undefined;
  return fromStored({ method: spell(method), url: spell(url), body: body ? spell(body) : undefined });
}

/** One list of an answer, read page by page. After a fault it finds its way back to the page that it was on. */
export class Search {
  /** The first page, for what it offers besides records. */
  first?: Received;
  private readonly seen = new Set<string>();
  /** The records on the earlier pages, where a cursor has led straight past them. */
  private skipped: number;
  private number: number;
  private cursor?: string;
  private total?: number;
  /** The page before `number`, while the session can go on from it. */
  private previous?: Position;
  /** What is known of that page even when it cannot. */
  private last?: Position;
  /** By number: later pages that have been fetched out of turn. */
  private readonly fetched = new Map<number, Promise<Delivery>>();

  constructor(
    private readonly site: SearchContext,
    readonly session: Session,
    readonly query: Query,
    from: Bookmark,
    /** Where the list is, if not where the query leads. */
    private readonly address?: string,
  ) {
    [this.number, this.cursor, this.skipped] = [from.page, from.cursor, from.read ?? 0];
  }

  async *pages(): AsyncGenerator<Answer> {
    for (let more = true; more; ) {
      const answer = await this.session.attempt(async (restarted) => {
        if (restarted) this.previous = undefined;
        return this.answerOf(await this.reach());
      });
      more = answer.kind === 'page' && answer.more;
      yield answer;
    }
  }

  /** Asks for a later page by its number, and keeps its own place. A page that the site does not give has no records. */
  pageOf(number: number): Promise<Answer> {
    const { site, session, previous, last } = this;
    const { stride } = site.paging;
    const next = previous ? this.requestAfter(previous) : last?.onward?.request;
    const request = next && stride?.to(number, next, this.number);
    return session.attempt<Answer>(async () => {
      if (!request || !stride) return IN_ORDER_ONLY;
      // Beyond its cap a site may answer with any error, which is no reason to begin a new session.
      const delivery = await session.transport.move({ kind: 'request', request }).catch(unlessFault);
      const records = (delivery && site.pages.read(delivery, this.query, number)[0]?.records) ?? [];
      if (records.some(({ id }) => this.seen.has(id))) {
        site.paging.stride = null;
        return IN_ORDER_ONLY;
      }
      if (delivery && records.length > 0) this.fetched.set(number, Promise.resolve(delivery));
      if (previous?.onward) {
        const renewed = delivery ? stride.renew(next, delivery.document.page) : next;
        this.previous = { ...previous, onward: { ...previous.onward, move: { kind: 'request', request: renewed } } };
      }
      return { kind: 'page', number, records, more: false };
    });
  }

  /** A fault is met again, and dealt with, when the page's turn comes. */
  async fetchAhead(cursor: string, number: number): Promise<Delivery | undefined> {
    const request = requestIn(cursor);
    // How the site turns its pages is learned from those that are read.
    if (!request || !this.session.overHttp || this.site.paging.stride === undefined) return undefined;
    const delivery = this.fetched.get(number) ?? this.session.http.move({ kind: 'request', request });
    this.fetched.set(number, delivery);
    return delivery.catch(() => undefined);
  }

  private async reach(): Promise<Received[]> {
    if (this.previous) return this.turn(this.previous, this.number);
    const resumed = await this.resume();
    if (resumed[0]?.records.length) return resumed;
    // Pages that a cursor has led past must now be read, or their records would not be counted.
    const mayJump = this.skipped === 0;
    this.skipped = 0;
    let pages = await this.site.firstPage(this.session, this.query, this.address);
    for (let number = 1; number < this.number; number++) {
      const [received, ...ahead] = pages;
      if (!received?.records.length) throw new Fault('unrecognised', `Page ${number} no longer has its records.`);
      this.note(received);
      this.last = this.previous = await this.positionAt(received, ahead, number);
      const wanted = number === 1 && mayJump && (await this.jumpFrom(this.previous));
      if (wanted) return wanted;
      pages = await this.turn(this.previous, number + 1);
    }
    return pages;
  }

  /** Goes straight from the first page to the wanted one. Undefined if there is no such way. */
  private async jumpFrom(first: Position): Promise<Received[] | undefined> {
    const { paging, pages } = this.site;
    const second = this.number > 2 ? this.requestAfter(first) : undefined;
    const request = second && paging.stride?.to(this.number, second, 2);
    if (!request) return undefined;
    const { stride } = paging;
    // It stays off if this throws. A site that ignores the number answers with a page that has been read.
    paging.stride = null;
    const delivery = await this.session.transport.move({ kind: 'request', request });
    const read = delivery ? pages.read(delivery, this.query, this.number) : [];
    if (!read[0]?.records.length || read[0].records.some(({ id }) => this.seen.has(id)))
      throw new Fault('session-lost', `Page ${this.number} cannot be had by its number.`);
    paging.stride = stride;
    return read;
  }

  /** The browser can only open an address, and a page that was drawn without being loaded may have none. */
  private requestAfter({ received, onward, ahead }: Position): Submission | undefined {
    const request = onward && ahead.length === 0 ? requestOf(onward.move) : undefined;
    const wasLoaded = received.delivery.exchanges.some(({ kind }) => kind === 'document');
    return this.session.overHttp || (request?.method === 'GET' && wasLoaded) ? request : undefined;
  }

  private noteStride(before: Position, position: Position): void {
    const [request, next] = [before, position].map((each) => this.requestAfter(each));
    if (request && next)
      this.site.paging.stride = Stride.between(request, next, this.number, before.received.records.length) ?? null;
  }

  private async resume(): Promise<Received[]> {
    const request = requestIn(this.cursor);
    if (!request || !this.session.overHttp) return [];
    return this.site.pages.read(await this.session.http.move({ kind: 'request', request }), this.query, this.number);
  }

  /** Page `number`, and any that came with it. None if there was nowhere to go. */
  private async turn({ received, onward, ahead }: Position, number: number): Promise<Received[]> {
    if (ahead.length > 0 || !onward) return [...ahead];
    const { move } = onward;
    const overHttp = this.session.overHttp && requestOf(move) !== undefined;
    if (!overHttp && !received.delivery.inBrowser) throw needsBrowser();
    // A page that the browser has left can no longer be pressed, so it has to go there again.
    const fetched = overHttp ? this.fetched.get(number) : undefined;
    this.fetched.delete(number);
    const transport = fetched ? { move: () => fetched } : overHttp ? this.session.http : this.session.browser;
    return turnPage(this.site.pages, transport, move, { query: this.query, number, seen: this.seen });
  }

  private async answerOf(pages: readonly Received[]): Promise<Answer> {
    const [received, ...ahead] = pages;
    const { number, last } = this;
    const closing: ResultPage = { kind: 'page', number, records: [], more: false };
    if (received?.records.length === 0 && number === 1) {
      await this.site.requireEmpty(this.session, received, this.query);
      return { ...closing, ...received.count, notice: received.notice };
    }
    // Past the end, many sites show the last page again.
    const isRepeat = !received || (last && idsOf(received) === idsOf(last.received));
    const isAstray = received?.records.length === 0 && last?.onward?.leaves === true;
    if (isRepeat || isAstray) {
      const { paging } = this.site;
      const isDoubted = number === 2 && last && paging.mayGoOn(last.received.records.length, this.lacking);
      const second = isDoubted ? await paging.repair(this.session, this.query, last.received) : [];
      return second.length > 0 ? this.answerOf(second) : closing;
    }
    if (received.records.length === 0) {
      const again = await this.confirmEnd(received);
      return again ? this.answerOf(again) : { ...closing, cutNotice: received.count.cutNotice };
    }

    // A list that grows in place still shows the records of earlier pages.
    const grew = last?.onward?.move.kind === 'scroll' || (last && idsOf(received).startsWith(idsOf(last.received)));
    const records = grew ? received.records.filter(({ id }) => !this.seen.has(id)) : received.records;
    if (last && records.some(({ id }) => !this.seen.has(id))) this.site.paging.noteTurn(last.received);
    if (number === 1) this.first = received;
    this.note(received);
    const position = await this.positionAt(received, ahead, number);
    if (last && this.site.paging.stride === undefined) this.noteStride(last, position);
    const more = records.length > 0 && (position.onward !== undefined || position.ahead.length > 0);
    const { request } = position.onward ?? {};
    this.cursor = request && position.ahead.length === 0 ? JSON.stringify(toStored(request)) : undefined;
    // The session that fetched a page while the site was being learned has moved on.
    this.previous = received.delivery.kept && !request && position.ahead.length === 0 ? undefined : position;
    [this.last, this.number] = [position, number + 1];
    const digest = last?.onward?.request && digestOf(received.delivery);
    return { kind: 'page', number, records, more, cursor: more ? this.cursor : undefined, digest, ...received.count };
  }

  private note({ records, count: { total, approximate } }: Received): void {
    for (const { id } of records) this.seen.add(id);
    if (!approximate) this.total ??= total;
  }

  private get read(): number {
    return this.skipped + this.seen.size;
  }

  /** How many records the total still promises. */
  private get lacking(): number | undefined {
    return this.total === undefined ? undefined : this.total - this.read;
  }

  private async positionAt(received: Received, ahead: readonly Received[], number: number): Promise<Position> {
    const { paging } = this.site;
    const before = this.last?.received.records.length;
    const onward = () => paging.onward(this.session, received, this.query, { number, before, lacking: this.lacking });
    const way = onward();
    if (way !== 'unknown' || ahead.length > 0) return { received, onward: way === 'unknown' ? undefined : way, ahead };
    const second = await paging.repair(this.session, this.query, received);
    return { received, ahead: second };
  }

  /**
   * A later page without records ends its list only if it does so twice, while a query that is known to have records
   * still has them. Returns the page if it came after all.
   */
  private async confirmEnd(empty: Received): Promise<Received[] | undefined> {
    const { site, query, lacking, last } = this;
    if (lacking !== undefined && lacking <= 0) return undefined;
    const { emptyPages, paging } = site;
    emptyPages.check(empty);
    // With a total, the planner sees the shortfall itself. Such an end is most often the site's cap.
    const mayEnd = lacking !== undefined || (!last?.onward?.announced && emptyPages.isPastEnd(empty, query));
    if (emptyPages.reportsTrouble(empty, query)) throw unrecognised(empty);
    if (!mayEnd && !empty.count.cutNotice && !(await site.isEmpty(this.session, empty, query)))
      throw unrecognised(empty);
    if (paging.ends.has(this.read)) return undefined;
    for (let round = 1; round <= QUIET_ROUNDS; round++) {
      if (!(await site.answers(this.session))) {
        await site.backOff(round);
        continue;
      }
      if (!last?.onward?.request) this.previous = undefined;
      const again = await this.reach();
      if (again[0]?.records.length) return again;
      if (lacking !== undefined) paging.ends.add(this.read);
      return undefined;
    }
    throw new Fault('skipped', 'The site has stopped returning records, even those that it had.');
  }
}
