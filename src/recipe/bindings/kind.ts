import type { Query } from '../../forms/model.js';
import type { Binding, BoundInput } from '../recipe.js';
import type { Slot } from '../slots.js';

/** A query, spelled out as what to set where. */
export interface Settings {
  /** For each form that leads to the search form. */
  readonly steps: Record<string, string>[];
  readonly controls: Record<string, string>;
  /** Of the results' address. */
  readonly parameters: Record<string, string>;
  /** The filter links to follow from the results. */
  readonly links: Record<string, string>;
  readonly slots: Slot[];
}

/** One way in which an input's value reaches a site. */
export interface BindingKind {
  /** `inputs`, with the controls that it recognises replaced by the inputs that they stand for. */
  find?(inputs: readonly BoundInput[]): BoundInput[];
  /** Puts `query`'s value for `input` into `settings`. */
  write(input: BoundInput & { binding: Binding }, query: Query, settings: Settings): void;
}
