import { z } from 'zod';
import { MATCHES } from './terms.js';

const count = z.number().int().nonnegative();

/** What one harvest of a keyword box leaves for the next. */
export const keywordKnowledgeSchema = z.object({
  /** Few queries that between them returned every record found, by what they bind besides the box. */
  paid: z
    .array(z.object({ within: z.record(z.string(), z.string()).default({}), words: z.array(z.string().min(1)) }))
    .default([]),
  /** Words that records hold and the site does not search for. */
  stopWords: z.array(z.string()).default([]),
  minLength: count.optional(),
  match: z.enum(MATCHES).default('words'),
  /** Whether two words find the records that hold both. While it is absent, the box's syntax is tested. */
  and: z.boolean().optional(),
  /** What to put between words to find the records that hold any. */
  or: z.string().min(1).optional(),
  /** Fields that records show and the box does not search. */
  unsearchedFields: z.array(z.string()).default([]),
  cap: count.positive().optional(),
  /** The estimated share of records that the paid words did not return. */
  missed: z.number().min(0).max(1).optional(),
});

export type KeywordKnowledge = z.infer<typeof keywordKnowledgeSchema>;
