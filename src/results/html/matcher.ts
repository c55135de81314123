import { compile } from 'css-select';
import type { AnyNode, Element, ParentNode } from 'domhandler';
import { UsageError } from '../../errors.js';
import { closest, findElements } from '../../page/dom.js';
import { isUnseen } from './markup.js';

/** The elements that match a selector and are not hidden. */
export type Matcher = (root: ParentNode) => Element[];

export function matcherOf(selector: string): Matcher {
  const test = compiled(selector);
  return (root) => findElements(root, (element) => test(element) && !closest(element, isUnseen));
}

function compiled(selector: string): (element: Element) => boolean {
  try {
    return compile<AnyNode, Element>(selector);
  } catch {
    throw new UsageError(`"${selector}" is not a CSS selector. Give --records one that matches each record.`);
  }
}
