import type { CookieJar } from 'tough-cookie';
import { type Query, queryKey, type SearchForm } from '../../forms/model.js';
import type { Answer, NoAnswer, OptionsAnswer, ResultPage } from '../../extract/answer.js';
import type { ResultReader } from '../../extract/reader.js';
import type { Traffic } from '../traffic.js';
import type { ApiRecipe } from './api-driver.js';
import { SessionLost, type Step } from './driver.js';
import { EmptyAnswers } from './empty-answers.js';
import { Errand } from './errand.js';
import type { Bookmark, FormSite } from './form-site.js';
import type { SiteKnowledge } from './knowledge.js';
import { Search } from './search.js';
import type { Sessions } from './sessions.js';

interface Parts extends Pick<FormSite, 'form' | 'queryOverhead' | 'capacity'> {
  readonly reader: ResultReader;
  readonly sample: Query;
  readonly sessions: Sessions;
  readonly traffic: Traffic;
  readonly cookies: CookieJar;
  readonly recipe?: ApiRecipe;
  /** By query: the pages that learning fetched, so that none is asked for twice. */
  readonly firstPages: Map<string, Step>;
}

/** Empty answers in a row after which a query that is known to have records is asked again. */
const SUSPECT_STREAK = 24;

export class LearnedSite implements FormSite {
  /** Also has the filters that the results offer as links. */
  readonly form: SearchForm;
  readonly queryOverhead: number;
  readonly capacity: number;
  private readonly empties = new EmptyAnswers();
  private emptyStreak = 0;
  private lastFruitful: Query;

  constructor(private readonly parts: Parts) {
    this.form = parts.form;
    this.queryOverhead = parts.queryOverhead;
    this.capacity = parts.capacity;
    this.lastFruitful = parts.sample;
  }

  get mode(): 'http' | 'browser' {
    return this.parts.sessions.way === 'replay' || this.parts.recipe?.usable ? 'http' : 'browser';
  }

  /** Those of the session that passed the site's terms and banners: for records' own pages and files. */
  get cookies(): CookieJar {
    return this.parts.cookies;
  }

  knowledge(): SiteKnowledge {
    return { layout: this.parts.reader.layout, sample: this.parts.sample };
  }

  async *search(query: Query, from: Bookmark = { page: 1 }): AsyncGenerator<Answer> {
    const { sessions, traffic, firstPages } = this.parts;
    const kept = from.page === 1 ? firstPages.get(queryKey(query)) : undefined;
    firstPages.delete(queryKey(query));
    const errand = new Errand(sessions, traffic);
    try {
      const search = new Search(query, { errand, sessions, empties: this.empties }, from, kept);
      for (let more = true; more; ) {
        const answer = await search.nextPage();
        more = answer.kind === 'page' && answer.more;
        yield answer.kind === 'page' && answer.number === 1 ? await this.checked(answer, query, errand) : answer;
      }
    } finally {
      errand.end();
    }
  }

  async options(input: string, query: Query): Promise<OptionsAnswer | NoAnswer> {
    const errand = new Errand(this.parts.sessions, this.parts.traffic);
    try {
      return await errand.attempt(async (driver) => {
        const options = await driver.options(input, query);
        if (!options) throw new SessionLost(`The form no longer has the list "${input}".`);
        return { kind: 'options', options } as const;
      });
    } finally {
      errand.end();
    }
  }

  close(): Promise<void> {
    return this.parts.sessions.close();
  }

  /** A site whose index is down, or that has quietly shut the crawler out, says "nothing found" to every query. */
  private async checked(first: ResultPage, query: Query, errand: Errand): Promise<Answer> {
    if (first.records.length > 0) [this.emptyStreak, this.lastFruitful] = [0, query];
    if (first.records.length > 0 || ++this.emptyStreak < SUSPECT_STREAK) return first;
    const alive = await errand.attempt(async (driver) => (await driver.submit(this.lastFruitful)).records.length > 0);
    if (alive === false)
      return { kind: 'failed', reason: 'The site has stopped returning records, even those that it had.' };
    if (alive !== true) return alive;
    this.emptyStreak = 0;
    return first;
  }
}
