import { isDeepStrictEqual } from 'node:util';
import type { FoundRecord } from '../extract/answer.js';
import { nextMove, requestOf } from '../extract/pager/kinds/index.js';
import type { PageResult } from '../extract/status/message.js';
import type { View } from '../extract/view.js';
import { ResultReader } from '../extract/reader.js';
import type { Query, Submission } from '../forms/model.js';
import { Boilerplate } from '../page/boilerplate.js';
import type { Page } from '../page/page.js';
import type { Recipe } from '../recipe/recipe.js';
import { goesTo } from '../recipe/request.js';
import { decode, Fetched } from './codecs.js';
import { Fault } from './faults.js';
import type { Delivery } from './transport.js';

/** One page of an answer, as it was read. */
export interface Received extends PageResult {
  readonly view: View;
  readonly status: number;
  /** The request that would bring it again. */
  readonly request?: Submission;
  readonly delivery: Delivery;
}

/** Finding the boilerplate costs several parses, which a short harvest would not win back. */
const PAGES_BEFORE_SKIMMING = 12;

export const idsOf = ({ records }: PageResult): string => records.map(({ id }) => id).join(' ');

/** Whether `records` are the `known` ones again, row for row, with columns left out and so under other ids. */
export function showsFewerColumns(records: readonly FoundRecord[], known: readonly FoundRecord[]): boolean {
  const [own = [], all = []] = [records, known].map((rows) => Object.keys(rows[0]?.fields ?? {}));
  if (own.length >= all.length || records.length < 3 || records[0]?.id === known[0]?.id) return false;
  const columnOf = (rows: readonly FoundRecord[], name: string) => rows.map(({ fields }) => fields[name]);
  // A column of one value, or of row numbers, is the same in any two lists.
  const isTelling = (column: unknown[]) => new Set(column).size > 1 && Number(column[1]) !== Number(column[0]) + 1;
  return own
    .map((name) => columnOf(records, name))
    .some((column) => isTelling(column) && all.some((name) => isDeepStrictEqual(column, columnOf(known, name))));
}

/** Reads what a transport delivers. Once it knows the markup that all fetched pages share, it parses only the rest. */
export class ResultPages {
  private readonly reader: ResultReader;
  private boilerplate?: Boilerplate;
  private firstList?: string;
  private pagesRead = 0;

  constructor(
    private readonly recipe: Recipe,
    private readonly blank: Page,
  ) {
    this.reader = new ResultReader(recipe.layout, blank);
    // Reading adds fields and volatile parts to the layout.
    recipe.layout = this.reader.layout;
  }

  /** Page `number`, then any that a scrolling list has loaded by itself. None if the page made no call. */
  read(delivery: Delivery, query: Query, number: number): Received[] {
    const { format, endpoint, by } = this.recipe.request;
    const { exchanges, faults, inBrowser } = delivery;
    const isSearch = ({ request }: { request: Submission }) => !inBrowser || goesTo(endpoint, request, query);
    if (!format) {
      const request =
        by === 'address' && inBrowser
          ? { method: 'GET', url: delivery.document.page.url }
          : exchanges.findLast(isSearch)?.request;
      return [{ status: statusOf(delivery), ...this.readPage(delivery, query, number), request, delivery }];
    }
    const fault = faults.find(isSearch);
    if (fault) throw fault.error;
    const calls = exchanges.filter(isSearch).map(({ request, reply }) => {
      const view: View = decode(format, reply) ?? { kind: 'html', page: new Fetched(reply).page };
      const { count, ...reading } = this.reader.read(view, query, number);
      const total = Number(reply.headers['x-total-count'] ?? reply.headers['x-wp-total'] ?? Number.NaN);
      return {
        ...reading,
        count: total >= 0 ? { total, ...count } : count,
        view,
        request,
        status: reply.status,
        delivery,
      };
    });
    // One endpoint may serve other calls too, and a page may ask for the same thing again until the answer is whole.
    const print = ({ url, body }: Submission): string => `${url} ${body?.toString() ?? ''}`;
    const lists = [
      ...new Map(calls.filter(({ records }) => records.length > 0).map((call) => [print(call.request), call])).values(),
    ];
    const distinct = lists.filter((call, i) => lists.findIndex((other) => idsOf(other) === idsOf(call)) === i);
    return distinct.length > 0 ? distinct : calls.slice(-1);
  }

  private readPage({ document }: Delivery, query: Query, number: number): PageResult & { view: View } {
    const readIn = (page: Page) => ({
      ...this.reader.read({ kind: 'html', page }, query, number),
      view: { kind: 'html', page } as const,
    });
    if (!(document instanceof Fetched)) return readIn(document.page);
    const skimmed = this.boilerplate && readIn(document.parse(this.boilerplate.removeFrom(document.html)));
    // Otherwise the page is read whole: the reason why it lists no records may be anywhere in it.
    if (skimmed && (skimmed.records.length > 1 || skimmed.says === 'nothing-found')) return skimmed;
    const whole = readIn(document.page);
    if (whole.records.length > 1) this.firstList ??= document.html;
    if (!this.boilerplate && this.firstList && ++this.pagesRead > PAGES_BEFORE_SKIMMING)
      this.boilerplate = this.boilerplateOf(document, this.firstList, query, number);
    return whole;
  }

  /** The markup shared with `other` on which neither this page's records nor the request for its next one depend. */
  private boilerplateOf(document: Fetched, other: string, query: Query, number: number): Boilerplate | undefined {
    const { layout, pager } = this.recipe;
    const nextFrom = (page: Page) => {
      const move = nextMove(pager, page, number);
      return move && requestOf(move);
    };
    // Only a page with a pager can show that a piece does not hold the pager.
    if (!nextFrom(document.page)) return undefined;
    const trial = (html: string) => {
      const page = document.parse(html);
      // A reader learns from what it reads, so each trial gets one of its own.
      return [new ResultReader(layout, this.blank).read({ kind: 'html', page }, query, number), nextFrom(page)];
    };
    const expected = trial(document.html);
    return Boilerplate.sharedBy(document.html, other, (lighter) => isDeepStrictEqual(trial(lighter), expected));
  }
}

/** The status of the page's own document, else of its last call. A call that failed leaves an older answer on show. */
function statusOf({ exchanges, faults, document, inBrowser }: Delivery): number {
  if (!inBrowser) return exchanges.at(-1)?.reply.status ?? 200;
  const own = ({ url }: { url: string }) => new URL(url).host === new URL(document.page.url).host;
  const loaded = exchanges.findLast(({ kind, reply }) => kind === 'document' && own(reply));
  const fault = loaded ? undefined : faults.find(({ request }) => own(request));
  if (fault) throw fault.error;
  const status = (loaded ?? exchanges.findLast(({ reply }) => own(reply)))?.reply.status ?? 200;
  if (!loaded && status >= 400)
    throw new Fault('session-lost', `The page's request was answered with status ${status}.`);
  return status;
}
