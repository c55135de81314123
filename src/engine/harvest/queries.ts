import { performance } from 'node:perf_hooks';
import type { Ask, Asker, Planner } from '../../discovery/plan.js';
import { type Query, queryKey } from '../../forms/model.js';
import type { Lane, WorkItem } from '../../frontier/work.js';
import { hashText } from '../../page/signature.js';
import type { ResultPage } from '../../extract/answer.js';
import { appendAnswer } from '../../store/answers.js';
import { countRecords } from '../../store/records.js';
import { saveSliceVisit } from '../../store/slices.js';
import type { Database } from '../../store/store.js';
import { type AnyAnswer, askSite } from './ask.js';
import { type Earlier, earlierAnswers } from './earlier.js';
import { isControl, Journal, type AskedPage } from './journal.js';
import type { Pass } from './pass.js';

/** How far one query has been read. */
interface ReadSoFar {
  readonly pages: number;
  readonly records: number;
  /** Of the ids, in any order. */
  readonly digest: number;
  readonly changed: boolean;
  readonly cursor?: string;
}

const UNREAD: ReadSoFar = { pages: 0, records: 0, digest: 0, changed: false };

/** Pages share a transaction, since a commit is costly, until so much time has passed in all or been spent idle. */
const SAVE_AFTER_MS = { inAll: 100, idle: 4 };
const clock = () => ({ inAll: performance.now(), idle: performance.nodeTiming.idleTime });

/** Reads each of `queries` in turn, to its end or for so many pages. */
export function askerOf(queries: readonly Query[], pages = Infinity): Asker {
  const asks = queries.map((query): Ask => ({ kind: 'search', query, fromPage: 1 })).reverse();
  return {
    next: () => asks.pop(),
    observe: (_, answer) => answer.kind === 'page' && answer.more && answer.number < pages,
  };
}

/** A form's queries as a lane. Each task is one query with its pages. A page is saved whole or not at all. */
export class QueryLane implements Lane {
  readonly #journal: Journal;
  readonly #unfinished = new Map<string, ReadSoFar>();
  readonly #unsaved: ((tx: Database) => Promise<void>)[] = [];
  #savedAt = clock();
  #running = 0;

  private constructor(
    private readonly pass: Pass,
    private readonly planner: Asker & Partial<Pick<Planner, 'coverage'>>,
    private readonly earlier: Earlier | undefined,
  ) {
    this.#journal = new Journal(pass.run.store, pass.row.id, planner);
  }

  /** Goes on from wherever earlier runs of this pass got to. */
  static async open(pass: Pass, planner: QueryLane['planner']): Promise<QueryLane> {
    const lane = new QueryLane(pass, planner, await earlierAnswers(pass));
    await lane.#journal.replay(({ ask }, answer, row) => {
      if (answer.kind === 'page' && !isControl(ask)) lane.#notePage(ask.query, answer);
      pass.progress.recall(row);
    });
    pass.progress.records = await countRecords(pass.db, pass.row, 'seen');
    return lane;
  }

  next(): Promise<WorkItem | undefined> {
    const { halted, source } = this.pass;
    const step = !halted && this.#running < source.site.capacity ? this.#journal.next() : undefined;
    if (step) this.#running++;
    return Promise.resolve(step && { run: () => this.#read(step).finally(() => this.#running--) });
  }

  async #read({ ask, page }: AskedPage): Promise<void> {
    try {
      for await (const answer of this.#answers({ ask, page })) {
        if (!(await this.#take({ ask, page: page++ }, answer))) return;
      }
    } finally {
      if (this.#unsaved.length > 0) await this.#save();
    }
  }

  get #isDue(): boolean {
    const { inAll, idle } = clock();
    return inAll - this.#savedAt.inAll >= SAVE_AFTER_MS.inAll || idle - this.#savedAt.idle >= SAVE_AFTER_MS.idle;
  }

  #save(): Promise<void> {
    const pages = this.#unsaved.splice(0);
    this.#savedAt = clock();
    return this.pass.commit(async (tx) => {
      for (const save of pages) await save(tx);
    });
  }

  async *#answers({ ask, page }: AskedPage): AsyncGenerator<AnyAnswer> {
    for (let kept; (kept = await this.#journal.answerSetAside({ ask, page })); page++) yield kept;
    const before = this.#unfinished.get(queryKey(ask.query));
    const bookmark = before?.pages === page - 1 ? { page, cursor: before.cursor, read: before.records } : { page };
    const earlier = ask.kind === 'search' && page === 1 && !ask.repeat ? await this.earlier?.(ask.query) : undefined;
    yield* askSite(this.pass.source.site, ask, bookmark, earlier);
  }

  /** Returns whether the planner wants the next page. */
  async #take(step: AskedPage, answer: AnyAnswer): Promise<boolean> {
    const { pass } = this;
    const { progress, writer, row } = pass;
    const { query } = step.ask;
    const records = await pass.recordsOf(answer, query);
    const { goOn, entry } = this.#journal.observe(step, answer);
    if (answer.kind === 'failed' || answer.kind === 'blocked') {
      pass.failedQueries.set(queryKey(query), answer);
      await pass.noteTrouble(answer);
      return false;
    }
    pass.failedQueries.delete(queryKey(query));
    pass.noteSuccess();
    const { requests } = progress;
    this.#unsaved.push(async (tx) => {
      if (answer.kind === 'page') {
        progress.records += await writer.saveSeen(tx, records, query);
        const read = !isControl(step.ask) && this.#notePage(query, answer);
        if (read) await saveSliceVisit(tx, { ...read, sourceId: row.source_id, query }, row.started_at);
      }
      if (entry) await appendAnswer(tx, { ...entry, requests, records: progress.records });
    });
    if (!goOn || this.#isDue) await this.#save();
    progress.announce(this.#labelsOf(query), this.planner.coverage?.bind(this.planner));
    return goOn;
  }

  /** Returns what the query has brought, if this page is its last and nothing was cut off. */
  #notePage(query: Query, page: ResultPage): ReadSoFar | undefined {
    const { number, records, more, cursor, total, cutNotice, preview } = page;
    if (page.digest) this.pass.hasDigests = true;
    const key = queryKey(query);
    const before = number === 1 ? UNREAD : this.#unfinished.get(key);
    if (before?.pages !== number - 1) return undefined;
    const read = {
      pages: number,
      records: before.records + records.length,
      digest: records.reduce((digest, { id }) => digest ^ hashText(id), before.digest),
      changed: before.changed || records.some(({ id }) => this.pass.writer.changedIds.has(id)),
      cursor,
    };
    if (more) this.#unfinished.set(key, read);
    else this.#unfinished.delete(key);
    return more || cutNotice || preview || (total ?? 0) > read.records ? undefined : read;
  }

  #labelsOf(query: Query): string {
    const bound = this.pass.source.site.form.inputs.filter(({ name }) => Object.hasOwn(query, name));
    return bound.map(({ label, name }) => label || name).join(' × ');
  }
}
