import { leavesList } from '../extract/pager/address.js';
import { nextMove, requestOf } from '../extract/pager/kinds/index.js';
import type { Move } from '../extract/pager/kinds/kind.js';
import { urlOf } from '../extract/view.js';
import type { Query, Submission } from '../forms/model.js';
import type { Recipe } from '../recipe/recipe.js';
import { announcesNext, nextRequest } from '../recipe/request.js';
import { needsBrowser } from './faults.js';
import type { Received, ResultPages } from './pages.js';
import type { Session } from './session.js';
import type { Stride } from './stride.js';
import type { Delivery, Transport } from './transport.js';

/** The way from one page to the next. */
export interface Onward {
  readonly move: Move;
  /** The page says that there is a next one. Otherwise only trying can tell. */
  readonly announced: boolean;
  /** The same as a request that any session can send. */
  readonly request?: Submission;
  /** It leads to another part of the site, and so may be no pager at all. */
  readonly leaves?: boolean;
}

/** How far a list has been read. */
interface Progress {
  readonly number: number;
  /** The records on the page before. */
  readonly before?: number;
  /** The records that the total still promises. */
  readonly lacking?: number;
}

/** Finds out how a first page goes on, and writes that into the recipe. Returns the second page, if there is one. */
export type PagerRepair = (session: Session, query: Query, first: Received) => Promise<Received[]>;

/** Fewer records than this are no site's full page. */
const SMALLEST_PAGE = 3;
const MOST_REPAIRS = 5;
/** Scrolls in a row that may bring no record. A virtual list draws a long block a screenful at a time. */
const IDLE_SCROLLS = 100;

const isMissing = ({ reply }: Delivery['exchanges'][number]): boolean => reply.status === 404;

/** Makes a move, and reads page `number` and any that come with it. A list is scrolled until it shows a new record. */
export async function turnPage(
  pages: ResultPages,
  transport: Pick<Transport, 'move'>,
  move: Move,
  { query, number, seen }: { query: Query; number: number; seen: ReadonlySet<string> },
): Promise<Received[]> {
  for (let scrolls = 0; scrolls < IDLE_SCROLLS; scrolls++) {
    const delivery = await transport.move(move);
    // Nothing announces a scrolling list's next page, so many ask until there is none.
    if (move.kind === 'scroll' && delivery?.exchanges.length && delivery.exchanges.every(isMissing)) return [];
    const read = delivery ? pages.read(delivery, query, number) : [];
    if (!delivery || move.kind !== 'scroll' || read[0]?.records.some(({ id }) => !seen.has(id))) return read;
  }
  return [];
}

/** Goes from page to page as the recipe says. */
export class Paging {
  /** The numbers of records after which the site has been seen to end a list that its total says is longer. */
  readonly ends = new Set<number>();
  /** Null once the site has shown that it has none, or does not honour it. */
  stride?: Stride | null;
  /** The length of the shortest page that had a next one. */
  private fullPage?: number;
  private repairs = 0;

  constructor(
    private readonly recipe: Recipe,
    private readonly learn: PagerRepair,
  ) {}

  noteTurn({ records }: Received): void {
    this.fullPage = Math.min(this.fullPage ?? Infinity, records.length);
  }

  /** Undefined at the end of the list. `unknown` where the list may go on, and the recipe does not say how. */
  onward(session: Session, received: Received, query: Query, progress: Progress): Onward | 'unknown' | undefined {
    if (this.recipe.layout.list.kind === 'answer') return undefined;
    const { view, request, records, delivery } = received;
    const { number, before, lacking } = progress;
    const { pager, request: recipe } = this.recipe;
    const page = delivery.inBrowser ? delivery.document.page : view.kind === 'html' && !recipe.format && view.page;
    const move = page ? nextMove(pager, page, number) : undefined;
    const hasLinks = session.overHttp && !recipe.format && !(recipe.paging && recipe.by === 'call');
    const link = move && hasLinks ? requestOf(move) : undefined;
    if (move && link) {
      const leaves = this.fullPage === undefined && leavesList(urlOf(view), link.url);
      return { move, announced: true, request: carries(link, query) ? link : undefined, leaves };
    }

    const isShort = records.length < (before ?? this.fullPage ?? pager?.rows ?? 0);
    const isCounted = lacking !== undefined && lacking <= 0;
    if (recipe.paging && request && session.overHttp) {
      const reply = view.kind === 'json' ? view.value : undefined;
      const next = nextRequest(recipe.paging, { request, reply, count: records.length });
      const announced = announcesNext(recipe.paging);
      const hasEnded = announced ? isCounted && isShort : isCounted || (lacking === undefined && isShort);
      return next && !hasEnded ? { move: { kind: 'request', request: next }, announced, request: next } : undefined;
    }
    if (move?.kind === 'scroll') return isCounted ? undefined : { move, announced: false };
    const canLearn = number === 1 && this.repairs < MOST_REPAIRS;
    // A pager that the browser merely followed would stay unknown to the queries that go over HTTP.
    const isNewToHttp = !delivery.inBrowser || (session.overHttp && pager?.kind === 'none');
    if (move) return canLearn && isNewToHttp ? 'unknown' : { move, announced: true };
    // A full page of data has no markup that could show whether the list goes on.
    if (!page && session.overHttp && !isCounted && records.length >= (this.fullPage ?? Infinity)) throw needsBrowser();
    return canLearn && this.mayGoOn(records.length, lacking) ? 'unknown' : undefined;
  }

  /** Has the pager learned from a first page. Returns the pages that trying it brought. */
  async repair(session: Session, query: Query, first: Received): Promise<Received[]> {
    const pages = this.repairs++ < MOST_REPAIRS ? await this.learn(session, query, first) : [];
    if (pages.length > 0) this.noteTurn(first);
    return pages;
  }

  /** Whether a first page that shows no way on may have one. */
  mayGoOn(rows: number, lacking?: number): boolean {
    const { kind, rows: known = 0 } = this.recipe.pager ?? {};
    if (this.fullPage !== undefined || (lacking !== undefined && lacking <= 0)) return false;
    if (kind !== 'none') return lacking !== undefined || rows >= Math.max(known, SMALLEST_PAGE);
    // Among ever longer answers, only one of a length that somebody may have chosen is tried again.
    return rows > known && (lacking !== undefined || [4, 5, 6].some((step) => rows % step === 0));
  }
}

/** A pager that does not repeat the query relies on the server's memory of it. */
function carries({ method, url }: Submission, query: Query): boolean {
  const { searchParams, pathname } = new URL(url);
  const isInPath = (value: string): boolean => pathname.toLowerCase().includes(encodeURIComponent(value).toLowerCase());
  return (
    method === 'GET' &&
    Object.entries(query).every(([name, value]) => value === '' || searchParams.has(name) || isInPath(value))
  );
}
