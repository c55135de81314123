import type { Planner } from '../../discovery/plan.js';
import { PageSkipped, RequestFailed, SiteBlocked } from '../../errors.js';
import type { Query } from '../../forms/model.js';
import type { Task } from '../../frontier/work.js';
import { textOf } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import type { Fields } from '../../extract/answer.js';
import { fromJson } from '../../store/json.js';
import { firstRecords, type RecordRow, recordsToCheck } from '../../store/records.js';
import { mayOpen, fetchOwn, isGone, isHtml, pageIn, textsIn, valuesShown } from './own-pages.js';
import type { Pass } from './pass.js';

/** How many missing records a pass looks for in vain, as a share of what it has cost. The next pass takes the others. */
const FRUITLESS_CHECKS = { least: 25, share: 0.1 };
/** A lookup that has not ended by then was not narrow enough to show anything. */
const LOOKUP_PAGES = 3;

export interface Means {
  readonly lookup?: Planner['lookup'];
  /** An answer of this many records may have been cut off. */
  readonly cap?: number | null;
  /** Only these queries were asked, so only the records that they once found can be missed. */
  readonly within?: readonly Query[];
}

/** Undefined where the address could not be asked. */
type OwnPage = Page | 'file' | 'gone' | undefined;
const isThere = (page: OwnPage): boolean => page !== undefined && page !== 'gone';

/** Looks for missing records one by one. Each way of looking is first tried on a record that is known to exist. */
export class MissingChecks {
  #fruitless = 0;
  #pagesTell?: Promise<boolean>;
  #lookupsTell?: Promise<boolean>;

  constructor(
    private readonly pass: Pass,
    private readonly means: Means,
  ) {}

  async *tasks(): AsyncGenerator<Task, void> {
    const { run, row, source, progress } = this.pass;
    const allowed = Math.max(FRUITLESS_CHECKS.least, progress.requests * FRUITLESS_CHECKS.share);
    for (const slice of this.means.within ?? [undefined]) {
      for await (const records of recordsToCheck(run.store.db, row, slice)) {
        for (const record of records) {
          if (this.pass.halted || this.#fruitless >= allowed) return;
          yield { url: source.url, run: () => this.#check(record) };
        }
      }
    }
  }

  async #check(record: RecordRow): Promise<void> {
    const { pass } = this;
    const page = await this.#ownPage(record);
    const gone = page === 'gone' ? await this.#trustPages() : await this.#lookupMisses(record, page);
    if (!gone) this.#fruitless++;
    await pass.commit(async (tx) => {
      if (gone) await pass.writer.remove(tx, [record]);
      else await pass.writer.saveVisit(tx, record);
    });
    pass.progress.announce('looking for missing records');
  }

  async #ownPage({ url }: RecordRow): Promise<OwnPage> {
    if (url === null || !mayOpen(this.pass, url)) return undefined;
    try {
      const reply = await fetchOwn(this.pass, url, isHtml);
      return isGone(reply) ? 'gone' : (pageIn(reply) ?? 'file');
    } catch (error) {
      // A page that cannot be had shows nothing either way, and the harvest has lost nothing by it.
      if (error instanceof PageSkipped || error instanceof RequestFailed || error instanceof SiteBlocked)
        return undefined;
      throw error;
    }
  }

  async #lookupMisses(record: RecordRow, page: OwnPage): Promise<boolean> {
    const fields = fromJson<Fields>(record.fields);
    const query = this.means.lookup?.(fields);
    if (!query || (await this.lookFor(record, query)) !== 'absent') return false;
    return !(typeof page === 'object' && isReworded(page, fields, query)) && this.#trustLookups();
  }

  /** Whatever the lookup returns is saved like any other answer. */
  async lookFor({ id }: RecordRow, query: Query): Promise<'found' | 'absent' | 'unclear'> {
    const { pass } = this;
    let read = 0;
    for await (const answer of pass.source.site.search(query)) {
      if (answer.kind !== 'page') break;
      const { records, more, number, total = 0, cutNotice } = answer;
      await pass.commit(async (tx) => {
        pass.progress.records += await pass.writer.saveSeen(tx, records, query);
      });
      if (records.some((record) => record.id === id)) return 'found';
      read += records.length;
      if (!more) return cutNotice || total > read || read >= (this.means.cap ?? Infinity) ? 'unclear' : 'absent';
      if (number === LOOKUP_PAGES) break;
    }
    return 'unclear';
  }

  #trustPages(): Promise<boolean> {
    return (this.#pagesTell ??= this.#withKnown(async (known) => isThere(await this.#ownPage(known))));
  }

  #trustLookups(): Promise<boolean> {
    return (this.#lookupsTell ??= this.#withKnown(async (known) => {
      const query = this.means.lookup?.(fromJson(known.fields));
      return query !== undefined && (await this.lookFor(known, query)) === 'found';
    }));
  }

  async #withKnown(test: (record: RecordRow) => Promise<boolean>): Promise<boolean> {
    for (const known of await firstRecords(this.pass.run.store.db, this.pass.row, 'seen', 3)) {
      if (await test(known)) return true;
    }
    return false;
  }
}

/** A record whose page still shows it, but without the words that were looked up, has changed and not gone. */
function isReworded(page: Page, fields: Fields, query: Query): boolean {
  const text = textOf(page.root).toLowerCase();
  const words = Object.values(query).flatMap((value) => value.toLowerCase().split(/\s+/));
  const before = textsIn(fields).join(' ').toLowerCase();
  return valuesShown(page, fields) > 0 && words.some((word) => before.includes(word) && !text.includes(word));
}
