import type { NoAnswer } from '../extract/answer.js';
import type { Input, Option, Query, SearchForm } from '../forms/model.js';
import { Client } from './client.js';
import type { InputKnowledge, Knowledge } from './knowledge.js';
import { Limits } from './limits.js';
import type { Gap, PlanSettings } from './plan.js';
import type { Results } from './results.js';
import { unchecked } from './slice.js';
import type { Task } from './tasks.js';
import { TUNING } from './tuning.js';

/** What all parts of the planner share during one harvest. */
export class Context {
  readonly limits: Limits;
  readonly client: Client;
  /** By input name. An input that is not here is untested. */
  readonly roles: Map<string, InputKnowledge>;
  /** Inputs whose queries kept failing, with the last failure. They are not remembered. */
  readonly setAside = new Map<string, NoAnswer>();
  /** What could not be checked. Each rules out `complete`, and leaves room for this share of further records. */
  readonly doubts: { readonly gap: Gap; readonly share: number }[] = [];
  /** Empty answers that the plan relies on, as when they show an input to be required. The audit confirms them. */
  readonly assumedEmpty = new Set<Results>();
  /** The checks that were passed, as phrases for a person. */
  readonly evidence = new Set<string>();

  constructor(
    readonly form: SearchForm,
    readonly settings: PlanSettings,
    readonly known: Knowledge,
  ) {
    this.limits = new Limits(known.cap ?? known.keywords?.cap, known.capBetween);
    this.client = new Client(this.limits);
    this.roles = new Map(Object.entries(known.inputs ?? {}));
  }

  roleOf(name: string): InputKnowledge['role'] | undefined {
    return this.roles.get(name)?.role;
  }

  /** Adds to what is known of an input. */
  learn(name: string, knowledge: Partial<InputKnowledge>): void {
    this.roles.set(name, { role: 'selects', evidence: '', ...this.roles.get(name), ...knowledge });
  }

  doubt(query: Query, reason: string, share = Infinity): void {
    if (!this.doubts.some(({ gap }) => gap.reason === reason))
      this.doubts.push({ gap: unchecked(reason, query), share });
  }

  isPinned(name: string): boolean {
    return Object.hasOwn(this.settings.pinned, name);
  }

  /** The checkboxes that are free to be set. */
  get ticks(): Input[] {
    return this.form.inputs.filter(({ kind, name }) => kind === 'checkbox' && !this.isPinned(name));
  }

  inputNamed(name: string | undefined): Input | undefined {
    return this.form.inputs.find((input) => input.name === name);
  }

  labelOf(name: string): string {
    return `"${this.inputNamed(name)?.label || name}"`;
  }

  /** The lists that `input` depends on, the highest first. */
  parentsOf(input: Input): Input[] {
    const parents: Input[] = [];
    for (let parent = input; (parent = this.inputNamed(parent.dependsOn) ?? input) !== input; parents.unshift(parent))
      if (parents.includes(parent)) break;
    return parents;
  }

  /** What a list offers where `query` holds. */
  *options(input: Input, query: Query, repeat?: 'again'): Task<readonly Option[] | NoAnswer> {
    if (input.dependsOn === undefined) return input.options;
    const above = Object.entries(query).filter(([name]) => this.parentsOf(input).some((each) => each.name === name));
    return yield* this.client.options(input.name, { ...this.settings.pinned, ...Object.fromEntries(above) }, repeat);
  }

  /** The requests that it takes to read `size` records that one query matches. Half of its last page is lost. */
  readingCost(size: number): number {
    return Math.max(1, size / this.limits.pageSize + 0.5) + this.settings.queryOverhead;
  }

  /** The requests that one check may take if it can prove the harvest complete. */
  get allowance(): number {
    const { least, share } = TUNING.allowance;
    return Math.max(least, (share * this.client.seen.size) / this.limits.pageSize);
  }
}
