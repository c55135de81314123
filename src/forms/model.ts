export interface Option {
  readonly value: string;
  readonly label: string;
}

/** One thing that a person can set on a form, whatever widget shows it. */
export interface Input {
  /** Unique in its form, and the same on every visit. */
  readonly name: string;
  readonly label: string;
  /**
   * `list` covers selects, radio groups, checkbox groups, comboboxes and filter links, and takes one value a query.
   * A lone `checkbox` has two options: '' for unticked, and its value.
   * A `place` is the point that a locator searches around, as `latitude,longitude` in degrees.
   */
  readonly kind: 'text' | 'number' | 'date' | 'list' | 'checkbox' | 'place';
  /** What the input holds when it is left alone. Where a list does not offer this value, it may mean any or one. */
  readonly initial: string;
  /** Everything on offer, "any" and "please choose" included. A dependent list's are those of the untouched form. */
  readonly options: readonly Option[];
  /** As the markup says. Servers often require more. */
  readonly required: boolean;
  /** The list whose value decides this one's options. */
  readonly dependsOn?: string;
  readonly placeholder?: string;
  readonly pattern?: string;
  readonly min?: string;
  readonly max?: string;
  readonly step?: string;
  readonly minLength?: number;
  readonly maxLength?: number;
  /** For a `place`: the fields in which records give their latitude and longitude. */
  readonly coordinates?: readonly [latitude: string, longitude: string];
}

export interface SearchForm {
  readonly inputs: readonly Input[];
  /** The page's language tag, or ''. */
  readonly language: string;
  /** The form page's own text, the part near the form first: where first keywords come from. */
  readonly text: string;
}

/** Input name → value. An input that is not named keeps its initial value. */
export type Query = Readonly<Record<string, string>>;

/** Equal for queries that bind the same inputs to the same values. */
export const queryKey = (query: Query): string =>
  JSON.stringify(Object.entries(query).sort(([a], [b]) => (a < b ? -1 : 1)));

/** An HTTP request as a browser would send it for a link, a form or a script. */
export interface Submission {
  readonly method: string;
  readonly url: string;
  /** Names in lower case. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: Buffer;
}

/** In an opening query, a dependent list's value: its first option that is neither empty nor its initial value. */
export const FIRST_OFFERED = '\0first';
