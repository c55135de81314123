// Tells a member's replies from a guest's, by what differs when the same request is sent with and without the session.
import { type Element, isText, type ParentNode } from 'domhandler';
import { share, tally } from '../../collections.js';
import type { Json } from '../../extract/answer.js';
import { landmarkOf } from '../../forms/clusters.js';
import type { Submission } from '../../forms/model.js';
import { childElements, tidy } from '../../page/dom.js';
import { words } from '../../text/lexicon.js';
import type { Reply } from '../../web/traffic.js';
import { decode, FORMATS, pageOf } from '../codecs.js';

const TUNING = {
  /** So many like siblings, each with several texts, are records. */
  rows: 3,
  /** Marks that so many replies have had are not given up for one reply that has none of them. */
  proven: 3,
};
/** Times of day and timestamps change between two requests, whoever sends them. */
const CLOCK = /\d+(?::\d\d)+(?:\.\d+)?|\d{10,}/g;

/** What a reply shows. The `frame` is the part that other replies may show too: no record, and no number. */
export class Features {
  readonly all = new Set<string>();
  readonly frame = new Set<string>();

  constructor(reply: Reply) {
    const type = reply.headers['content-type']?.replace(/;.*/, '') ?? 'text/html';
    for (const set of [this.all, this.frame]) set.add(`${reply.status} ${type}`);
    const data = FORMATS.map((format) => /text|json|xml|script/.test(type) && decode(format, reply)).find(Boolean);
    if (data) this.readData(data.value, '', false);
    else if (/text|html/.test(type)) this.readMarkup(pageOf(reply).root, false);
  }

  private add(feature: string, inRecord: boolean): void {
    this.all.add(feature.replace(CLOCK, ''));
    if (!inRecord && !/\d/.test(feature)) this.frame.add(feature);
  }

  private readData(value: Json, path: string, inRecord: boolean): void {
    if (Array.isArray(value)) for (const item of value as Json[]) this.readData(item, path, true);
    else if (typeof value !== 'object' || value === null) this.add(`${path}=${String(value)}`, inRecord);
    else for (const [key, item] of Object.entries(value)) this.readData(item, `${path}.${key}`, inRecord);
  }

  private readMarkup(node: ParentNode, inRecord: boolean): void {
    const children = childElements(node).filter(({ name }) => name !== 'style');
    const kindOf = ({ name, attribs }: Element): string => `${name}.${attribs.class?.split(' ')[0] ?? ''}`;
    const alike = tally(children.filter((child) => textsIn(child) > 1).map(kindOf));
    for (const text of node.children.filter(isText)) if (text.data.trim()) this.add(tidy(text.data), inRecord);
    for (const child of children) {
      const { href, action, type, class: classes } = child.attribs;
      const isRecord = (inRecord || (alike.get(kindOf(child)) ?? 0) >= TUNING.rows) && !landmarkOf(child);
      this.add(`<${child.name} ${(href ?? action)?.replace(/\?.*/, '') ?? type ?? classes ?? ''}`, isRecord);
      this.readMarkup(child, isRecord);
    }
  }
}

const textsIn = (node: ParentNode): number =>
  node.children.filter((child) => isText(child) && child.data.trim()).length +
  childElements(node).reduce((count, child) => count + textsIn(child), 0);

/** What all of `these` have, and none of `those`. */
const only = (these: readonly Set<string>[], those: readonly Set<string>[]): string[] =>
  [...(these[0] ?? [])].filter((one) => these.every((set) => set.has(one)) && !those.some((set) => set.has(one)));

/** What shows at no cost that a reply is a member's: most often a "Sign out" where a guest has a "Sign in". */
export class Marks {
  private vouched = 0;

  constructor(
    private member: string[] = [],
    private guest: string[] = [],
  ) {}

  vouchFor({ frame }: Features): boolean {
    const holds = this.member.every((mark) => frame.has(mark)) && !this.guest.some((mark) => frame.has(mark));
    if (holds) this.vouched++;
    return holds && this.member.length > 0;
  }

  /** Keeps the marks that hold for a reply that has turned out to be a member's. */
  narrowTo({ frame }: Features): void {
    const kept = this.member.filter((mark) => frame.has(mark));
    if (kept.length > 0 || this.vouched < TUNING.proven) this.member = kept;
    this.guest = this.guest.filter((mark) => !frame.has(mark));
  }

  copy(): Marks {
    return new Marks(this.member, this.guest);
  }
}

/** One request as a member and as a guest. Sent again, it tells which of the two the session is now. */
export class Comparison {
  readonly marks: Marks;
  private member: string[];
  private guest: string[];

  /** What differs between the `guests` replies is noise. */
  constructor(
    readonly request: Submission,
    member: Features,
    guests: readonly Features[],
  ) {
    const [all, frames] = [guests.map((guest) => guest.all), guests.map((guest) => guest.frame)];
    [this.member, this.guest] = [only([member.all], all), only(all, [member.all])];
    this.marks = new Marks(only([member.frame], frames), only(frames, [member.frame]));
  }

  /** Above zero for a member's reply to the request, below for a guest's, and zero if it does not tell. */
  leaning(reply: Features): number {
    const shown = (features: string[]): number => share(features, (one) => reply.all.has(one));
    return shown(this.member) - shown(this.guest);
  }

  /** Drops what was noise in the member's reply, given a second one. */
  settle(again: Features): void {
    this.member = this.member.filter((one) => again.all.has(one));
    this.guest = this.guest.filter((one) => !again.all.has(one));
    this.marks.narrowTo(again);
  }

  /** Whether a reply has lost what only the member's had, as a guest's would. */
  isGuest(reply: Features): boolean {
    const leaning = this.leaning(reply);
    // A newcomer may be shown a wall of terms, which one whose session has ended is not.
    const signOuts = this.member.filter((one) => !one.startsWith('<') && words.signOut.is(one));
    if (signOuts.length > 0 && !signOuts.some((one) => reply.all.has(one))) return true;
    return leaning < 0 || (leaning === 0 && this.member.length > 0);
  }

  get tells(): boolean {
    return this.member.length + this.guest.length > 0;
  }
}
