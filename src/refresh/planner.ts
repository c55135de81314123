import { groupBy, sum } from '../collections.js';
import { Heap } from '../frontier/heap.js';
import { type Revisitable, chanceOfChange, type Policy } from './policies.js';
import { changeRate, type History } from './rate.js';

/** How the visits of this refresh, the samples, correct what a cluster's past suggests. */
const SAMPLES = {
  /** The past counts as much as this many changes among the samples. */
  past: 0.5,
  /** An unchanged sample always counts a little, so that other clusters get their turn. */
  leastExpected: 0.2,
};

interface Cluster<Item> {
  readonly number: number;
  readonly pastRate: number;
  /** The most promising last. */
  readonly members: Item[];
  expected: number;
  changed: number;
  worth: number;
}

/** Chooses what to revisit next. Each visit is also a sample of its cluster, and so bears on the choices after it. */
export class RevisitPlanner<Item extends Revisitable> {
  private readonly clusters: Cluster<Item>[] = [];
  private readonly clusterNamed = new Map<string, Cluster<Item>>();
  private readonly open = new Heap((a, b) => (this.clusters[a]?.worth ?? 0) > (this.clusters[b]?.worth ?? 0));
  private readonly paused = new Set<string>();

  constructor(
    candidates: Iterable<Item>,
    private readonly policy: Policy,
  ) {
    for (const [name, alike] of groupBy(candidates, ({ cluster }) => cluster)) {
      const pastRate = pooledRate(alike);
      const ranked = alike.map((member) => ({ member, worth: policy(member, pastRate) }));
      ranked.sort((a, b) => b.worth - a.worth);
      const members = ranked.map(({ member }) => member).reverse();
      const cluster = { number: this.clusters.length, pastRate, members, expected: 0, changed: 0, worth: 0 };
      this.clusters.push(cluster);
      this.clusterNamed.set(name, cluster);
      this.rank(name);
    }
  }

  next(): Item | undefined {
    const item = this.clusters[this.open.at(0) ?? -1]?.members.pop();
    if (item) this.rank(item.cluster);
    return item;
  }

  observe(item: Item, changed: boolean): void {
    const cluster = this.clusterNamed.get(item.cluster);
    if (!cluster) return;
    cluster.expected += Math.max(SAMPLES.leastExpected, chanceOfChange(cluster.pastRate, item.ageMs));
    cluster.changed += Number(changed);
    this.rank(item.cluster);
  }

  /** `next` passes over a paused cluster. */
  pause(name: string, paused: boolean): void {
    if (paused) this.paused.add(name);
    else this.paused.delete(name);
    this.rank(name);
  }

  private rank(name: string): void {
    const cluster = this.clusterNamed.get(name);
    if (!cluster) return;
    const best = cluster.members.at(-1);
    if (!best || this.paused.has(name)) {
      this.open.remove(cluster.number);
      return;
    }
    const correction = (cluster.changed + SAMPLES.past) / (cluster.expected + SAMPLES.past);
    cluster.worth = this.policy(best, cluster.pastRate * correction);
    this.open.put(cluster.number);
  }
}

function pooledRate(members: readonly Revisitable[]): number {
  const total = (name: keyof History): number => sum(members, (member) => member[name]);
  return changeRate({ revisits: total('revisits'), changes: total('changes'), watchedMs: total('watchedMs') });
}
