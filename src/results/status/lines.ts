import { type ChildNode, isTag, isText, type ParentNode } from 'domhandler';
import { INLINE } from '../../page/dom.js';
import { clean, isUnseen } from '../html/markup.js';
import type { Item } from '../html/regions.js';

/** The lines of text around a page's records. */
export function linesAround(root: ParentNode, items: readonly Item[]): string[] {
  const listed = new Set<ChildNode>(items.flat());
  const lines: string[] = [];
  let text = '';
  const end = (): void => {
    if ((text = clean(text))) lines.push(text);
    text = '';
  };
  const visit = (parent: ParentNode): void => {
    for (const node of parent.children) {
      if (listed.has(node)) continue;
      if (isText(node)) text += node.data;
      else if (isTag(node) && !isUnseen(node)) {
        if (!INLINE.has(node.name)) end();
        visit(node);
        if (!INLINE.has(node.name)) end();
      }
    }
  };
  visit(root);
  return lines;
}
