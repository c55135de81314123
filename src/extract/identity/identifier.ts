import { hash } from 'node:crypto';
import { best } from '../../collections.js';
import { parametersOf } from '../../page/canonical.js';
import type { Fields, FoundRecord } from '../answer.js';
import { sameValue } from '../compare.js';
import { type Layout, listOf } from '../layout.js';
import { TUNING } from '../tuning.js';
import { own, printOf } from '../values.js';
import type { Row } from '../view.js';
import { addressKey, addressWithout, linkOf } from './address.js';

/** A record as it was last met. */
interface Seen {
  readonly id: string;
  fields: Fields;
  url: string | null;
  /** The serial number of the view that showed it. */
  view: number;
}

/** The equal rows that a page ends with. More of them may open the next page. */
export interface LastRows {
  readonly id: string;
  readonly count: number;
}

/** Both keep memory flat: the records that later ones are compared with, and the shared keys in a layout. */
const MOST = { remembered: 20_000, shared: 2000 };

const idFrom = (text: string): string => hash('sha1', text).slice(0, 16);
const contentOf = (fields: Fields, names: readonly string[]): string =>
  names.map((name) => printOf(fields, name)).join('\n');

/** Gives rows their ids, and learns from records that come again which of their parts are volatile. */
export class Identifier {
  /** Key → the records that have it: nearly always one. */
  private readonly seen = new Map<string, Seen[]>();
  /** Field or link parameter → how often it was compared, and how often it differed. */
  private readonly drift = new Map<string, { compared: number; moved: number }>();
  private views = 0;
  private hasTwins = false;

  constructor(private readonly layout: Layout) {}

  /** `before`: how the answer's previous page ended. */
  identify(rows: readonly Row[], base: string, before?: LastRows): { records: FoundRecord[]; last?: LastRows } {
    const { link, identity, key, list } = this.layout;
    const home = URL.parse(base)?.host ?? '';
    this.views++;
    const records = rows.map((row) => this.record(row, link && linkOf(row, link, base), home));
    const isKeyed = identity.link || identity.fields.length === 1;
    if (!identity.listings || key || (isKeyed && list.kind === 'json')) return { records };
    const ids = records.map(({ id }) => id);
    if (ids.length > 1 && ids[0] !== before?.id && new Set(ids).size === ids.length)
      return { records, last: { id: ids.at(-1) ?? '', count: 1 } };
    const listings = Math.max(identity.listings, isListedTwice(ids) ? 2 : 1);
    // A list that has shifted repeats a row across pages too, so that is a twin only on a site that is known for them.
    const isCarried = before && this.hasTwins && records[0]?.id === before.id;
    const counts = new Map(isCarried ? [[before.id, before.count * listings]] : []);
    const numbered = records.flatMap((record, i) => {
      const { id } = record;
      const count = counts.get(id) ?? 0;
      // With a key of its own, a record that comes again further down has only been featured.
      if (count > 0 && isKeyed && i > 0 && records[i - 1]?.id !== id) return [];
      counts.set(id, count + 1);
      if (count % listings > 0) return [];
      this.hasTwins ||= count > 0;
      return count === 0 ? record : { ...record, id: idFrom(`${id} ${count / listings + 1}`) };
    });
    const id = records.at(-1)?.id ?? '';
    // Some sites answer every page beyond the last with the last one again.
    const last = counts.size > 1 ? { id, count: Math.ceil((counts.get(id) ?? 0) / listings) } : undefined;
    return { records: numbered, last };
  }

  /** The record whose own page is at `url`. What a list showed of it is kept, since a page words it differently. */
  identifyAlone(fields: Fields, url: URL | undefined, base: string): FoundRecord {
    const key = this.keyOf({ fields }, url, URL.parse(base)?.host ?? '');
    const [known] = this.seen.get(key) ?? [];
    if (known) return { id: known.id, url: known.url, fields: known.fields };
    return { id: idFrom(key), url: this.shown(url), fields };
  }

  private record(row: Row, link: URL | undefined, home: string): FoundRecord {
    const { fields, custom } = row;
    const key = this.keyOf(row, link, home);
    const url = this.shown(link);
    const holders = this.seen.get(key) ?? [];
    let seen = this.sameAmong(holders, fields, link !== undefined);
    if (seen) this.compare(seen, fields, url);
    else {
      seen = { id: this.newId(key, fields, holders), fields, url, view: this.views };
      if (this.seen.size >= MOST.remembered) this.seen.clear();
      this.seen.set(key, [...holders, seen]);
    }
    seen.fields = fields;
    seen.url = url;
    seen.view = this.views;
    return { id: seen.id, url, fields: custom ? { ...fields, ...custom } : fields };
  }

  /**
   * Of the records that share a key, the first that was ever met has the key's own id. The layout notes which one that
   * is, and the field that tells the others from it, so that their order no longer matters.
   */
  private newId(key: string, fields: Fields, holders: readonly Seen[]): string {
    const { identity } = this.layout;
    let [path, id] = [key, idFrom(key)];
    const byContent = (): string => idFrom(`${key}\n${contentOf(fields, this.lasting(fields))}`);
    for (let node = id; ; node = idFrom(path)) {
      const rival = holders.find((holder) => holder.id === id);
      const shared = own(identity.shared, node) ?? (rival && this.noteShared(node, rival.fields, fields));
      if (!shared) return rival ? byContent() : id;
      const [name, first] = shared;
      path += `\n${printOf(fields, name)}`;
      if (idFrom(printOf(fields, name)) !== first) id = listOf(this.layout)?.version ? idFrom(path) : byContent();
    }
  }

  private noteShared(node: string, first: Fields, other: Fields): [string, string] | undefined {
    const { identity } = this.layout;
    const differs = (name: string): boolean => printOf(first, name) !== printOf(other, name);
    const name = [...identity.telling, ...this.lasting(other)].find(differs);
    const shared = (identity.shared ??= {});
    if (name === undefined || Object.keys(shared).length >= MOST.shared) return undefined;
    return (shared[node] = [name, idFrom(printOf(first, name))]);
  }

  private keyOf({ fields, custom }: Omit<Row, 'links'>, url: URL | undefined, home: string): string {
    const { key, identity, link, volatile } = this.layout;
    const all = key ? { ...fields, ...custom } : fields;
    if (key?.some((name) => printOf(all, name))) return contentOf(all, key);
    if (url && link && identity.link) return addressKey(url, link, volatile.parameters, home);
    const hasKey = identity.fields.some((name) => printOf(fields, name));
    return contentOf(fields, hasKey ? identity.fields : this.lasting(fields));
  }

  private lasting(fields: Fields): string[] {
    const { volatile, ignore, added } = this.layout;
    const passing = [volatile.fields, volatile.ages, ignore, added];
    return Object.keys(fields).filter((name) => !passing.some((names) => names?.includes(name)));
  }

  private shown(url: URL | undefined): string | null {
    return url ? addressWithout(url, (name) => this.layout.volatile.parameters.includes(name)) : null;
  }

  /** A key that was unique in the sample may not be so everywhere, and two records merged would be one lost. */
  private sameAmong(holders: readonly Seen[], fields: Fields, linked: boolean): Seen | undefined {
    const { key, identity, volatile } = this.layout;
    if (key || holders.length === 0) return holders[0];
    const differing = (other: Seen, names: readonly string[]): number =>
      names.filter((name) => printOf(fields, name) !== printOf(other.fields, name)).length;
    const lasting = this.lasting(fields);
    const closest = best(holders, (holder) => -differing(holder, lasting));
    if (!closest || differing(closest, lasting) === 0) return closest;
    if (closest.view === this.views) return undefined;
    const telling = identity.telling.filter((name) => !volatile.fields.includes(name));
    const allowed = linked && identity.link ? Math.max(1, telling.length - 1) : 1;
    return differing(closest, telling) > allowed ? undefined : closest;
  }

  private compare(known: Seen, fields: Fields, url: string | null): void {
    const { volatile } = this.layout;
    if (known.view === this.views) return;
    for (const name in fields)
      this.noteDrift(volatile.fields, name, !sameValue(known.fields, fields, name, this.layout));
    if (url === known.url || url === null || known.url === null) return;
    const [now, then] = [new Map(parametersOf(new URL(url))), new Map(parametersOf(new URL(known.url)))];
    for (const name of new Set([...now.keys(), ...then.keys()]))
      this.noteDrift(volatile.parameters, name, now.get(name) !== then.get(name), '?');
  }

  private noteDrift(volatile: string[], name: string, moved: boolean, mark = ''): void {
    const count = this.drift.get(mark + name) ?? { compared: 0, moved: 0 };
    this.drift.set(mark + name, count);
    count.compared++;
    count.moved += Number(moved);
    const isVolatile =
      moved && count.compared >= TUNING.drift.comparisons && count.moved > count.compared * TUNING.drift.share;
    if (isVolatile && !volatile.includes(name)) volatile.push(name);
  }
}

/** Whether the second half of a page repeats the first. */
function isListedTwice(ids: readonly string[]): boolean {
  const half = ids.length / 2;
  return ids.every((id, i) => id === ids[(i + half) % ids.length]) && new Set(ids).size > 1;
}
