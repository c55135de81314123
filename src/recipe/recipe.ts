import { z } from 'zod';
import { layoutSchema } from '../extract/layout.js';
import { inputSchema } from '../forms/model.js';

const query = z.record(z.string(), z.string());
/** The way to one value inside a request or a reply. */
const path = z.array(z.string());
const request = z.object({ method: z.string(), url: z.string(), body: z.string().optional() });

const control = inputSchema.extend({
  /** Only a script carries its value into the request. */
  scripted: z.boolean().optional(),
  /** A script draws it or its options, so the page as it is fetched does not show them. */
  drawn: z.boolean().optional(),
  /** It stands outside the form, beside the results. */
  loose: z.boolean().optional(),
  /** Answers show a count beside each of its options. */
  counted: z.boolean().optional(),
});

const binding = z.object({
  kind: z.enum(['parameter', 'link', 'step', 'point', 'date-lists', 'range-box']),
  /** The form's own controls through which the value is given. */
  parts: z.array(control).optional(),
  /** What those controls hold while the value itself goes into `slots`. */
  with: query.optional(),
  /** Where the value goes in the request. */
  slots: z.array(path).optional(),
  /** How the value is written. */
  format: z.string().optional(),
  /** Which of the earlier forms the input is on, from 0. */
  step: z.int().nonnegative().optional(),
});

/** An input without a binding is the form's control of that name. */
const input = control.extend({ binding: binding.optional() });

/** How one slot of a request moves from page to page. */
const motion = z.intersection(
  z.object({ slot: path, numeric: z.boolean() }),
  z.union([
    z.object({ kind: z.enum(['page', 'offset']), first: z.number() }),
    z.object({ kind: z.literal('cursor'), source: path }),
  ]),
);

const paging = z.object({
  motions: z.array(motion),
  /** Where the reply holds the next page's whole address. */
  link: path.optional(),
  /** Where the reply says whether there is a next page. */
  flag: path.optional(),
});

/** The requests that the page sent for queries that set the same inputs, and the slots that carry each input. */
const pattern = z.object({
  slots: z.record(z.string(), z.array(path)),
  examples: z.array(z.object({ query, request })),
});

const requestRecipe = z.object({
  /**
   * How it is built for plain HTTP. `form`: from the form's markup. `call`: from `patterns` of what the page sends.
   * `address`: from `patterns` of the address that the page shows. `browser`: only the page can send it.
   */
  by: z.enum(['form', 'call', 'address', 'browser']),
  /** What the search's requests have in common: their method, host and path. */
  endpoint: z.string().optional(),
  /** The format of the replies that hold the records. Without one, records are read from the page. */
  format: z.enum(['json', 'jsonp', 'xml']).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  patterns: z.array(pattern).optional(),
  paging: paging.optional(),
  /** A larger page than the site's own page asks for. */
  size: z.object({ slot: path, value: z.union([z.string(), z.number()]) }).optional(),
  /** Requests, other than pages, that it takes to start a query. */
  overhead: z.int().nonnegative().optional(),
  /** The page searches a copy of its own, or asks over a socket, so a query may send no request. */
  local: z.boolean().optional(),
});

const pager = z.object({
  kind: z.enum(['link', 'list', 'scroll', 'none']),
  /** Without one, a link is told by its looks on each page. */
  selector: z.string().optional(),
  /** The records on the page where it was tried. For `none`, the longest page known to be whole. */
  rows: z.int().nonnegative().optional(),
});

const form = z.object({
  /** Of the page or frame that shows it. */
  url: z.string(),
  language: z.string(),
  /** The encoding in which the browser read the page. */
  charset: z.string(),
  /** The page itself answers a query that sets no control. */
  listing: z.boolean().optional(),
  /** The forms that lead to it, one after another, each as the names of its inputs. */
  steps: z.array(z.array(z.string())).optional(),
  /** Of the controls in the page as it is fetched. */
  digest: z.string().optional(),
  /** The replies that a script takes its lists' options from, so that a change shows without a browser. */
  feeds: z.array(z.object({ request, digest: z.string() })).optional(),
});

/** All that is learned about reading one source. It is `site` in the template file. */
export const recipeSchema = z.object({
  form,
  inputs: z.array(input),
  request: requestRecipe,
  /** The user's selector for the records, from which the layout is learned. */
  records: z.string().optional(),
  layout: layoutSchema,
  pager: pager.optional(),
  /** The site's ways of saying "nothing found": each is the lines that such a page has, in lower case. */
  empty: z.array(z.array(z.string())).optional(),
  /** A query that returned records, to check the rest with. */
  sample: query,
  /** The user's session made a difference to what the site showed. A harvest in which it makes none has lost it. */
  signedIn: z.boolean().optional(),
  /** Signs of further records that could not be followed. They rule out `complete`. */
  unexplained: z.array(z.string()).optional(),
});

/** Any parts of a recipe, as a person or an earlier release wrote them. */
export const partialRecipeSchema = recipeSchema.extend({ layout: layoutSchema.partial() }).partial();

export type PartialRecipe = z.infer<typeof partialRecipeSchema>;
export type Recipe = z.infer<typeof recipeSchema>;
export type BoundInput = z.infer<typeof input>;
export type Binding = z.infer<typeof binding>;
export type RequestRecipe = z.infer<typeof requestRecipe>;
export type StoredRequest = z.infer<typeof request>;
export type Pattern = z.infer<typeof pattern>;
export type PagingRule = z.infer<typeof paging>;
export type Motion = z.infer<typeof motion>;
export type Pager = z.infer<typeof pager>;
