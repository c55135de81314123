export const DAMPING = 0.85;

/** The known web as numbers: nodes count from 0, and those that were fetched have links. */
export class LinkGraph {
  nodes = 0;
  edges = 0;
  readonly links = new Map<number, Int32Array>();

  addNode(): number {
    return this.nodes++;
  }

  setLinks(node: number, targets: readonly number[]): void {
    this.edges += targets.length - (this.links.get(node)?.length ?? 0);
    this.links.set(node, Int32Array.from(targets));
  }

  /** PageRank, scaled so that a node without in-links has 1. Nodes without links pass nothing on. */
  pageRank(rounds: number): Float64Array {
    let rank = new Float64Array(this.nodes).fill(1);
    let next = new Float64Array(this.nodes);
    for (let round = 0; round < rounds; round++) {
      next.fill(1);
      for (const [node, targets] of this.links) {
        const share = (DAMPING * (rank[node] ?? 0)) / targets.length;
        for (const target of targets) next[target] = (next[target] ?? 0) + share;
      }
      [rank, next] = [next, rank];
    }
    return rank;
  }
}
