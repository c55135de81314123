import { blockReason } from '../extract/block.js';
import { leavesOf } from '../extract/json/paths.js';
import { linesAround } from '../extract/status/lines.js';
import { urlOf, type View } from '../extract/view.js';
import type { Query } from '../forms/model.js';
import type { Recipe } from '../recipe/recipe.js';
import { words } from '../text/lexicon.js';
import { Fault } from './faults.js';
import type { Received } from './pages.js';

const REFUSING_STATUSES = new Set([400, 406, 412, 413, 414, 416, 422]);
/** A site has few ways of saying that it found nothing. More are the same one with something in it that changes. */
const MOST_SIGNATURES = 5;

/** A line without the query's values, numbers and punctuation, so that it reads the same for every query. */
function masked(line: string, query: Query): string {
  const values = Object.values(query).filter((value) => value.length > 1);
  const text = values.reduce((rest, value) => rest.replaceAll(value.toLowerCase(), ' '), line.toLowerCase());
  return text.replace(/[^\p{L}\p{M}]+/gu, ' ').trim();
}

function linesOf(view: View, query: Query): string[] {
  const lines = view.kind === 'html' ? linesAround(view.page.root, []).map(({ text }) => text) : leavesOf(view.value);
  return lines.map((line) => masked(line, query)).filter(Boolean);
}

/** Tells what a page without records means. It is an empty answer only if it shows that it is. */
export class EmptyPages {
  private familiar?: ReadonlySet<string>;
  /** The sets of inputs with which the site has returned records. */
  private readonly accepted = new Set<string>();
  /** Objections that came again in a new session. */
  private readonly objections = new Map<string, number>();

  /** `known` are the untouched page and an answer with records. */
  constructor(
    private readonly recipe: Recipe,
    private readonly known: readonly [blank: View, sample: View],
  ) {
    this.noteRecords(recipe.sample);
  }

  noteRecords(query: Query): void {
    this.accepted.add(Object.keys(query).sort().join());
  }

  /** What the page says that the site's pages do not say anyway. */
  newsIn(view: View, query: Query): string[] {
    const familiar = (this.familiar ??= new Set(this.known.flatMap((page) => linesOf(page, this.recipe.sample))));
    return linesOf(view, query).filter((line) => !familiar.has(line));
  }

  /** Throws for a block and for an error status. */
  check({ view, status }: Received): void {
    const blocked = blockReason(200, view.kind === 'html' ? view.page : undefined);
    if (blocked) throw new Fault('blocked', blocked);
    const denied = blockReason(status);
    if (denied) throw new Fault('denied', denied);
    if (status >= 400 && status !== 404 && !REFUSING_STATUSES.has(status)) {
      throw new Fault('session-lost', `The site answered with status ${status}.`);
    }
  }

  isEmpty({ view, status, says, notice, count }: Received, query: Query): boolean {
    const { list } = this.recipe.layout;
    if (list.kind === 'answer') {
      const isOwnPage = view.kind === 'json' || notice !== undefined || this.hasFrame(view);
      return says === 'nothing-found' && (status < 400 ? isOwnPage : list.statuses.includes(status));
    }
    if (REFUSING_STATUSES.has(status)) return false;
    const signatures = (this.recipe.empty ??= []);
    const isAtHome = new URL(urlOf(view)).pathname === new URL(urlOf(this.known[1])).pathname;
    // A server's own "not found" page has the same words, and nothing of the site around them.
    if (
      (says === 'nothing-found' || count.total === 0) &&
      (status !== 404 || view.kind === 'json' || this.hasFrame(view))
    ) {
      const line = masked(notice ?? '', query);
      if (line && signatures.length < MOST_SIGNATURES && !signatures.flat().includes(line)) signatures.push([line]);
      return true;
    }
    const news = this.newsIn(view, query);
    if (news.some((line) => words.trouble.test(line))) return false;
    // A site may say nothing at all. An ended session does the same, but on the form's page.
    const matches = (lines: readonly string[]): boolean =>
      lines.length > 0
        ? lines.every((line) => news.includes(line))
        : news.length === 0 && isAtHome && this.hasFrame(view);
    return signatures.some(matches);
  }

  /** Whether a page that was asked for only in case there is one shows that there is none. */
  isPastEnd({ view, status }: Received, query: Query): boolean {
    return status >= 400 || (view.kind === 'html' && this.newsIn(view, query).length === 0);
  }

  reportsTrouble({ view }: Received, query: Query): boolean {
    return this.newsIn(view, query).some((line) => words.trouble.test(line));
  }

  /**
   * The fault for a first page that is not empty. A site may object to what is typed or left out, but not to a choice
   * from its own lists that it has taken before.
   */
  faultIn(received: Received, query: Query): Fault {
    const { status, says, notice, count } = received;
    const reason = notice ?? (status >= 400 ? `status ${status}` : 'it shows neither records nor a message');
    const isChoice = (name: string) => this.recipe.inputs.find((input) => input.name === name)?.kind === 'list';
    const mustWork = Object.keys(query).every(isChoice) && this.accepted.has(Object.keys(query).sort().join());
    if (count.cutNotice || (says === 'refused' && !mustWork)) return new Fault('not-sent', reason);
    if (mustWork || this.reportsTrouble(received, query) || (count.total ?? 0) > 0) return unrecognised(received);
    const kind = `${status} ${masked(reason, query)}`;
    const times = this.objections.get(kind) ?? 0;
    this.objections.set(kind, times + 1);
    return new Fault(times < 2 ? 'objected' : 'not-sent', reason);
  }

  private hasFrame(view: View): boolean {
    const [own, blank, sample] = [view, ...this.known].map((page) => new Set(linesOf(page, this.recipe.sample)));
    const frame = [...(blank ?? [])].filter((line) => sample?.has(line));
    return frame.filter((line) => own?.has(line)).length * 2 >= frame.length;
  }
}

export const unrecognised = ({ notice }: Received): Fault =>
  new Fault('unrecognised', `The page is neither a list nor the site's "nothing found"${notice ? `: ${notice}` : '.'}`);
