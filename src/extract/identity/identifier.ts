import { hash } from 'node:crypto';
import { parametersOf } from '../../page/canonical.js';
import type { Fields, FoundRecord } from '../answer.js';
import type { Layout } from '../layout.js';
import { best } from '../../collections.js';
import { printOf } from '../values.js';
import type { Row } from '../view.js';
import { addressKey, addressWithout, linkOf } from './address.js';
import { Drift } from './drift.js';

interface Sighting {
  readonly id: string;
  fields: Fields;
  url: string | null;
  /** The serial number of the view that last showed it. */
  view: number;
}

/** Records kept to compare later sightings with. */
const REMEMBERED = 50_000;

const idFrom = (text: string): string => hash('sha1', text).slice(0, 16);

/** Gives rows their ids, and learns from records that come again which of their parts are volatile. */
export class Identifier {
  /** Key → the records that have it: nearly always one. */
  private readonly seen = new Map<string, Sighting[]>();
  private readonly fieldDrift: Drift;
  private readonly parameterDrift: Drift;
  private views = 0;

  constructor(private readonly layout: Layout) {
    this.fieldDrift = new Drift(layout.volatile.fields);
    this.parameterDrift = new Drift(layout.volatile.parameters);
  }

  identify(rows: readonly Row[], base: string): FoundRecord[] {
    const { link } = this.layout;
    const home = URL.parse(base)?.host ?? '';
    this.views++;
    return rows.map((row) => this.record(row.fields, link && linkOf(row, link, base), home));
  }

  /** The record whose own page is at `url`. What a list showed of it is kept, since a page words it differently. */
  identifyAlone(fields: Fields, url: URL | undefined, base: string): FoundRecord {
    const key = this.keyOf(fields, url, URL.parse(base)?.host ?? '');
    const [known] = this.seen.get(key) ?? [];
    return known
      ? { id: known.id, url: known.url, fields: known.fields }
      : { id: idFrom(key), url: this.shown(url), fields };
  }

  private record(fields: Fields, link: URL | undefined, home: string): FoundRecord {
    const key = this.keyOf(fields, link, home);
    const url = this.shown(link);
    const holders = this.seen.get(key);
    const known = holders && this.sameAmong(holders, fields, link !== undefined);
    if (known) {
      this.compare(known, fields, url);
      Object.assign(known, { fields, url, view: this.views });
      return { id: known.id, url, fields };
    }
    const id = idFrom(holders ? `${key}\n${this.content(fields, this.lasting(fields))}` : key);
    if (this.seen.size >= REMEMBERED) this.seen.clear();
    this.seen.set(key, [...(holders ?? []), { id, fields, url, view: this.views }]);
    return { id, url, fields };
  }

  private keyOf(fields: Fields, url: URL | undefined, home: string): string {
    const { key, identity, link, volatile } = this.layout;
    if (key?.some((name) => printOf(fields, name))) return this.content(fields, key);
    if (url && link && identity.link) return addressKey(url, link, volatile.parameters, home);
    const hasKey = identity.fields.some((name) => printOf(fields, name));
    return this.content(fields, hasKey ? identity.fields : this.lasting(fields));
  }

  private readonly content = (fields: Fields, names: readonly string[]): string =>
    names.map((name) => printOf(fields, name)).join('\n');

  private lasting(fields: Fields): string[] {
    const { volatile, ignore } = this.layout;
    return Object.keys(fields).filter((name) => !volatile.fields.includes(name) && !ignore?.includes(name));
  }

  private shown(url: URL | undefined): string | null {
    return url ? addressWithout(url, (name) => this.layout.volatile.parameters.includes(name)) : null;
  }

  /** A key that was unique in the sample may not be so everywhere, and two records merged would be one lost. */
  private sameAmong(holders: readonly Sighting[], fields: Fields, linked: boolean): Sighting | undefined {
    const { key, identity, volatile } = this.layout;
    if (key) return holders[0];
    const differing = (other: Sighting, names: readonly string[]): number =>
      names.filter((name) => printOf(fields, name) !== printOf(other.fields, name)).length;
    const lasting = this.lasting(fields);
    const closest = best(holders, (holder) => -differing(holder, lasting));
    if (!closest || differing(closest, lasting) === 0) return closest;
    if (closest.view === this.views) return undefined;
    const telling = identity.telling.filter((name) => !volatile.fields.includes(name));
    const allowed = linked && identity.link ? Math.max(1, telling.length - 1) : 1;
    return differing(closest, telling) > allowed ? undefined : closest;
  }

  private compare(known: Sighting, fields: Fields, url: string | null): void {
    if (known.view === this.views) return;
    for (const name in fields) this.fieldDrift.note(name, printOf(fields, name) !== printOf(known.fields, name));
    if (url === known.url || url === null || known.url === null) return;
    const [now, then] = [new Map(parametersOf(new URL(url))), new Map(parametersOf(new URL(known.url)))];
    for (const name of new Set([...now.keys(), ...then.keys()]))
      this.parameterDrift.note(name, now.get(name) !== then.get(name));
  }
}
