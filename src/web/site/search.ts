import type { Query } from '../../forms/model.js';
import type { Answer, FoundRecord } from '../../extract/answer.js';
import { type Driver, idsOf, NeedsBrowser, type Step } from './driver.js';
import type { EmptyAnswers, Witness } from './empty-answers.js';
import type { Errand } from './errand.js';
import type { Bookmark } from './form-site.js';
import type { Sessions } from './sessions.js';

/** A list this long with no pager may go on when it is scrolled, which only the browser can show. */
const SCROLLABLE_LENGTH = 10;

/** One query, read page by page. After a fault it finds its way back to the page that it was on. */
export class Search {
  private number: number;
  private cursor?: string;
  /** The page before `number`, if this session has it. */
  private previous?: Step;
  private readonly seen = new Set<string>();
  /** The page on which replay found no records. If the browser finds some there, replay is at fault. */
  private doubted?: number;

  constructor(
    private readonly query: Query,
    private readonly site: { errand: Errand; sessions: Sessions; empties: EmptyAnswers },
    from: Bookmark,
    /** The first page, if it was fetched while the site was being learned. */
    private kept?: Step,
  ) {
    this.number = from.page;
    this.cursor = from.cursor;
  }

  nextPage(): Promise<Answer> {
    return this.site.errand.attempt(async (driver, { restarted, renewed }) => {
      if (restarted) this.previous = this.kept = undefined;
      const witness = this.kept ? 'new-browser' : renewed ? (`new-${this.site.errand.way}` as const) : 'any';
      const answer = this.answerOf(this.kept ?? (await this.reach(driver)), witness);
      // The session that fetched a kept page has moved on.
      if (this.kept) this.previous = this.kept = undefined;
      return answer;
    });
  }

  private async reach(driver: Driver): Promise<Step | undefined> {
    if (this.previous) return this.previous.next();
    const resumed = this.cursor === undefined ? undefined : await driver.resume?.(this.query, this.cursor, this.number);
    if (resumed && resumed.records.length > 0) return resumed;
    let step: Step | undefined = await driver.submit(this.query);
    for (let number = 1; number < this.number && step && step.records.length > 0; number++) {
      this.previous = step;
      for (const { id } of step.records) this.seen.add(id);
      step = step.more === 'no' ? undefined : await step.next();
    }
    return step;
  }

  private answerOf(step: Step | undefined, witness: Witness): Answer {
    const { number, query } = this;
    const closing = { kind: 'page', number, records: [], more: false } as const;
    if (step?.records.length === 0) {
      // A page that nothing had announced may well be empty.
      if (this.previous?.more === 'perhaps' && step.status < 400) return closing;
      if (witness === 'new-replay') this.doubted = number;
      return (
        this.site.empties.explain(step, query, number, witness) ?? { ...closing, ...step.count, notice: step.notice }
      );
    }
    // Past the end, many sites show the last page again.
    if (!step || (this.previous && idsOf(step) === idsOf(this.previous))) return closing;

    const records = step.inPlace ? this.unseen(step.records) : step.records;
    for (const { id } of records) this.seen.add(id);
    const { total, approximate } = step.count;
    const allSeen = total !== undefined && !approximate && this.seen.size >= total;
    this.watchPaging(step, allSeen);
    const more = records.length > 0 && (step.more === 'yes' || (step.more === 'perhaps' && !allSeen));
    [this.previous, this.cursor, this.number] = [step, step.cursor, number + 1];
    return { kind: 'page', number, records, more, cursor: more ? step.cursor : undefined, ...step.count };
  }

  private unseen(records: readonly FoundRecord[]): FoundRecord[] {
    return records.filter(({ id }) => !this.seen.has(id));
  }

  /** Over HTTP a list that scrolls looks like a single page, so the first long one is shown to the browser. */
  private watchPaging(step: Step, allSeen: boolean): void {
    const { sessions, errand } = this.site;
    if (errand.way === 'browser' && this.number === this.doubted) sessions.endReplay();
    if (errand.way === 'browser' || sessions.pagingKnown || step.view.kind === 'json') return;
    if (step.more === 'yes') sessions.pagingKnown = true;
    else if (!allSeen && step.records.length >= SCROLLABLE_LENGTH) {
      sessions.pagingKnown = true;
      this.doubted = this.number + 1;
      this.seen.clear();
      throw new NeedsBrowser();
    }
  }
}
