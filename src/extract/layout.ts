import { z } from 'zod';
import { CUTS } from './html/cuts.js';
import { answerRule } from './single/answer.js';

const names = z.array(z.string());

const htmlList = z.object({
  kind: z.literal('html'),
  /** Where the markup sits, if it comes inside a JSON reply. */
  within: names.optional(),
  /** Matches the first element of each record. */
  selector: z.string(),
  /** The most sibling elements that one record takes up. */
  span: z.int().positive(),
  /** The kinds of sibling that belong to a record, which tell where the last one ends. */
  follows: names,
  /** A match is a record if at least `least` of the places in `shape` hold a value. */
  shape: names,
  least: z.int().nonnegative(),
  /** The texts of matches that are no records, such as a row of headings. */
  skip: names,
  /** A place that only the adverts between the records have. */
  advert: z.string().optional(),
  /** Hidden blocks that hold data. */
  folded: names,
  /** Places that repeat within a record, and so give a list. */
  lists: names,
  /** Places that repeat a fixed number of times → the kind of each copy's value, which shows the one that is missing. */
  copies: z.record(z.string(), names),
  /** Words that stand before a value in the same run of text: "Price" in "Price: 5". */
  labels: names,
  /** Elements that label the next value without a colon: a tag with its class, and the words. */
  bareLabels: names.default([]),
  /** Inline elements among words that are values of their own. `…` stands for words before or after. */
  standing: names.default([]),
  /** Place → tag → its steady classes there. Any other class on that tag comes from the data, and is ignored. */
  varying: z.record(z.string(), z.record(z.string(), names)).default({}),
  /** Place → how its text is taken apart. */
  cuts: z.record(z.string(), z.enum(CUTS)).default({}),
  /** Place → what the link there says in every record, such as "Read more". It is no value. */
  captions: z.record(z.string(), z.string()).default({}),
  /** Place in the record → field name. */
  fields: z.record(z.string(), z.string()),
  /** The field that the heading of a record's own page stands for. */
  title: z.string().optional(),
});

const jsonList = z.object({
  kind: z.literal('json'),
  /** The keys that lead to the records. */
  path: names,
  /** Field names for records that are arrays. */
  columns: names.optional(),
});

const link = z.object({
  /** The place or field that holds the record's address, or the value for `template`. */
  from: z.string(),
  /** An address with `{}` where the value goes. */
  template: z.string().optional(),
  /** The parameters that tell records apart. Absent where the links have no common form. */
  parameters: names.optional(),
  /** The form of every record's path: `*` is a segment that tells records apart, `~` one that differs between views. */
  path: z.string().optional(),
  /** The site was seen to answer a single hit with that record's own page. */
  jumps: z.boolean().optional(),
  /** The caption that makes the link look like an action, such as "Reserve". Null once it is seen to be the record's page. */
  action: z.string().nullable().optional(),
});

/** How to read one form's answers. Plain JSON, which a person may edit. */
export const layoutSchema = z.object({
  list: z.discriminatedUnion('kind', [htmlList, jsonList, answerRule]),
  link: link.optional(),
  identity: z.object({
    /** Ids are made from the record's address, where it has one. */
    link: z.boolean(),
    /** Else from these. */
    fields: names,
    /** Fields that seldom agree between two records. They show when two records share an address or a key. */
    telling: names,
  }),
  /** What differs from view to view, and so belongs to neither identity nor changes. */
  volatile: z.object({ fields: names, parameters: names }),
  /** Wordings or JSON keys that were seen to give the total. */
  totals: names,
  /** Lines that say "nothing found" beside records too, and so say nothing. */
  idle: names.default([]),
  /** The user's choice of fields that identify a record. */
  key: names.optional(),
  /** The only fields whose change is a change. */
  watch: names.optional(),
  /** Fields whose change is none. */
  ignore: names.optional(),
});

export type Layout = z.infer<typeof layoutSchema>;
export type HtmlList = z.infer<typeof htmlList>;
export type JsonList = z.infer<typeof jsonList>;
export type LinkRule = z.infer<typeof link>;

/** What a report should name as left out of changes. */
export const volatileParts = ({ volatile, watch = [] }: Layout): string[] => [
  ...volatile.fields.filter((field) => !watch.includes(field)),
  ...volatile.parameters.map((parameter) => `link parameter ${parameter}`),
];
