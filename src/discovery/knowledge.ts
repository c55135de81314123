import { z } from 'zod';
import { keywordKnowledgeSchema } from '../keywords/knowledge.js';

const query = z.record(z.string(), z.string());
const size = z.number().int().positive();

/** The evidence of a role that a person wrote. */
export const GIVEN = 'given in the template';

const inputSchema = z.object({
  role: z.enum(['selects', 'keywords', 'prefix', 'from', 'to', 'sorts', 'page-size', 'nothing']),
  evidence: z.string().default(GIVEN),
  /** The field of a record that shows this input's value. */
  field: z.string().optional(),
  /** The value that it takes where no split sets it, if that is not its initial one. */
  value: z.string().optional(),
  /** How a range's bound is written: `dd.mm.yyyy`, `0,00`. */
  format: z.string().optional(),
  /** A record on the bound itself is left out. */
  exclusive: z.boolean().optional(),
  /** On the lower bound: the most days, or steps of the format's last digit, that a range may hold. */
  maxWidth: size.optional(),
  /** The shortest prefix that the box takes. */
  minLength: size.optional(),
});

const splitSchema = z.object({
  /** What the cut answer binds, besides what every query does. */
  within: query,
  /** The input that divides it. */
  by: z.string(),
  /** For a range, where each piece after the first begins: numbers, or days as `yyyy-mm-dd`. */
  at: z.array(z.union([z.number(), z.iso.date()])).optional(),
});

/** What one harvest learned about a form, for the next one and for a person to edit. Anything may be left out. */
export const knowledgeSchema = z.object({
  /** The most records that one query returns. */
  cap: size.optional(),
  /** The least and the most that the cap can be, where no answer has been read up to it. */
  capBetween: z.tuple([size, size]).optional(),
  inputs: z.record(z.string(), inputSchema).optional(),
  /** Values with which the form returned records. */
  opening: query.optional(),
  /** The form answers once all the inputs of one of these groups are set. */
  requires: z.array(z.array(z.string())).optional(),
  /** Further settings under which the form shows records that it otherwise hides. */
  variants: z.array(query).optional(),
  splits: z.array(splitSchema).optional(),
  /** When slices were last counted → each slice, as a query string → how many records it held. */
  counts: z.record(z.iso.datetime(), z.record(z.string(), z.number().int().nonnegative())).optional(),
  keywords: keywordKnowledgeSchema.optional(),
});

export type Knowledge = z.infer<typeof knowledgeSchema>;
export type InputKnowledge = z.infer<typeof inputSchema>;
export type SplitKnowledge = z.infer<typeof splitSchema>;
