import { siteOf } from '../page/canonical.js';
import { hashText } from '../page/signature.js';
import { NumberArray } from './number-array.js';
import { Heap } from './heap.js';
import { type CrawlOrder, ORDERS, type OrderSettings } from './orders.js';
import { type Tier, TIERS } from './states.js';

interface Site {
  readonly number: number;
  readonly nodes: Heap;
  paused: boolean;
}

/**
 * The order of the frontier's URLs. It holds a few numbers for each, under the id that the store gave it, and no text.
 * Each site has a heap of its own, so that a busy one can be passed over in logarithmic time.
 */
export class LinkQueue {
  private readonly order: CrawlOrder;
  /** Nodes count from 1, so that 0 stands for an unknown id. */
  private nodes = 0;
  private readonly nodeOf = new NumberArray();
  private readonly ids = new NumberArray();
  private readonly siteNumbers = new NumberArray();
  private readonly tiers = new NumberArray(Uint8Array);
  /** The order's scores as the heaps last saw them: a heap can only follow one change at a time. */
  private readonly scores = new NumberArray(Float64Array);
  private readonly places = new NumberArray();
  private readonly siteNamed = new Map<string, Site>();
  private readonly sites: Site[] = [];
  private readonly open = new Heap((a, b) => this.sitePrecedes(a, b));
  private waiting = 0;
  private picks = 0;

  constructor(settings: OrderSettings) {
    this.order = ORDERS[settings.order](settings);
  }

  get size(): number {
    return this.waiting;
  }

  knows(id: number): boolean {
    return this.nodeOf.get(id) > 0;
  }

  /** Makes a URL part of the link graph, without queueing it. */
  add(id: number, url: URL, depth: number): void {
    if (this.knows(id)) return;
    const node = ++this.nodes;
    this.nodeOf.set(id, node);
    this.ids.set(node, id);
    this.siteNumbers.set(node, this.site(siteOf(url)).number);
    this.order.add?.(node, url, depth);
    this.scores.set(node, this.order.score(node));
  }

  /** Queues a known URL, or moves it to another tier. */
  queue(id: number, tier: Tier): void {
    const node = this.nodeOf.get(id);
    const site = this.siteOfNode(node);
    if (!site) return;
    if (!site.nodes.has(node)) this.waiting++;
    this.tiers.set(node, TIERS.indexOf(tier));
    site.nodes.put(node);
    this.rerank(site);
  }

  remove(id: number): void {
    const node = this.nodeOf.get(id);
    const site = this.siteOfNode(node);
    if (!site?.nodes.has(node)) return;
    site.nodes.remove(node);
    this.waiting--;
    this.rerank(site);
  }

  /** The next URL of any site that is not paused. */
  take(): number | undefined {
    const pick = this.picks++;
    const atRandom = pick % (1 + (this.order.randomPicks ?? 0)) !== 0;
    const position = (heap: Heap, salt: number): number => (atRandom ? hashText(`${pick}`, salt) % heap.size : 0);
    const site = this.sites[this.open.at(position(this.open, 1)) ?? -1];
    if (!site) {
      this.picks--;
      return undefined;
    }
    const best = site.nodes.at(0) ?? 0;
    const drawn = site.nodes.at(position(site.nodes, 2)) ?? best;
    const node = this.tiers.get(drawn) === this.tiers.get(best) ? drawn : best;
    const id = this.ids.get(node);
    this.remove(id);
    return id;
  }

  /** Tells the order where a fetched page links to. `isReplay`: a stored crawl is being read back. */
  fetched(id: number, targetIds: readonly number[], { isReplay = false } = {}): void {
    const node = this.nodeOf.get(id);
    if (!node || !this.order.fetched) return;
    const targets = targetIds.map((target) => this.nodeOf.get(target)).filter(Boolean);
    if (this.order.fetched(node, targets, isReplay)) this.rescoreAll();
    else for (const target of targets) this.rescore(target);
  }

  pause(name: string, paused: boolean): void {
    const site = this.site(name);
    site.paused = paused;
    this.rerank(site);
  }

  private rescore(node: number): void {
    this.scores.set(node, this.order.score(node));
    const site = this.siteOfNode(node);
    if (!site?.nodes.has(node)) return;
    site.nodes.put(node);
    this.rerank(site);
  }

  private rescoreAll(): void {
    for (let node = 1; node <= this.nodes; node++) this.scores.set(node, this.order.score(node));
    for (const site of this.sites) site.nodes.reorder();
    this.open.reorder();
  }

  private siteOfNode(node: number): Site | undefined {
    return node > 0 ? this.sites[this.siteNumbers.get(node)] : undefined;
  }

  private site(name: string): Site {
    let site = this.siteNamed.get(name);
    if (!site) {
      site = { number: this.sites.length, nodes: new Heap((a, b) => this.precedes(a, b), this.places), paused: false };
      this.sites.push(site);
      this.siteNamed.set(name, site);
    }
    return site;
  }

  private rerank(site: Site): void {
    if (site.paused || site.nodes.size === 0) this.open.remove(site.number);
    else this.open.put(site.number);
  }

  /** Below the first tier the oldest goes first: traps link to themselves, which would raise their scores. */
  private precedes(a: number, b: number): boolean {
    const tier = this.tiers.get(a);
    const lead = this.tiers.get(b) - tier || (tier === 0 ? this.scores.get(a) - this.scores.get(b) : 0);
    return lead === 0 ? a < b : lead > 0;
  }

  private sitePrecedes(a: number, b: number): boolean {
    const first = this.sites[a]?.nodes;
    const second = this.sites[b]?.nodes;
    if (!first || !second) return false;
    if (this.order.bySiteSize && first.size !== second.size) return first.size > second.size;
    return this.precedes(first.at(0) ?? 0, second.at(0) ?? 0);
  }
}
