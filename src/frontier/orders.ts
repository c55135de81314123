import { looksLikeFile } from '../page/canonical.js';
import { DAMPING, LinkGraph } from './graph.js';
import { URL_WEIGHTS, type UrlWeights, urlWeight } from './weight.js';

export const ORDER_NAMES = ['blend', 'bfs', 'opic', 'pagerank', 'big-sites', 'weight'] as const;
export type OrderName = (typeof ORDER_NAMES)[number];

export interface OrderSettings {
  readonly order: OrderName;
  /** Pages between two computations of PageRank. By default 100, and more once the graph is large. */
  readonly rankEvery?: number;
  /** Random picks after each heaviest one, in the `weight` order. */
  readonly randomPicks?: number;
  readonly weights?: Partial<UrlWeights>;
}

/** Ranks the waiting URLs, which it knows as nodes numbered from 0. Among equals the oldest goes first. */
export interface Order {
  add?(url: URL, depth: number): void;
  score(node: number): number;
  /** Takes in a fetched page's links. True if scores other than those of `targets` changed. */
  fetched?(node: number, targets: readonly number[]): boolean;
  /** Sites are compared by how many URLs they have waiting, not by their best one. */
  readonly bySiteSize?: boolean;
  readonly randomPicks?: number;
}

/** `loading` tells an order that a stored crawl is being read back, so that costly work can wait until that ends. */
export const createOrder = (settings: OrderSettings, loading: () => boolean): Order =>
  ORDERS[settings.order](settings, loading);

const ORDERS: Record<OrderName, (settings: OrderSettings, loading: () => boolean) => Order> = {
  bfs: () => ({ score: () => 0 }),
  'big-sites': () => ({ score: () => 0, bySiteSize: true }),
  opic,
  pagerank,
  weight,
  blend,
};

function opic(): Order {
  const cash: number[] = [];
  return {
    add: (_, depth) => cash.push(depth === 0 ? 1 : 0),
    score: (node) => cash[node] ?? 0,
    fetched(node, targets) {
      const share = (cash[node] ?? 0) / targets.length;
      cash[node] = 0;
      for (const target of targets) cash[target] = (cash[target] ?? 0) + share;
      return false;
    },
  };
}

const RANK = {
  every: 100,
  rounds: 15,
  /** Nodes and links that one fetched page pays a recomputation for. */ paidFor: 300,
};

function pagerank(
  { rankEvery }: OrderSettings,
  loading: () => boolean,
): Required<Pick<Order, 'add' | 'score' | 'fetched'>> {
  const graph = new LinkGraph();
  const rank: number[] = [];
  let sinceRanked = 0;
  return {
    add: () => (rank[graph.addNode()] = 1),
    score: (node) => rank[node] ?? 0,
    fetched(node, targets) {
      graph.setLinks(node, targets);
      const share = (DAMPING * (rank[node] ?? 0)) / targets.length;
      for (const target of targets) rank[target] = (rank[target] ?? 0) + share;
      const interval = rankEvery ?? Math.max(RANK.every, (graph.nodes + graph.edges) / RANK.paidFor);
      if (++sinceRanked < interval || loading()) return false;
      sinceRanked = 0;
      graph.pageRank(RANK.rounds).forEach((value, other) => (rank[other] = value));
      return true;
    },
  };
}

function weight({ weights, randomPicks = 1 }: OrderSettings): Order {
  const amounts = { ...URL_WEIGHTS, ...weights };
  const weightOf: number[] = [];
  return {
    add: (url, depth) => weightOf.push(urlWeight(url, depth, amounts)),
    score: (node) => weightOf[node] ?? 0,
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
};

function blend(settings: OrderSettings, loading: () => boolean): Order {
  const ranks = pagerank(settings, loading);
  const inLinks: number[] = [];
  const factors: number[] = [];
  return {
    add(url, depth) {
      ranks.add(url, depth);
      inLinks.push(0);
      factors.push(looksLikeFile(url) ? BLEND.file : 1);
    },
    score: (node) =>
      (ranks.score(node) - BLEND.base) * (1 + (inLinks[node] ?? 0)) ** BLEND.inLinksPower * (factors[node] ?? 1),
    fetched(node, targets) {
      for (const target of targets) inLinks[target] = (inLinks[target] ?? 0) + 1;
      return ranks.fetched(node, targets);
    },
  };
}
