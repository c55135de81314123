import { z } from 'zod';

/** One thing that a person can set on a form, whatever widget shows it. */
export const inputSchema = z.object({
  /** Unique in its form, and the same on every visit. */
  name: z.string(),
  label: z.string(),
  /**
   * `list` covers selects, radio groups, checkbox groups, comboboxes and filter links, and takes one value a query.
   * A lone `checkbox` has two options: '' for unticked, and its value.
   * A `place` is the point that a locator searches around, as `latitude,longitude` in degrees.
   */
  kind: z.enum(['text', 'number', 'date', 'list', 'checkbox', 'place']),
  /** What the input holds when it is left alone. Where a list does not offer this value, it may mean any or one. */
  initial: z.string(),
  /** Everything on offer, "any" and "please choose" included. A dependent list's are those of the untouched form. */
  options: z.array(z.object({ value: z.string(), label: z.string() })).readonly(),
  /** As the markup says. Servers often require more. */
  required: z.boolean(),
  /** The list whose value decides this one's options. */
  dependsOn: z.string().optional(),
  placeholder: z.string().optional(),
  pattern: z.string().optional(),
  min: z.string().optional(),
  max: z.string().optional(),
  step: z.string().optional(),
  minLength: z.number().optional(),
  maxLength: z.number().optional(),
  /** For a `place`: the fields in which records give their latitude and longitude. */
  coordinates: z.tuple([z.string(), z.string()]).readonly().optional(),
});

export type Input = Readonly<z.infer<typeof inputSchema>>;
export type Option = Readonly<Input['options'][number]>;

/** The option that leaves a list unset. */
export const NOTHING: Option = { value: '', label: '' };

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
