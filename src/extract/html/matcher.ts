import { compile } from 'css-select';
import { type AnyNode, type Element, isTag, type ParentNode } from 'domhandler';
import { UsageError } from '../../errors.js';

import { isUnseen } from './markup.js';

/** The elements that match a selector and are not hidden. */
export type Matcher = (root: ParentNode) => Element[];

export function matcherOf(selector: string): Matcher {
  const test = compiled(selector);
  return (root) => {
    const found: Element[] = [];
    const visit = (parent: ParentNode): void => {
      for (const child of parent.children) {
        if (!isTag(child) || isUnseen(child)) continue;
        if (test(child)) found.push(child);
        visit(child);
      }
    };
    visit(root);
    return found;
  };
}

function compiled(selector: string): (element: Element) => boolean {
  try {
    return compile<AnyNode, Element>(selector);
  } catch {
    throw new UsageError(`"${selector}" is not a CSS selector. Give --records one that matches each record.`);
  }
}
