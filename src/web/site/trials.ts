import { DeeptrawlError, RequestFailed, SiteBlocked } from '../../errors.js';
import { FIRST_OFFERED, type Query, queryKey, type Submission } from '../../forms/model.js';
import { blockReason } from '../../extract/block.js';
import type { View } from '../../extract/reader.js';
import { type FormTab, parentsFirst, type Sighting } from './form-tab.js';
import { trialValue } from './read-form.js';
import { jsonViewOf } from './views.js';

/** One place where an answer's records may be: the page, or the reply to one of its calls. */
export interface Candidate {
  readonly view: View;
  readonly request?: Submission;
}

/** A query that the browser sent before anything was known of the site's answers. */
export interface Trial {
  readonly query: Query;
  readonly sighting: Sighting;
}

const MAX_TRIALS = 60;
const MAX_FAILURES = 5;

/** API replies first: their values are exact, and they can be asked for without the page. */
export function candidatesOf({ exchanges, page }: Sighting): Candidate[] {
  const calls = exchanges.flatMap(({ kind, request, reply }) => {
    const view = kind === 'api' && reply.status < 300 ? jsonViewOf(reply) : undefined;
    return view ? { view, request } : [];
  });
  return [...calls, { view: { kind: 'html', page } }];
}

/** The opening queries, each sent once however often they are gone through. */
export class Trials {
  readonly made: Trial[] = [];
  private readonly asked = new Set<string>();
  private readonly failures: RequestFailed[] = [];

  constructor(
    private readonly tab: FormTab,
    private readonly queries: Iterator<Query>,
  ) {}

  async *[Symbol.asyncIterator](): AsyncGenerator<Trial> {
    yield* [...this.made];
    while (this.asked.size < MAX_TRIALS) {
      const next = this.queries.next();
      if (next.done) return;
      if (this.asked.has(queryKey(next.value))) continue;
      this.asked.add(queryKey(next.value));
      const query = await this.tolerating(this.resolve(next.value));
      const sighting = query && (await this.send(query));
      if (!sighting) continue;
      const trial = { query, sighting };
      this.made.push(trial);
      yield trial;
    }
  }

  send(query: Query): Promise<Sighting | undefined> {
    return this.tolerating(this.tab.submit(query));
  }

  /** Gives dependent lists their values. Undefined if one offers none. */
  private async resolve(query: Query): Promise<Query | undefined> {
    const resolved = Object.fromEntries(Object.entries(query).filter(([, value]) => value !== FIRST_OFFERED));
    for (const input of parentsFirst(this.tab.inputs).filter(({ name }) => query[name] === FIRST_OFFERED)) {
      const value = trialValue(input, (await this.tab.options(input.name, resolved)) ?? []);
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
      if (!(error instanceof RequestFailed) || this.failures.push(error) >= MAX_FAILURES) throw error;
      await this.tab.close();
      return undefined;
    }
  }

  /** Ends the trials at the first block page: sending more would only be pressing on. */
  throwIfBlocked({ page }: Sighting): void {
    const blocked = blockReason(200, page);
    if (blocked) throw new SiteBlocked(`${page.url} blocks the crawler: ${blocked}`);
  }

  /** Why none of them returned records. */
  explain(url: string, selector?: string): DeeptrawlError {
    const last = this.made.at(-1)?.sighting;
    // Most often robots.txt forbids the page's API.
    const unanswered = last?.faults.at(-1)?.error;
    if (last?.exchanges.length === 0 && unanswered instanceof DeeptrawlError) return unanswered;
    const status = last?.exchanges.at(-1)?.reply.status ?? 200;
    const blocked = last && blockReason(status, last.page);
    if (blocked) return new SiteBlocked(`${url} blocks the crawler: ${blocked}`);
    if (!last && this.failures[0]) return this.failures[0];
    const advice = selector
      ? `Check that --records ${selector} matches each result.`
      : 'Give words that find something with --seeds, a required value with --set, or the results with --records CSS.';
    return new DeeptrawlError(`The form on ${url} returned no records for ${this.asked.size} queries. ${advice}`);
  }
}
