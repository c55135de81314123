import { z } from 'zod';

const names = z.array(z.string());
const byName = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value);
const regExp = z.string().check((context) => {
  try {
    new RegExp(context.value, 'u');
  } catch {
    context.issues.push({ code: 'custom', message: 'must be a regular expression', input: context.value });
  }
});

/**
 * A list without it was learned by release 0.1, and is read by that release's rules, so that its records keep their
 * ids and fields until the user relearns.
 */
const version = z.literal(2).optional();

/** Ways in which a template joins or dresses values without markup, in the order in which they are undone. */
export const CUTS = ['ordinal', 'brackets', 'lines', 'bars', 'dashes'] as const;

const htmlList = z.object({
  kind: z.literal('html'),
  version,
  /** Where the markup sits, if it comes inside a JSON reply. */
  within: names.optional(),
  /** Matches the first element of each record. */
  selector: z.string(),
  /** Matches the records of further lists on the page, which are read where their headings or fields agree. */
  further: z.string().optional(),
  /** A table's headings, in the order that places count its cells. A page that orders them otherwise is rearranged. */
  columns: names.optional(),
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
  /** Hidden blocks and buttons that hold data. */
  folded: names,
  /** Places that repeat within a record, and so give a list. */
  lists: names,
  /** Places that repeat a fixed number of times → the kind of each copy's value, which shows the one that is missing. */
  copies: byName(names),
  /** Place → the copy from which all further ones are one text, as the paragraphs of a description are. */
  joined: byName(z.int().positive()).optional(),
  /** Words that stand before a value in the same run of text: "Price" in "Price: 5". */
  labels: names,
  /** Elements that label the next value without a colon: a tag with its class, and the words. */
  bareLabels: names.default([]),
  /** Inline elements among words that are values of their own. `…` stands for words before or after. */
  standing: names.default([]),
  /** Place → tag → its steady classes there. Any other class on that tag comes from the data, and is ignored. */
  varying: byName(byName(names)).default({}),
  /** Place → how its text is taken apart. */
  cuts: byName(z.enum(CUTS)).default({}),
  /** Place → patterns that its text goes through in turn. The group `value` stays, and `part` is a field of its own. */
  patterns: byName(z.array(regExp)).optional(),
  /** Place → what the button or icon there shows in every record, such as "Read more". It is no value. */
  captions: byName(z.string()).default({}),
  /** The forms of further links that only read, and may serve files. Their addresses go to the hidden field `links`. */
  links: names.optional(),
  /** Place in the record → field name. */
  fields: byName(z.string()),
  /** The field that the heading of a record's own page stands for. */
  title: z.string().optional(),
});

const jsonList = z.object({
  kind: z.literal('json'),
  version,
  /** The keys that lead to the records. */
  path: names,
  /** Field names for records that are arrays. */
  columns: names.optional(),
  /** Key → field name. The keys of a nested object are joined by dots, and flatten it. */
  fields: byName(z.string()).optional(),
});

/** Answers that are no lists. Wordings are in lower case, with `*` for the question's values and `#` for numbers. */
const answerRule = z.object({
  kind: z.literal('answer'),
  /** The kinds of answer that say "found": each is its labels or, if it has none of its own, its words. */
  found: z.array(names),
  /** Where their lines stand. */
  places: names,
  /** The site's ways of saying "not found": each is the wordings of its lines. */
  missing: z.array(names),
  /** The error statuses that come with them. */
  statuses: z.array(z.int()),
  /** Wordings that both kinds have, and that so tell nothing. */
  idle: names,
  /** Messages that were shown to be neither. */
  errors: names,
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
  /** How a field gives the address, for a record that is shown without its link. */
  fromField: z.object({ from: z.string(), template: z.string() }).optional(),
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
    /** How many times a page lists each record: 2 with a copy for narrow screens. Further equal rows are records. */
    listings: z.int().positive().optional(),
    /** A key's hash → the field that tells apart the records that share it, and that field's hash in the first one. */
    shared: byName(z.tuple([z.string(), z.string()])).optional(),
  }),
  /** What differs from view to view, and so belongs to neither identity nor changes. Of `ages`, only the age does. */
  volatile: z.object({
    fields: names,
    parameters: names,
    ages: names.optional(),
    /** Lines of records' own pages that tell when the page was made, without their dates. */
    stamps: names.optional(),
  }),
  /** Wordings or JSON keys that were seen to give the total. */
  totals: names,
  /** Lines that say "nothing found" beside records too, and so say nothing. */
  idle: names.default([]),
  /** Lines after which a list is padded with records that do not match the query. */
  dividers: names.optional(),
  /** Columns that the site has added. A record that was stored before then has not changed by getting one. */
  added: names.optional(),
  /** Fields that the page does not show. They are stored, and the outputs hide them by default. */
  hidden: names.optional(),
  /** The page's language tag, in which ages are read. */
  language: z.string().optional(),
  /** The user's own fields: name → `CSS` or `CSS@attribute` within a record, or a JSON record's keys joined by dots. */
  custom: byName(z.string()).optional(),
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
export type RecordList = HtmlList | JsonList;
export type AnswerRule = z.infer<typeof answerRule>;
export type Cut = (typeof CUTS)[number];
export type LinkRule = z.infer<typeof link>;

/** Undefined where the answers are single ones. */
export const listOf = ({ list }: Layout): RecordList | undefined => (list.kind === 'answer' ? undefined : list);

/** What a report should name as left out of changes. */
export const volatileParts = ({ volatile, watch = [] }: Layout): string[] => [
  ...volatile.fields.filter((field) => !watch.includes(field)),
  ...(volatile.ages ?? []).map((field) => `the age in ${field}`),
  ...(volatile.stamps ?? []).map((stamp) => `the date in "${stamp}"`),
  ...volatile.parameters.map((parameter) => `link parameter ${parameter}`),
];
