import { z } from 'zod';
import { ORDER_NAMES } from '../frontier/orders.js';
import { POLICY_NAMES } from '../refresh/policies.js';
import { flag, formOptions, runOptions, startUrls, text, wholeNumber } from './options.js';

const oneOf = <const Names extends readonly [string, ...string[]]>(names: Names) =>
  z.enum(names, `must be one of ${names.join(', ')}`);

const patterns = z.array(text, 'must be a list of patterns').default([]);
const amount = z.number('must hold numbers').min(0, 'must not hold negative numbers').optional();
const { seeds, details, trustLinks, download, coverage, acceptTerms, relearn } = formOptions.shape;

export const crawlOptions = runOptions.extend({
  urls: startUrls,
  order: oneOf(ORDER_NAMES).default('blend'),
  /** Pages between two computations of PageRank. */
  rankEvery: wholeNumber(1).optional(),
  /** Random picks after each heaviest one, in the `weight` order. */
  randomPicks: wholeNumber(0).optional(),
  /** The amounts of the `weight` order. */
  weights: z
    .strictObject({ start: amount, depth: amount, slash: amount, question: amount, ampersand: amount, word: amount })
    .optional(),
  /** Pages to read in this run. */
  maxPages: wholeNumber(1).optional(),
  /** Links between a start URL and a page. */
  maxDepth: wholeNumber(0).optional(),
  /** Hosts to crawl as well, each with an optional start of a path. `*` stands for any text. */
  include: patterns,
  /** Text that rules an address out. `*` stands for any text. */
  exclude: patterns,
  /** Visit what looks like a trap too. */
  full: flag,
  /** Harvest the search forms that are met. */
  forms: z.boolean('must be true or false').default(true),
  ...{ seeds, details, trustLinks, download, coverage, acceptTerms, relearn },
});

export const refreshOptions = runOptions.extend({
  policy: oneOf(POLICY_NAMES).default('blend'),
  /** A file of searches, one a line, to judge impact by instead of the logged ones. */
  queries: text.optional(),
});

export type CrawlOptions = z.input<typeof crawlOptions>;
export type CrawlSettings = z.output<typeof crawlOptions>;
export type RefreshOptions = z.input<typeof refreshOptions>;
export type RefreshSettings = z.output<typeof refreshOptions>;
