import { z } from 'zod';

const count = z.number().int().nonnegative();

/** What one harvest of a keyword box leaves for the next. */
export const keywordKnowledgeSchema = z.object({
  /** Few queries that between them returned every record found, by what they bind besides the box. */
  paid: z.array(z.object({ within: z.record(z.string(), z.string()), words: z.array(z.string()) })),
  /** Words that records hold and the site does not search for. */
  stopWords: z.array(z.string()).default([]),
  minLength: count.optional(),
  /** Whether a word also finds its other forms. */
  stemming: z.boolean().default(false),
  /** Fields that records show and the box does not search. */
  unsearchedFields: z.array(z.string()).default([]),
  cap: count.positive().optional(),
  /** The records found, and the estimate of all, where mining ran to its end. */
  size: z.object({ found: count, estimate: count, high: count }).optional(),
});

export type KeywordKnowledge = z.infer<typeof keywordKnowledgeSchema>;
