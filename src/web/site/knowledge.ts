import { z } from 'zod';
import { layoutSchema } from '../../extract/layout.js';

/** What was learned about reading a site's answers. */
export const siteKnowledgeSchema = z.object({
  layout: layoutSchema,
  /** A query that returned records, to check the layout with. */
  sample: z.record(z.string(), z.string()).optional(),
});

export type SiteKnowledge = z.infer<typeof siteKnowledgeSchema>;
