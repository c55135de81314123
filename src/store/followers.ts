import { sql } from 'kysely';
import { inBatches, upsert } from './batches.js';
import { PAGE_BATCH } from './crawl/pages.js';
import { documentsNumbered, documentsSince, type StoredDocument } from './documents.js';
import type { Database, Store } from './store.js';

/** Hands `take` what was added, changed or removed since the last call under this name that ran to its end. */
export async function follow(
  store: Store,
  name: string,
  take: (documents: readonly StoredDocument[]) => Promise<void>,
): Promise<void> {
  const { db } = store;
  const since =
    (await db.selectFrom('followers').select('mark').where('name', '=', name).executeTakeFirst())?.mark ?? 0;
  const mark = await store.mark();
  for await (const documents of documentsSince(db, since)) await take(documents);
  // If another process followed meanwhile, either may have written last. The earlier mark makes up for both.
  await store.write((tx) =>
    sql`insert into followers (name, mark) values (${name}, ${mark})
      on conflict (name) do update set mark = excluded.mark
      where followers.mark = ${since} or followers.mark > excluded.mark`.execute(tx),
  );
}

/** The documents that a follower could not take, as they are now. */
export async function* rejectedDocuments(db: Database, follower: string): AsyncGenerator<StoredDocument[]> {
  const rejections = db.selectFrom('rejections').select('document').where('follower', '=', follower);
  for await (const rows of inBatches(rejections, ['document'], PAGE_BATCH)) {
    const numbers = rows.map(({ document }) => document);
    yield await documentsNumbered(db, numbers);
  }
}

/** Of the documents `offered`, exactly those `rejected` are owed to the follower from now on. */
export async function saveRejections(
  tx: Database,
  follower: string,
  offered: readonly number[],
  rejected: readonly number[],
): Promise<void> {
  await tx.deleteFrom('rejections').where('follower', '=', follower).where('document', 'in', offered).execute();
  const rows = rejected.map((document) => ({ follower, document }));
  await upsert(tx, 'rejections', rows, { key: ['follower', 'document'] });
}
