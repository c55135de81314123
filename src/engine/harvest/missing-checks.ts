import type { Asker, Lookup, Planner } from '../../discovery/plan.js';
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

export interface Means {
  readonly lookup?: Planner['lookup'];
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
    const lookup = await this.#lookUp(record);
    if (lookup?.outcome() !== 'absent') return false;
    return (
      !(typeof page === 'object' && isReworded(page, fromJson(record.fields), lookup.query)) && this.#trustLookups()
    );
  }

  async #lookUp({ id, fields }: RecordRow): Promise<Lookup | undefined> {
    const lookup = this.means.lookup?.({ id, fields: fromJson(fields) });
    if (lookup) await answerAll(this.pass, lookup);
    return lookup;
  }

  #trustPages(): Promise<boolean> {
    return (this.#pagesTell ??= this.#withKnown(async (known) => isThere(await this.#ownPage(known))));
  }

  #trustLookups(): Promise<boolean> {
    return (this.#lookupsTell ??= this.#withKnown(async (known) => (await this.#lookUp(known))?.outcome() === 'found'));
  }

  async #withKnown(test: (record: RecordRow) => Promise<boolean>): Promise<boolean> {
    for (const known of await firstRecords(this.pass.run.store.db, this.pass.row, 'seen', 3)) {
      if (await test(known)) return true;
    }
    return false;
  }
}

/** Sends searches one by one, outside the journal. Whatever they return is saved like any other answer. */
export async function answerAll(pass: Pass, asker: Asker): Promise<void> {
  const { site, traffic } = pass.source;
  for (let ask = asker.next(); ask?.kind === 'search'; ask = asker.next()) {
    const { query, pause, fromPage } = ask;
    if (pause) await traffic.backOff(pause);
    for await (const answer of site.search(query, { page: fromPage })) {
      const records = await pass.recordsOf(answer, query);
      await pass.commit(async (tx) => {
        pass.progress.records += await pass.writer.saveSeen(tx, records, query);
      });
      if (!asker.observe(ask, answer)) break;
    }
  }
}

/** A record whose page still shows it, but without the words that were looked up, has changed and not gone. */
function isReworded(page: Page, fields: Fields, query: Query): boolean {
  const text = textOf(page.root).toLowerCase();
  const words = Object.values(query).flatMap((value) => value.toLowerCase().split(/\s+/));
  const before = textsIn(fields).join(' ').toLowerCase();
  return valuesShown(page, fields) > 0 && words.some((word) => before.includes(word) && !text.includes(word));
}
