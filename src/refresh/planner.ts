import { Heap } from '../frontier/heap.js';
import { type Candidate, chanceOfChange, type Policy } from './policies.js';
import { changeRate } from './rate.js';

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
export class RevisitPlanner<Item extends Candidate> {
  private readonly clusters: Cluster<Item>[] = [];
  private readonly clusterNamed = new Map<string, Cluster<Item>>();
  private readonly open = new Heap((a, b) => (this.clusters[a]?.worth ?? 0) > (this.clusters[b]?.worth ?? 0));
  private readonly paused = new Set<string>();

  constructor(
    candidates: Iterable<Item>,
    private readonly policy: Policy,
  ) {
    for (const [name, members] of byCluster(candidates)) {
      const pastRate = pooledRate(members);
      const ranked = members.map((member) => ({ member, worth: policy(member, pastRate) }));
      const sorted = ranked.sort((a, b) => b.worth - a.worth).map(({ member }) => member);
      const cluster = {
        number: this.clusters.length,
        pastRate,
        members: sorted.reverse(),
        expected: 0,
        changed: 0,
        worth: 0,
      };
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

function byCluster<Item extends Candidate>(candidates: Iterable<Item>): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const candidate of candidates) {
    const group = groups.get(candidate.cluster);
    if (group) group.push(candidate);
    else groups.set(candidate.cluster, [candidate]);
  }
  return groups;
}

function pooledRate(members: readonly Candidate[]): number {
  const sum = (name: 'revisits' | 'changes' | 'watchedMs'): number =>
    members.reduce((total, member) => total + member[name], 0);
  return changeRate({ revisits: sum('revisits'), changes: sum('changes'), watchedMs: sum('watchedMs') });
}
