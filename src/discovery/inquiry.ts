import { type Input, type Option, type Query, queryKey, type SearchForm } from '../forms/model.js';
import type { Answer, FoundRecord, NoAnswer } from '../extract/answer.js';
import { Cap } from './cap.js';
import { KeySet, keyOf } from './keys.js';
import type { InputKnowledge, Knowledge } from './knowledge.js';
import type { PlanSettings } from './plan.js';
import { Reading } from './reading.js';
import { type Task, Turns } from './tasks.js';
import { PROBED_SHARE } from './verdict.js';

/** A record, with the query that first returned it. */
export interface Sighting {
  readonly record: FoundRecord;
  readonly query: Query;
}

interface Offer {
  readonly turns: Turns;
  answer?: readonly Option[] | NoAnswer;
}

const POOL_SIZE = 2000;
/** After so many blocked queries in a row, asking on would only be pressing. */
const MOST_BLOCKS = 3;

/** Asks a form, never the same thing twice, and holds what the answers have shown. */
export class Inquiry {
  readonly cap: Cap;
  /** By input name. An input that is not here is untested. */
  readonly roles: Map<string, InputKnowledge>;
  readonly seen = new KeySet();
  /** The first records seen: the sample that fields and shares are learned from. */
  readonly pool: Sighting[] = [];
  readonly readings = new Map<string, Reading>();
  /** How many records each reading was the first to return. */
  readonly yields = new Map<Reading, number>();
  /** The size of the whole collection, where the site shows it and no pinned input narrows it. */
  grandTotal: number | undefined;
  /** The share of records that may lie outside everything that is asked. Above 0, nothing is proven. */
  margin = 0;
  private readonly offers = new Map<string, Offer>();
  private blocks: NoAnswer[] = [];

  constructor(
    readonly form: SearchForm,
    readonly settings: PlanSettings,
    readonly known: Knowledge,
  ) {
    this.cap = new Cap(known.cap);
    this.roles = new Map(Object.entries(known.inputs ?? {}));
  }

  /** Whether the site keeps blocking. Every further query then ends as blocked without being sent. */
  get halted(): boolean {
    return this.blocks.length >= MOST_BLOCKS;
  }

  /** Notes that something could not be checked, so that records may lie outside what is asked. */
  allowFor(share = PROBED_SHARE): void {
    this.margin = Math.max(this.margin, share);
  }

  /** Reads on until `enough` says so or the answer ends. */
  *read(query: Query, enough: (reading: Reading) => boolean = () => false): Task<Reading> {
    const reading = this.readingOf(query) ?? new Reading(query);
    this.readings.set(queryKey(query), reading);
    yield* reading.turns.take(this.turnPages(reading, enough));
    return reading;
  }

  /** Reads the first page. */
  peek(query: Query): Task<Reading> {
    return this.read(query, () => true);
  }

  readingOf(query: Query): Reading | undefined {
    return this.readings.get(queryKey(query));
  }

  /** What a list offers where `query` holds. */
  *options(input: Input, query: Query): Task<readonly Option[] | NoAnswer> {
    if (input.dependsOn === undefined) return input.options;
    const above = this.ancestryOf(input, query);
    const key = queryKey(above) + input.name;
    const offer = this.offers.get(key) ?? { turns: new Turns() };
    this.offers.set(key, offer);
    yield* offer.turns.take(this.askOptions(input.name, above, offer));
    return offer.answer ?? [];
  }

  private *askOptions(input: string, query: Query, offer: Offer): Task {
    if (offer.answer) return;
    yield {
      ask: { kind: 'options', query, input },
      take: (answer) => {
        if (answer.kind !== 'page') offer.answer = answer.kind === 'options' ? answer.options : answer;
        return false;
      },
      dropped: () => this.halted,
    };
    offer.answer ??= this.blocks[0];
  }

  /** The pinned values, and those of the lists that `input` depends on. */
  private ancestryOf(input: Input, query: Query): Query {
    const names = new Set<string>();
    for (let name = input.dependsOn; name !== undefined && !names.has(name); ) {
      names.add(name);
      name = this.form.inputs.find((each) => each.name === name)?.dependsOn;
    }
    return { ...this.settings.pinned, ...Object.fromEntries(Object.entries(query).filter(([n]) => names.has(n))) };
  }

  private *turnPages(reading: Reading, enough: (reading: Reading) => boolean): Task {
    const wantsMore = (): boolean => !reading.ended && (reading.pages === 0 || !enough(reading));
    if (!wantsMore()) return;
    yield {
      ask: { kind: 'search', query: reading.query, fromPage: reading.pages + 1 },
      take: (answer) => {
        if (answer.kind !== 'options') this.note(reading, answer);
        return wantsMore();
      },
      dropped: () => this.halted,
    };
    if (this.blocks[0] && wantsMore()) reading.fail(this.blocks[0]);
  }

  private note(reading: Reading, answer: Answer): void {
    if (!this.halted) this.blocks = answer.kind === 'blocked' ? [...this.blocks, answer] : [];
    if (answer.kind !== 'page') {
      reading.fail(answer);
      return;
    }
    const keys = answer.records.map(({ id }) => keyOf(id));
    const before = this.seen.size;
    for (const [i, record] of answer.records.entries()) {
      if (this.seen.add(keys[i] ?? 0) && this.pool.length < POOL_SIZE) this.pool.push({ record, query: reading.query });
    }
    this.yields.set(reading, (this.yields.get(reading) ?? 0) + this.seen.size - before);
    if (Object.keys(this.settings.pinned).length === 0) this.grandTotal = answer.grandTotal ?? this.grandTotal;
    reading.note(answer, keys);
    this.cap.note(reading, answer);
  }
}
