import { z } from 'zod';

/** What one harvest learned about a form, for the next one and for a person to edit. */
export const knowledgeSchema = z.object({ cap: z.number().int().positive().optional() });

export type Knowledge = z.infer<typeof knowledgeSchema>;
