import type { Query } from '../forms/model.js';
import type { Fields, FoundRecord } from '../results/answer.js';
import { chunks } from './batches.js';
import { dropChanges, type NewChange, saveChanges } from './changes.js';
import { updateHarvest } from './harvests.js';
import { fromJson } from './json.js';
import { fieldsJson, type PassRow, queryJson, type RecordRow } from './records.js';
import type { Database, Store } from './store.js';

type NewRow = Omit<RecordRow, 'key' | 'visited_in'>;

/** Writes what one harvest learns about records, with the changes that follow from it. */
export class RecordWriter {
  /** The records that this run found added or changed. */
  readonly changedIds = new Set<string>();

  constructor(
    private readonly store: Store,
    private pass: PassRow,
    private readonly same: (before: Fields, after: Fields) => boolean,
  ) {}

  /** Only a record's first sighting in a harvest counts. Returns how many were first sightings. */
  async saveSeen(tx: Database, records: readonly FoundRecord[], query: Query): Promise<number> {
    if (records.length === 0) return 0;
    const now = new Date().toISOString();
    const shared = {
      source_id: this.pass.source_id,
      details: null,
      query: queryJson(query),
      first_seen: now,
      last_seen: now,
      seen_in: this.pass.id,
      removed_at: null,
      revision: await this.store.revision(tx),
    };
    const rows = new Map<string, NewRow>();
    for (const { id, url, fields } of records) {
      if (!rows.has(id)) rows.set(id, { id, url, fields: JSON.stringify(fields), ...shared });
    }
    let fresh = 0;
    for (const chunk of chunks([...rows.values()])) {
      fresh += await (this.comparing ? this.#compareAndSave(tx, chunk) : upsert(tx, chunk));
    }
    return fresh;
  }

  async #compareAndSave(tx: Database, rows: readonly NewRow[]): Promise<number> {
    const stored = await this.#stored(tx, rows);
    const changed = new Map<NewRow, Pick<NewChange, 'change' | 'before'>>();
    const due = rows.filter(({ id }) => (stored.get(id)?.seen_in ?? 0) < this.pass.id);
    for (const row of due) {
      const old = stored.get(row.id);
      row.details = old?.details ?? null;
      if (!old || old.removed_at) changed.set(row, { change: 'added', before: null });
      else if (this.#same(old.fields, row.fields)) row.revision = old.revision;
      else changed.set(row, { change: 'changed', before: fieldsJson(old) });
    }
    if (due.length > 0) await upsert(tx, due);
    const keys = await this.#stored(tx, [...changed.keys()]);
    const changes = [...changed].flatMap(([row, change]) => {
      this.changedIds.add(row.id);
      const key = keys.get(row.id)?.key;
      return key === undefined ? [] : [{ ...change, record_key: key, at: row.last_seen, fields: fieldsJson(row) }];
    });
    await saveChanges(tx, this.pass.id, changes);
    return due.length;
  }

  async #stored(tx: Database, rows: readonly NewRow[]): Promise<Map<string, RecordRow>> {
    if (rows.length === 0) return new Map();
    const ids = rows.map(({ id }) => id);
    const found = tx.selectFrom('records').selectAll().where('source_id', '=', this.pass.source_id);
    return new Map((await found.where('id', 'in', ids).execute()).map((row) => [row.id, row]));
  }

  #same(before: string, after: string): boolean {
    return before === after || this.same(fromJson(before), fromJson(after));
  }

  /** The first reading of a record's own page is no change. */
  async saveDetails(tx: Database, old: RecordRow, found: Fields): Promise<void> {
    const details = JSON.stringify(found);
    const differs = old.details === null || !this.#same(old.details, details);
    const revision = differs ? await this.store.revision(tx) : old.revision;
    const values = { details, revision };
    await tx.updateTable('records').set(values).where('key', '=', old.key).execute();
    if (!differs || !this.comparing) return;
    const fields = fieldsJson({ ...old, details });
    if (old.details === null) {
      const change = tx.updateTable('changes').where('harvest_id', '=', this.pass.id);
      await change.where('record_key', '=', old.key).set({ fields }).execute();
    } else {
      const change = { record_key: old.key, at: new Date().toISOString(), fields, before: fieldsJson(old) };
      await saveChanges(tx, this.pass.id, [{ ...change, change: 'changed' }]);
    }
  }

  /** This pass has nothing more to fetch for the record. */
  async saveVisit(tx: Database, { key }: RecordRow): Promise<void> {
    await tx.updateTable('records').set({ visited_in: this.pass.id }).where('key', '=', key).execute();
  }

  /** After a redesign the earlier records no longer compare, so this pass tells of no changes. */
  async loseBaseline(tx: Database): Promise<void> {
    await updateHarvest(tx, this.pass.id, { baseline: 'lost' });
    await dropChanges(tx, this.pass.id);
    this.pass = { ...this.pass, baseline: 'lost' };
  }

  get comparing(): boolean {
    return this.pass.baseline === 'previous';
  }

  async remove(tx: Database, rows: readonly RecordRow[]): Promise<void> {
    const at = new Date().toISOString();
    const values = { removed_at: at, revision: await this.store.revision(tx) };
    const keys = rows.map(({ key }) => key);
    // Another answer may have brought a record back since it was read as missing.
    const missing = tx.updateTable('records').where('key', 'in', keys).where('seen_in', '<', this.pass.id);
    const removed = await missing.set(values).returning(['key', 'fields', 'details']).execute();
    if (!this.comparing) return;
    const removal = { change: 'removed', at, before: null } as const;
    const changes = removed.map((row) => ({ ...removal, record_key: row.key, fields: fieldsJson(row) }));
    await saveChanges(tx, this.pass.id, changes);
  }
}

const UPDATED = ['url', 'fields', 'details', 'query', 'last_seen', 'seen_in', 'removed_at', 'revision'] as const;

async function upsert(tx: Database, rows: readonly NewRow[]): Promise<number> {
  const { numInsertedOrUpdatedRows } = await tx
    .insertInto('records')
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .columns(['source_id', 'id'])
        .doUpdateSet((row) => Object.fromEntries(UPDATED.map((column) => [column, row.ref(`excluded.${column}`)])))
        .whereRef('records.seen_in', '<', 'excluded.seen_in'),
    )
    .executeTakeFirstOrThrow();
  return Number(numInsertedOrUpdatedRows);
}
