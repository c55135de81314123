import type { Planner } from '../../discovery/plan.js';
import { PageSkipped, RequestFailed, SiteBlocked } from '../../errors.js';
import type { Query } from '../../forms/model.js';
import { isUnsafeLink } from '../../forms/safety.js';
import type { Task } from '../../frontier/work.js';
import { textOf } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import type { Fields } from '../../results/answer.js';
import { fromJson } from '../../store/json.js';
import { countRecords, firstRecords, type RecordRow, readRecords, recordsToCheck } from '../../store/records.js';
import { type Job, laneOf } from '../stages.js';
import { fetchOwn, isGone, isHtml, pageIn, valuesShown } from './own-pages.js';
import type { Pass } from './pass.js';
import { isRedesign } from './redesign.js';

/** How many missing records a pass looks for in vain, as a share of what it has cost. The next pass takes the others. */
const FRUITLESS_CHECKS = { least: 25, share: 0.1 };
/** A lookup that has not ended by then was not narrow enough to show anything. */
const LOOKUP_PAGES = 3;

export interface Evidence {
  /** The whole source was read, so whatever was not met is gone. */
  readonly complete: boolean;
  /** The plan ran to its end and no query failed. */
  readonly faultless?: boolean;
  readonly lookup?: Planner['lookup'];
  /** An answer of this many records may have been cut off. */
  readonly cap?: number | null;
  /** Only these queries were asked, so only the records that they once found can be missed. */
  readonly within?: readonly Query[];
}

/** Decides about the earlier records that this pass has not met. Each stays unless something shows that it is gone. */
export async function* settleMissing(pass: Pass, evidence: Evidence): Job {
  const { row, writer, run, progress } = pass;
  const { db } = run.store;
  // A site that finds nothing at all is more likely broken than empty.
  if (progress.records === 0) return;
  if (writer.comparing && (await isRedesign(db, row))) {
    await pass.commit((tx) => writer.loseBaseline(tx));
    const message = `${pass.source.name} shows its records in a new way, so this harvest is not compared with the last.`;
    run.emit({ type: 'notice', message });
  }
  if (writer.comparing ? evidence.complete : await areReplaced(pass, evidence)) {
    for await (const records of readRecords(db, row, 'missing')) await pass.commit((tx) => writer.remove(tx, records));
  } else if (writer.comparing) {
    yield laneOf(new Inquiry(pass, evidence).tasks(), pass.source.site.capacity);
  }
}

/** Records under ids of the past would be listed twice. They make way once about as many have come in their place. */
async function areReplaced({ run, row, progress }: Pass, { complete, faultless }: Evidence): Promise<boolean> {
  return (complete || faultless === true) && progress.records * 2 >= (await countRecords(run.store.db, row, 'missing'));
}

/** Undefined where the address could not be asked. */
type OwnPage = Page | 'file' | 'gone' | undefined;
const isThere = (page: OwnPage): boolean => page !== undefined && page !== 'gone';

/** Looks for missing records one by one. Each way of looking is first tried on a record that is known to exist. */
class Inquiry {
  #fruitless = 0;
  #pagesTell?: Promise<boolean>;
  #lookupsTell?: Promise<boolean>;

  constructor(
    private readonly pass: Pass,
    private readonly evidence: Evidence,
  ) {}

  async *tasks(): AsyncGenerator<Task, void> {
    const { run, row, source, progress } = this.pass;
    const allowed = Math.max(FRUITLESS_CHECKS.least, progress.requests * FRUITLESS_CHECKS.share);
    for (const slice of this.evidence.within ?? [undefined]) {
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
    if (url === null || isUnsafeLink(url, '')) return undefined;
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
    // A record that has changed may have moved into a slice that failed.
    const query = this.evidence.faultless ? this.evidence.lookup?.(fields) : undefined;
    if (!query || (await this.#lookFor(record, query)) !== 'absent') return false;
    return !(typeof page === 'object' && isReworded(page, fields, query)) && this.#trustLookups();
  }

  /** Whatever the lookup returns is saved like any other answer. */
  async #lookFor({ id }: RecordRow, query: Query): Promise<'found' | 'absent' | 'unclear'> {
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
      if (!more) return cutNotice || total > read || read >= (this.evidence.cap ?? Infinity) ? 'unclear' : 'absent';
      if (number === LOOKUP_PAGES) break;
    }
    return 'unclear';
  }

  #trustPages(): Promise<boolean> {
    return (this.#pagesTell ??= this.#withKnown(async (known) => isThere(await this.#ownPage(known))));
  }

  #trustLookups(): Promise<boolean> {
    return (this.#lookupsTell ??= this.#withKnown(async (known) => {
      const query = this.evidence.lookup?.(fromJson(known.fields));
      return query !== undefined && (await this.#lookFor(known, query)) === 'found';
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
  return valuesShown(page, fields) > 0 && words.some((word) => !text.includes(word));
}
