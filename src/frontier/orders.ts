import { looksLikeFile } from '../page/canonical.js';
import { NumberArray } from './number-array.js';
import { DAMPING, LinkGraph } from './graph.js';
import { URL_WEIGHTS, urlWeight } from './weight.js';

export const ORDER_NAMES = ['blend', 'bfs', 'opic', 'pagerank', 'big-sites', 'weight'] as const;
type OrderName = (typeof ORDER_NAMES)[number];

export interface OrderSettings {
  readonly order: OrderName;
  /** Pages between two computations of PageRank. By default 100, and more once the graph is large. */
  readonly rankEvery?: number;
  /** Random picks after each heaviest one, in the `weight` order. */
  readonly randomPicks?: number;
  readonly weights?: Partial<typeof URL_WEIGHTS>;
}

/** Ranks the waiting URLs, which it knows as nodes that are numbered as they come. Among equals the oldest goes first. */
export interface CrawlOrder {
  add?(node: number, url: URL, depth: number): void;
  score(node: number): number;
  /** Takes in a fetched page's links. True if other scores changed too. A replay puts off such costly work. */
  fetched?(node: number, targets: readonly number[], isReplay: boolean): boolean;
  /** Sites are compared by how many URLs they have waiting, not by their best one. */
  readonly bySiteSize?: boolean;
  readonly randomPicks?: number;
}

export const ORDERS: Record<OrderName, (settings: OrderSettings) => CrawlOrder> = {
  bfs: () => ({ score: () => 0 }),
  'big-sites': () => ({ score: () => 0, bySiteSize: true }),
  opic,
  pagerank,
  weight,
  blend,
};

function opic(): CrawlOrder {
  const cash = new NumberArray(Float64Array);
  return {
    add: (node, _, depth) => cash.set(node, depth === 0 ? 1 : 0),
    score: (node) => cash.get(node),
    fetched(node, targets) {
      const share = cash.get(node) / targets.length;
      cash.set(node, 0);
      for (const target of targets) cash.add(target, share);
      return false;
    },
  };
}

const RANK = {
  every: 100,
  rounds: 15,
  /** Nodes and links that one fetched page pays a recomputation for. */
  paidFor: 300,
};

function pagerank({ rankEvery }: OrderSettings): Required<Pick<CrawlOrder, 'add' | 'score' | 'fetched'>> {
  const graph = new LinkGraph();
  const rank = new NumberArray(Float64Array);
  let sinceRanked = 0;
  return {
    add(node) {
      graph.nodes = node + 1;
      rank.set(node, 1);
    },
    score: (node) => rank.get(node),
    fetched(node, targets, isReplay) {
      graph.setLinks(node, targets);
      const share = (DAMPING * rank.get(node)) / targets.length;
      for (const target of targets) rank.add(target, share);
      const interval = rankEvery ?? Math.max(RANK.every, (graph.nodes + graph.edges) / RANK.paidFor);
      if (++sinceRanked < interval || isReplay) return false;
      sinceRanked = 0;
      graph.pageRank(RANK.rounds).forEach((value, other) => rank.set(other, value));
      return true;
    },
  };
}

function weight({ weights, randomPicks = 1 }: OrderSettings): CrawlOrder {
  const amounts = { ...URL_WEIGHTS, ...weights };
  const weightOf = new NumberArray(Float64Array);
  return {
    add: (node, url, depth) => weightOf.set(node, urlWeight(url, depth, amounts)),
    score: (node) => weightOf.get(node),
    randomPicks,
  };
}

const BLEND = {
  /** The rank that every URL has is mostly taken off, so that what its in-links pass on decides. */
  base: 0.9,
  /** Many known in-links foretell more that are not known yet. */
  inLinksPower: 0.5,
  /** A download leads nowhere, so it does nothing for the rest of the crawl. */
  file: 0.2,
  /** The user chose these. */
  start: 3,
};

function blend(settings: OrderSettings): CrawlOrder {
  const ranks = pagerank(settings);
  const inLinks = new NumberArray();
  const factors = new NumberArray(Float64Array);
  return {
    add(node, url, depth) {
      ranks.add(node, url, depth);
      factors.set(node, depth === 0 ? BLEND.start : looksLikeFile(url) ? BLEND.file : 1);
    },
    score: (node) =>
      (ranks.score(node) - BLEND.base) * (1 + inLinks.get(node)) ** BLEND.inLinksPower * factors.get(node),
    fetched(node, targets, isReplay) {
      for (const target of targets) inLinks.add(target, 1);
      return ranks.fetched(node, targets, isReplay);
    },
  };
}
