import type { Element } from 'domhandler';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { childElements } from './dom.js';

const SHORTEST_PIECE = 400;
const MOST_PIECES = 16;

/**
 * The markup that a site's pages share byte for byte: head, menus, footer. It is most of a typical page, and finding
 * it again costs a small part of parsing it.
 */
export class Boilerplate {
  /** In document order. Each is the whole content of one element, so the tree around it stays as it was. */
  private constructor(private readonly pieces: readonly string[]) {}

  /** What `one` shares with `other`, less the pieces without which it no longer `readsTheSame`. */
  static sharedBy(one: string, other: string, readsTheSame: (lighter: string) => boolean): Boilerplate {
    const root = parse(one, { treeAdapter: adapter, sourceCodeLocationInfo: true });
    const sharedIn = (element: Element): string[] => {
      const { startTag, endTag } = adapter.getNodeSourceCodeLocation(element) ?? {};
      const content = startTag && endTag ? one.slice(startTag.endOffset, endTag.startOffset) : undefined;
      if (content !== undefined && content.length < SHORTEST_PIECE) return [];
      return content && other.includes(content) ? [content] : childElements(element).flatMap(sharedIn);
    };
    const shared = childElements(root).flatMap(sharedIn);
    const longest = shared.toSorted((a, b) => b.length - a.length).slice(0, MOST_PIECES);
    let pieces = shared.filter((piece) => longest.includes(piece));
    const isSafe = (some: string[]) => readsTheSame(new Boilerplate(some).removeFrom(one));
    if (!isSafe(pieces))
      pieces = pieces.reduce<string[]>((safe, piece) => (isSafe([...safe, piece]) ? [...safe, piece] : safe), []);
    return new Boilerplate(pieces);
  }

  removeFrom(html: string): string {
    let [lighter, from] = ['', 0];
    for (const piece of this.pieces) {
      const at = html.indexOf(piece, from);
      if (at < 0) continue;
      lighter += html.slice(from, at);
      from = at + piece.length;
    }
    return lighter + html.slice(from);
  }
}
