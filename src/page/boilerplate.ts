import type { Element } from 'domhandler';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { childElements } from './dom.js';

const SHORTEST_PIECE = 400;
const MOST_PIECES = 16;

/** The content of one element, split where its options have their attributes: those show each page's own query. */
type Piece = readonly string[];

const pieceOf = (content: string): Piece => content.split(/(?<=<option\b)[^>]*(?=>)/);

/** Where `piece` next begins and ends. */
function find([first = '', ...rest]: Piece, html: string, from = 0): [start: number, end: number] | undefined {
  for (let start = html.indexOf(first, from); start >= 0; start = html.indexOf(first, start + 1)) {
    let end = start + first.length;
    const follows = (part: string): boolean => {
      const at = html.indexOf('>', end);
      end = at + part.length;
      return at >= 0 && html.startsWith(part, at);
    };
    if (rest.every(follows)) return [start, end];
  }
  return undefined;
}

/**
 * The markup that a site's pages share: head, menus, search form, footer. It is most of a typical page, and finding it
 * again costs a small part of parsing it.
 */
export class Boilerplate {
  /** In document order. Each is the whole content of one element, so the tree around it stays as it was. */
  private constructor(private readonly pieces: readonly Piece[]) {}

  /** What `one` shares with `other`, less the pieces without which it no longer `readsTheSame`. */
  static sharedBy(one: string, other: string, readsTheSame: (lighter: string) => boolean): Boilerplate {
    const root = parse(one, { treeAdapter: adapter, sourceCodeLocationInfo: true });
    const sharedIn = (element: Element): string[] => {
      const { startTag, endTag } = adapter.getNodeSourceCodeLocation(element) ?? {};
      const content = startTag && endTag ? one.slice(startTag.endOffset, endTag.startOffset) : undefined;
      if (content !== undefined && content.length < SHORTEST_PIECE) return [];
      return content && find(pieceOf(content), other) ? [content] : childElements(element).flatMap(sharedIn);
    };
    const shared = childElements(root).flatMap(sharedIn);
    const longest = shared.toSorted((a, b) => b.length - a.length).slice(0, MOST_PIECES);
    let pieces = shared.filter((content) => longest.includes(content)).map(pieceOf);
    const isSafe = (some: Piece[]) => readsTheSame(new Boilerplate(some).removeFrom(one));
    if (!isSafe(pieces))
      pieces = pieces.reduce<Piece[]>((safe, piece) => (isSafe([...safe, piece]) ? [...safe, piece] : safe), []);
    return new Boilerplate(pieces);
  }

  removeFrom(html: string): string {
    let [lighter, from] = ['', 0];
    for (const piece of this.pieces) {
      const [start, end] = find(piece, html, from) ?? [from, from];
      lighter += html.slice(from, start);
      from = end;
    }
    return lighter + html.slice(from);
  }
}
