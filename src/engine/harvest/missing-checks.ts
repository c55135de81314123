import type { Asker, Lookup, Planner } from '../../discovery/plan.js';
import { PageSkipped, RequestFailed, SiteBlocked } from '../../errors.js';
import type { Query } from '../../forms/model.js';
import type { Lane, WorkItem } from '../../frontier/work.js';
import { textOf } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import type { Fields } from '../../extract/answer.js';
import { fromJson } from '../../store/json.js';
import { firstRecords, type RecordRow, recordsToCheck } from '../../store/records.js';
import { askSite } from './ask.js';
import { laneOf } from '../stages.js';
import { mayOpen, fetchOwn, isGone, isHtml, pageIn, textsIn, valuesShown } from './own-pages.js';
import type { Pass } from './pass.js';

/** How many missing records a pass looks for in vain, as a share of what it has cost. The next pass takes the others. */
const FRUITLESS_CHECKS = { least: 25, share: 0.1 };

interface Means {
  readonly lookup?: Planner['lookup'];
  /** Only these queries were asked, so only the records that they once found can be missed. */
  readonly within?: readonly Query[];
}

/** Looks for missing records one by one. Each way of looking is first tried on a record that is known to exist. */
export function missingChecks(pass: Pass, means: Means): Lane {
  const { db, row, writer, progress } = pass;
  let fruitless = 0;

  async function lookUp({ id, fields }: RecordRow): Promise<Lookup | undefined> {
    const lookup = means.lookup?.({ id, fields: fromJson(fields) });
    if (lookup) await answerAll(pass, lookup);
    return lookup;
  }

  const pagesTell = provenOnce(pass, async (known) => ((await ownPage(pass, known)) ?? 'gone') !== 'gone');
  const lookupsTell = provenOnce(pass, async (known) => (await lookUp(known))?.outcome() === 'found');

  async function hasGone(record: RecordRow): Promise<boolean> {
    const page = await ownPage(pass, record);
    if (page === 'gone') return pagesTell();
    const lookup = await lookUp(record);
    if (lookup?.outcome() !== 'absent') return false;
    return !(typeof page === 'object' && isReworded(page, fromJson(record.fields), lookup.query)) && lookupsTell();
  }

  async function check(record: RecordRow): Promise<void> {
    const gone = await hasGone(record);
    if (!gone) fruitless++;
    await pass.commit((tx) => (gone ? writer.remove(tx, [record]) : writer.saveVisit(tx, record)));
    progress.announce('looking for missing records');
  }

  async function* tasks(): AsyncGenerator<WorkItem, void> {
    const allowed = Math.max(FRUITLESS_CHECKS.least, progress.requests * FRUITLESS_CHECKS.share);
    for (const slice of means.within ?? [undefined]) {
      for await (const records of recordsToCheck(db, row, slice)) {
        for (const record of records) {
          if (pass.halted || fruitless >= allowed) return;
          yield { run: () => check(record) };
        }
      }
    }
  }
  return laneOf(tasks(), pass.source.site.capacity);
}

/** Whether `finds` finds one of the records that the pass has met. It is tried when first asked, and only then. */
function provenOnce({ db, row }: Pass, finds: (record: RecordRow) => Promise<boolean>): () => Promise<boolean> {
  let proven: Promise<boolean> | undefined;
  const prove = async (): Promise<boolean> => {
    for (const known of await firstRecords(db, row, 'seen', 3)) if (await finds(known)) return true;
    return false;
  };
  return () => (proven ??= prove());
}

/** Undefined where the address could not be asked. */
async function ownPage(pass: Pass, { url }: RecordRow): Promise<Page | 'file' | 'gone' | undefined> {
  if (url === null || !mayOpen(pass, url)) return undefined;
  try {
    const reply = await fetchOwn(pass, url, isHtml);
    return isGone(reply) ? 'gone' : (pageIn(reply) ?? 'file');
  } catch (error) {
    // A page that cannot be had shows nothing either way, and the harvest has lost nothing by it.
    if (error instanceof PageSkipped || error instanceof RequestFailed || error instanceof SiteBlocked)
      return undefined;
    throw error;
  }
}

/** Sends searches one by one, outside the journal. Whatever they return is saved like any other answer. */
export async function answerAll(pass: Pass, asker: Asker): Promise<void> {
  for (let ask = asker.next(); ask; ask = asker.next()) {
    const { query } = ask;
    for await (const answer of askSite(pass.source.site, ask)) {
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
