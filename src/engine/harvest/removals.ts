import type { Planner } from '../../discovery/plan.js';
import type { Query } from '../../forms/model.js';
import { fromJson } from '../../store/json.js';
import { countRecords, firstRecords, readRecords } from '../../store/records.js';
import type { Job } from '../stages.js';
import { answerAll, missingChecks } from './missing-checks.js';
import type { Pass } from './pass.js';
import { askerOf } from './queries.js';
import { isRedesign } from './redesign.js';

/** Where no total confirms a harvest and over `share` of its records are missing, some `queries` are asked again. */
const SECOND_LOOK = { share: 0.1, queries: 3, pages: 3, among: 1000 };

/**
 * Decides about the earlier records that a harvest has not met. Each stays unless something shows that it is gone.
 * Returns false if the site has contradicted the planner's verdict.
 */
export async function* settleHarvest(pass: Pass, planner: Planner, faultless: boolean): Job<boolean> {
  // A site that finds nothing at all is more likely broken than empty.
  if (pass.progress.records === 0) return (await countRecords(pass.db, pass.row, 'all')) === 0;
  await noticeRedesign(pass);
  const { coverage, onlyNew } = planner.summary();
  const complete = coverage.verdict === 'complete';
  if (complete || faultless) await retireOutdated(pass);
  if (!pass.writer.comparing || onlyNew) return true;
  // A record that has changed may have moved into a slice that failed, where no lookup would find it.
  const means = { lookup: faultless ? planner.lookup.bind(planner) : undefined };
  if (!complete) yield missingChecks(pass, means);
  else if (coverage.basis === 'total' || (await holdsAtSecondLook(pass))) await removeAll(pass, 'missing');
  else return false;
  return true;
}

/** The same after a refresh, which has asked only the queries `within`. */
export async function* settleRefresh(pass: Pass, within: readonly Query[]): Job {
  await noticeRedesign(pass);
  if (pass.writer.comparing && pass.progress.records > 0) yield missingChecks(pass, { within });
}

async function removeAll(pass: Pass, part: 'missing' | 'outdated'): Promise<void> {
  for await (const records of readRecords(pass.db, pass.row, part)) {
    await pass.commit((tx) => pass.writer.remove(tx, records));
  }
}

async function noticeRedesign(pass: Pass): Promise<void> {
  if (!pass.writer.comparing || !(await isRedesign(pass.db, pass.row))) return;
  await pass.commit((tx) => pass.writer.loseBaseline(tx));
  pass.run.notice(`${pass.source.name} shows its records in a new way, so this harvest is not compared with the last.`);
}

/** Records from before a redesign would be listed twice. They make way once about as many have come in their place. */
async function retireOutdated(pass: Pass): Promise<void> {
  const outdated = await countRecords(pass.db, pass.row, 'outdated');
  if (outdated > 0 && pass.progress.records * 2 >= outdated) await removeAll(pass, 'outdated');
}

/** A site whose database is down may say "no results". It either still does, or now returns what seemed gone. */
async function holdsAtSecondLook(pass: Pass): Promise<boolean> {
  const { db, row, progress } = pass;
  const met = progress.records;
  if ((await countRecords(db, row, 'missing')) <= met * SECOND_LOOK.share) return true;
  const missing = await firstRecords(db, row, 'missing', SECOND_LOOK.among);
  const distinct = [...new Set(missing.map(({ query }) => query))];
  const queries = distinct.slice(0, SECOND_LOOK.queries).map((query) => fromJson<Query>(query));
  await answerAll(pass, askerOf(queries, SECOND_LOOK.pages));
  return progress.records === met && pass.siteAnswers();
}
