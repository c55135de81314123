import { DeeptrawlError } from '../../errors.js';
import type { Option, Query } from '../../forms/model.js';
import { findNext } from '../../extract/pager/find.js';
import type { ResultReader, View } from '../../extract/reader.js';
import { type Driver, idsOf, NotSent, SessionLost, type Step } from './driver.js';
import { type FormTab, type Sighting, wasSent } from './form-tab.js';
import { endpointOf, jsonViewOf } from './views.js';

/** Where a page's records are to be had. */
export interface RecordSource {
  readonly reader: ResultReader;
  /** The API whose replies hold them. Without one they are read from the DOM. */
  readonly endpoint?: string;
  /** Stays false for a page that searches an index of its own and sends nothing. */
  sendsQueries: boolean;
}

type Content = Omit<Step, 'more' | 'next'>;

/** Scrolls in a row that may bring no record before a list is taken to have ended. */
const IDLE_SCROLLS = 8;

/** Lets the page do everything, and reads what it shows or what its API told it. */
export class BrowserDriver implements Driver {
  /** Once a pager has led to another document, a page without one is the last. */
  private turnsPages = false;

  constructor(
    readonly tab: FormTab,
    private readonly source: RecordSource,
  ) {}

  async submit(query: Query): Promise<Step> {
    const wasFresh = this.tab.isFresh;
    const sighting = await this.tab.submit(query);
    const step = this.firstStep(sighting, query);
    if (step) return step;
    // What is on show belongs to an earlier query. Only a page that has sent one can have answered from a cache.
    const narrowsOwnCopy = !this.source.sendsQueries && Object.keys(query).length > 0;
    if (wasFresh || narrowsOwnCopy) throw new NotSent('The page does not send these values.');
    await this.tab.reload();
    return this.submit(query);
  }

  /** The first page of an earlier answer, if it can stand for asking again. */
  keptStep(sighting: Sighting, query: Query): Step | undefined {
    try {
      return this.firstStep(sighting, query);
    } catch (error) {
      if (error instanceof DeeptrawlError) return undefined;
      throw error;
    }
  }

  /** Undefined if the page sent nothing for `query`. */
  private firstStep(sighting: Sighting, query: Query): Step | undefined {
    this.source.sendsQueries ||= wasSent(sighting);
    if (this.source.sendsQueries && sighting.exchanges.length + sighting.faults.length === 0) return undefined;
    const [first, ...ahead] = this.contentsOf(sighting, query, 1);
    return first && this.stepOf(first, ahead, sighting, query, 1);
  }

  options(input: string, query: Query): Promise<readonly Option[] | undefined> {
    return this.tab.options(input, query);
  }

  close(): Promise<void> {
    return this.tab.close();
  }

  /** `ahead` are the pages that a scrolling list has already loaded by itself. */
  private stepOf(content: Content, ahead: Content[], sighting: Sighting, query: Query, number: number): Step {
    const pager = findNext(sighting.page, number + ahead.length);
    const advance = async (): Promise<Step | undefined> => {
      for (let scrolls = 0; scrolls < IDLE_SCROLLS; scrolls++) {
        const seen = pager ? await this.tab.press(pager) : await this.tab.scroll();
        if (!seen) return undefined;
        const [first, ...rest] = this.contentsOf(seen, query, number + 1);
        if (pager && first && !first.inPlace && !this.source.endpoint) this.turnsPages = true;
        if (first && (pager || idsOf(first) !== idsOf(content)))
          return this.stepOf(first, rest, seen, query, number + 1);
        if (pager) return undefined;
      }
      return undefined;
    };
    const [loaded, ...later] = ahead;
    return {
      ...content,
      more: loaded || pager ? 'yes' : this.turnsPages ? 'no' : 'perhaps',
      next: loaded ? () => Promise.resolve(this.stepOf(loaded, later, sighting, query, number + 1)) : advance,
    };
  }

  private contentsOf({ page, found, exchanges, faults }: Sighting, query: Query, number: number): Content[] {
    const { reader, endpoint } = this.source;
    const read = (view: View) => ({ ...reader.read(view, query, number), view, hasForm: found !== undefined });
    if (!endpoint) {
      const own = ({ url }: { url: string }) => new URL(url).host === new URL(page.url).host;
      const document = exchanges.findLast(({ kind, reply }) => kind === 'document' && own(reply));
      // A call that failed leaves the page showing an older answer.
      const fault = document ? undefined : faults.find(({ request }) => own(request));
      if (fault) throw fault.error;
      const status = (document ?? exchanges.findLast(({ reply }) => own(reply)))?.reply.status ?? 200;
      if (!document && status >= 400) throw new SessionLost(`The page's request was answered with status ${status}.`);
      return [{ ...read({ kind: 'html', page }), status, inPlace: !document }];
    }
    const fault = faults.find(({ request }) => endpointOf(request, query) === endpoint);
    if (fault) throw fault.error;
    const calls = exchanges
      .filter(({ kind, request }) => kind === 'api' && endpointOf(request, query) === endpoint)
      .map(({ request, reply }) => ({
        ...read(jsonViewOf(reply) ?? { kind: 'html', page }),
        request,
        status: reply.status,
      }));
    // One endpoint may serve other calls too, and a page may ask for the same thing twice.
    const lists = calls.filter(({ records }) => records.length > 0);
    const distinct = lists.filter((call, i) => lists.findIndex((other) => idsOf(other) === idsOf(call)) === i);
    return distinct.length > 0 ? distinct : calls.slice(-1);
  }
}
