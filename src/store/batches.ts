import { chunksOf } from '../collections.js';

/** Rows read at a time. Short reads keep memory flat, and let writes in between them. */
export const BATCH = 1000;

/** Walks a table in batches. `read` gets the last row of the batch before, and returns those that follow it. */
export async function* inBatches<Row>(read: (last?: Row) => Promise<Row[]>): AsyncGenerator<Row[]> {
  for (let rows = await read(); rows.length > 0; rows = await read(rows.at(-1))) yield rows;
}

/** Splits rows so that no statement binds more parameters than a database allows. */
export const chunks = <T>(items: readonly T[], size = BATCH): T[][] => chunksOf(items, size);
