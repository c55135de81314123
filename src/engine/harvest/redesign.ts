import type { Fields } from '../../extract/answer.js';
import { countChanges, firstChanges } from '../../store/changes.js';
import { fromJson } from '../../store/json.js';
import { countRecords, firstRecords, type PassRow, readRecords } from '../../store/records.js';
import type { Database } from '../../store/store.js';
import { textsIn } from './own-pages.js';

const SAMPLE = 200;

const fieldsIn = (rows: readonly { fields: string }[]): Fields[] => rows.map(({ fields }) => fromJson(fields));

/**
 * Whether most records seem to have gone or changed only because the site now shows them differently: in other
 * fields, or under other ids.
 */
export async function isRedesign(db: Database, pass: PassRow): Promise<boolean> {
  const { added, changed } = await countChanges(db, pass.id);
  const kept = (await countRecords(db, pass, 'seen')) - added;
  if (changed * 2 > kept) {
    const sample = await firstChanges(db, pass.id, 'changed', SAMPLE);
    const before = sample.map((change) => fromJson<Fields>(change.before ?? '{}'));
    if (lostFields(before, fieldsIn(sample))) return true;
  }
  if (added <= kept || (await countRecords(db, pass, 'missing')) <= kept) return false;
  const missing = fieldsIn(await firstRecords(db, pass, 'missing', SAMPLE));
  return lostFields(missing, fieldsIn(await firstRecords(db, pass, 'seen', SAMPLE))) || reappear(db, pass, missing);
}

/** Whether a field that all records had is now in none. */
function lostFields(before: readonly Fields[], after: readonly Fields[]): boolean {
  const inAll = (name: string): boolean => before.every((fields) => Object.hasOwn(fields, name));
  return Object.keys(before[0] ?? {}).some(
    (name) => inAll(name) && !after.some((fields) => Object.hasOwn(fields, name)),
  );
}

/** Whether most of `missing` are among the records met, as told by the values that each shares with no other. */
async function reappear(db: Database, pass: PassRow, missing: readonly Fields[]): Promise<boolean> {
  const holders = new Map<string, Fields[]>();
  for (const fields of missing) {
    const texts = textsIn(fields).filter((text) => !URL.canParse(text) || text.includes(' '));
    for (const text of new Set(texts)) holders.set(text, [...(holders.get(text) ?? []), fields]);
  }
  const ownValues = (fields: Fields): string[] => textsIn(fields).filter((text) => holders.get(text)?.length === 1);
  const found = new Set<Fields>();
  for await (const rows of readRecords(db, pass, 'seen')) {
    for (const fields of fieldsIn(rows)) {
      const shared = ownValues(fields);
      for (const holder of new Set(shared.flatMap((text) => holders.get(text) ?? []))) {
        const own = ownValues(holder);
        if (own.filter((text) => shared.includes(text)).length * 2 > own.length) found.add(holder);
      }
    }
  }
  return found.size * 2 > missing.length;
}
