import { LinkGraph } from '../../frontier/graph.js';
import { importanceOf } from '../../frontier/importance.js';
import { readRankedPages, setImportances, sharedContents } from '../../store/crawl/importance.js';
import { readVisited, type Visited } from '../../store/crawl/urls.js';
import type { Database, Store } from '../../store/store.js';

const RANK_ROUNDS = 30;
/** A smaller move is not worth sending a page to the search indexes again. */
const LEAST_MOVE = 0.005;

interface Node {
  readonly number: number;
  inLinks: number;
  copies: number;
  parentId?: number | null;
  importance?: number;
}

/** Gives every stored page its importance, from the links that all crawls have seen. */
export async function scorePages(store: Store): Promise<void> {
  const { nodes, rank } = await readGraph(store.db);
  const pagesWith = await sharedContents(store.db);
  // Ids rise in the order of discovery, so a page's parent has its score first.
  for await (const pages of readRankedPages(store.db)) {
    const moved = pages.flatMap((page) => {
      const node = nodes.get(page.id);
      const score = importanceOf({
        url: new URL(page.url),
        inLinks: node?.inLinks ?? 0,
        rank: rank[node?.number ?? -1] ?? 1,
        parent: nodes.get(node?.parentId ?? -1)?.importance ?? 0,
        reposts: (node?.copies ?? 0) + (pagesWith.get(page.hash) ?? 1) - 1,
      });
      const importance = Math.round(score * 10_000) / 10_000;
      if (node) node.importance = importance;
      return Math.abs(importance - page.importance) < LEAST_MOVE ? [] : { id: page.id, importance };
    });
    if (moved.length > 0) await store.write(async (tx) => setImportances(tx, moved, await store.revision(tx)));
  }
}

async function readGraph(db: Database): Promise<{ nodes: Map<number, Node>; rank: Float64Array }> {
  const graph = new LinkGraph();
  const nodes = new Map<number, Node>();
  const standsFor = new Map<number, number>();
  const nodeOf = (id: number): Node => {
    const node = nodes.get(id) ?? { number: graph.addNode(), inLinks: 0, copies: 0 };
    nodes.set(id, node);
    return node;
  };
  const add = ({ id, parentId, links }: Visited): void => {
    const node = nodeOf(id);
    node.parentId = standsFor.get(parentId ?? -1) === id ? nodes.get(parentId ?? -1)?.parentId : parentId;
    if (standsFor.has(id)) return;
    // A link to a redirect or a copy is a link to the page behind it.
    const targets = new Set(links.map((link) => nodeOf(standsFor.get(link) ?? link)));
    targets.delete(node);
    for (const target of targets) target.inLinks++;
    const numbers = [...targets].map(({ number }) => number);
    graph.setLinks(node.number, numbers);
  };
  for await (const batch of readVisited(db)) {
    for (const { id, sameAs, reason } of batch) {
      if (sameAs === null) continue;
      standsFor.set(id, sameAs);
      if (reason === 'copy' || reason === 'alias') nodeOf(sameAs).copies++;
    }
  }
  for await (const batch of readVisited(db)) batch.forEach(add);
  return { nodes, rank: graph.pageRank(RANK_ROUNDS) };
}
