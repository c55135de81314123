import { PrimitiveValueListNode, sql, ValuesNode } from 'kysely';
import type { Query } from '../forms/model.js';
import type { Fields, FoundRecord } from '../extract/answer.js';
import { chunks } from './batches.js';
import { dropChanges, type NewChange, saveChanges } from './changes.js';
import { updateHarvest } from './harvests.js';
import { fromJson } from './json.js';
import { fieldsJson, type PassRow, queryJson, type RecordRow } from './records.js';
import type { Database, Store } from './store.js';

type ListedRow = Pick<RecordRow, 'id' | 'url' | 'fields'>;

/** What the records of one page have in common. */
interface Origin {
  readonly query: string;
  readonly at: string;
}

/** The rows as a table of three columns. Built from Kysely's nodes, it compiles several times faster than a template. */
const tableOf = (rows: readonly ListedRow[]) => ({
  toOperationNode: () =>
    ValuesNode.create(rows.map(({ id, url, fields }) => PrimitiveValueListNode.create([id, url, fields]))),
});

/** Writes what one harvest learns about records, with the changes that follow from it. */
export class RecordWriter {
  /** The records that this run found added or changed. */
  readonly changedIds = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly pass: PassRow,
    private readonly same: (before: Fields, after: Fields) => boolean,
  ) {}

  /** Whether there is an earlier harvest to tell changes against. */
  get comparing(): boolean {
    return this.pass.baseline !== null;
  }

  /** A record is saved the first time that a harvest meets it. Returns how many were met for the first time. */
  async saveSeen(tx: Database, records: readonly FoundRecord[], query: Query): Promise<number> {
    const origin = { query: queryJson(query), at: new Date().toISOString() };
    const rows = new Map<string, ListedRow>();
    for (const { id, url, fields } of records) {
      if (!rows.has(id)) rows.set(id, { id, url, fields: JSON.stringify(fields) });
    }
    let fresh = 0;
    for (const chunk of chunks([...rows.values()])) {
      fresh += await (this.comparing ? this.#compareAndSave(tx, chunk, origin) : this.#save(tx, chunk, origin, 'new'));
    }
    return fresh;
  }

  async #compareAndSave(tx: Database, rows: readonly ListedRow[], origin: Origin): Promise<number> {
    const identical = await this.#saveIdentical(tx, rows, origin);
    if (identical === rows.length) return identical;
    const stored = await this.#stored(tx, rows);
    const changed = new Map<ListedRow, Pick<NewChange, 'change' | 'before'>>();
    const unchanged: ListedRow[] = [];
    for (const row of rows) {
      const old = stored.get(row.id);
      if (old && old.seen_in >= this.pass.id) continue;
      if (!old || old.removed_at) changed.set(row, { change: 'added', before: null });
      else if (this.#same(old.fields, row.fields)) unchanged.push(row);
      else changed.set(row, { change: 'changed', before: fieldsJson(old) });
    }
    await this.#save(tx, unchanged, origin, 'kept');
    await this.#save(tx, [...changed.keys()], origin, 'new');
    const saved = await this.#stored(tx, [...changed.keys()]);
    const changes = [...changed].flatMap(([{ id }, change]) => {
      this.changedIds.add(id);
      const row = saved.get(id);
      return row ? [{ ...change, record_key: row.key, at: origin.at, fields: fieldsJson(row) }] : [];
    });
    await saveChanges(tx, this.pass.id, changes);
    return identical + unchanged.length + changed.size;
  }

  /** Most records of a repeat are stored just as they are listed, and need not be read back to be compared. */
  async #saveIdentical(tx: Database, rows: readonly ListedRow[], { query, at }: Origin): Promise<number> {
    const { id, source_id } = this.pass;
    const { numAffectedRows } = await sql`
      update records set url = column2, query = ${query}, last_seen = ${at}, seen_in = ${id}
      from (${tableOf(rows)}) as page
      where source_id = ${source_id} and id = column1 and fields = column3
        and seen_in < ${id} and removed_at is null`.execute(tx);
    return Number(numAffectedRows);
  }

  /** The hot path of a harvest: one statement a page, which binds what its rows share only once. */
  async #save(
    tx: Database,
    rows: readonly ListedRow[],
    { query, at }: Origin,
    revision: 'new' | 'kept',
  ): Promise<number> {
    if (rows.length === 0) return 0;
    // SQLite needs the `where` to tell the conflict clause from a join.
    const { numAffectedRows } = await sql`
      insert into records (id, url, fields, source_id, query, first_seen, last_seen, seen_in, revision)
      select column1, column2, column3, ${this.pass.source_id}, ${query}, ${at}, ${at}, ${this.pass.id},
        ${this.store.currentRevision}
      from (${tableOf(rows)}) as page where true
      on conflict (source_id, id) do update set
        url = excluded.url, fields = excluded.fields, query = excluded.query, last_seen = excluded.last_seen,
        seen_in = excluded.seen_in, removed_at = null ${sql.raw(revision === 'new' ? ', revision = excluded.revision' : '')}
      where records.seen_in < excluded.seen_in`.execute(tx);
    return Number(numAffectedRows);
  }

  async #stored(tx: Database, rows: readonly ListedRow[]) {
    const ids = rows.map(({ id }) => id);
    const found = tx
      .selectFrom('records')
      .select(['key', 'id', 'fields', 'details', 'seen_in', 'removed_at'])
      .where('source_id', '=', this.pass.source_id)
      .where('id', 'in', ids);
    return new Map((ids.length > 0 ? await found.execute() : []).map((row) => [row.id, row]));
  }

  #same(before: string, after: string): boolean {
    return before === after || this.same(fromJson(before), fromJson(after));
  }

  /** The first reading of a record's own page is no change. */
  async saveDetails(tx: Database, old: RecordRow, found: Fields): Promise<void> {
    const details = JSON.stringify(found);
    const differs = old.details === null || !this.#same(old.details, details);
    const revision = differs ? this.store.currentRevision : old.revision;
    await tx.updateTable('records').set({ details, revision }).where('key', '=', old.key).execute();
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
    await updateHarvest(tx, this.pass.id, { baseline: null });
    await dropChanges(tx, this.pass.id);
    this.pass.baseline = null;
  }

  /** An outdated record goes without a change being told. */
  async remove(tx: Database, rows: readonly RecordRow[]): Promise<void> {
    const at = new Date().toISOString();
    const keys = rows.map(({ key }) => key);
    // Another answer may have brought a record back since it was read as missing.
    const missing = tx.updateTable('records').where('key', 'in', keys).where('seen_in', '<', this.pass.id);
    const values = { removed_at: at, revision: this.store.currentRevision };
    const removed = await missing.set(values).returning(['key', 'fields', 'details', 'seen_in']).execute();
    const told = removed.filter((row) => row.seen_in >= (this.pass.baseline ?? Infinity));
    const removal = { change: 'removed', at, before: null } as const;
    const changes = told.map((row) => ({ ...removal, record_key: row.key, fields: fieldsJson(row) }));
    await saveChanges(tx, this.pass.id, changes);
  }
}
