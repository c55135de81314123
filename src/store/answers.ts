import { sql } from 'kysely';
import { chunks, inBatches } from './batches.js';
import type { Schema } from './schema.js';
import type { Database } from './store.js';

export type AnswerRow = Schema['answers'];

/** Each row holds a whole page of records. */
const ANSWERS_AT_ONCE = 100;

export async function appendAnswer(tx: Database, row: AnswerRow): Promise<void> {
  const values = [row.harvest_id, row.position, row.issued, row.requests, row.records, row.ask, row.page, row.answer];
  await sql`insert into answers (harvest_id, position, issued, requests, records, ask, page, answer)
    values (${sql.join(values)})`.execute(tx);
}

const answersOf = (db: Database, harvestId: number) => db.selectFrom('answers').where('harvest_id', '=', harvestId);

export const readAnswers = (db: Database, harvestId: number): AsyncGenerator<AnswerRow[]> =>
  inBatches(answersOf(db, harvestId).selectAll().where('issued', '>', 0), ['position'], ANSWERS_AT_ONCE);

/** Takes the answers from `position` on out of the order that `readAnswers` gives. */
export async function setAside(tx: Database, harvestId: number, position: number): Promise<void> {
  const answers = tx.updateTable('answers').where('harvest_id', '=', harvestId);
  await answers.where('position', '>=', position).set({ issued: 0 }).execute();
}

export const setAsidePlaces = (db: Database, harvestId: number) =>
  answersOf(db, harvestId).select(['ask', 'page', 'position']).where('issued', '=', 0).orderBy('position').execute();

export const answerPlaces = (db: Database, harvestId: number) =>
  answersOf(db, harvestId).select(['ask', 'position']).orderBy('position').execute();

export const answersAt = (db: Database, harvestId: number, positions: readonly number[]) =>
  answersOf(db, harvestId).select(['page', 'answer']).where('position', 'in', positions).orderBy('position').execute();

/** The pages of these asks, each in its order. */
export const answersTo = (db: Database, harvestId: number, asks: readonly string[]) =>
  answersOf(db, harvestId)
    .select(['ask', 'answer'])
    .where('issued', '>', 0)
    .where('ask', 'in', asks)
    .orderBy('position')
    .execute();

export async function forgetAnswers(tx: Database, harvestId: number, asks: readonly string[]): Promise<void> {
  const answers = tx.deleteFrom('answers').where('harvest_id', '=', harvestId);
  for (const chunk of chunks(asks)) await answers.where('ask', 'in', chunk).execute();
}

export async function dropAnswers(tx: Database, harvestId: number): Promise<void> {
  await tx.deleteFrom('answers').where('harvest_id', '=', harvestId).execute();
}
