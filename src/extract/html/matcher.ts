import { compile } from 'css-select';
import { type AnyNode, type Element, isTag, type ParentNode } from 'domhandler';
import { UsageError } from '../../errors.js';
import { textOf } from '../../page/dom.js';
import { resolveUrl } from '../../page/page.js';
import type { Json } from '../answer.js';
import { own } from '../values.js';
import { elementsOf, isUnseen, type Item } from './markup.js';

export interface Matcher {
  readonly test: (element: Element) => boolean;
  /** The elements below `root` that match and are not hidden. */
  readonly all: (root: ParentNode) => Element[];
}

export function matcherOf(selector: string): Matcher {
  const test = compiled(selector);
  const collect = (parent: ParentNode, found: Element[]): Element[] => {
    for (const child of parent.children) {
      if (!isTag(child) || isUnseen(child)) continue;
      if (test(child)) found.push(child);
      collect(child, found);
    }
    return found;
  };
  return { test, all: (root) => collect(root, []) };
}

function compiled(selector: string): (element: Element) => boolean {
  try {
    return compile<AnyNode, Element>(selector);
  } catch {
    throw new UsageError(`"${selector}" is not a CSS selector.`);
  }
}

/** Reads the user's `CSS` or `CSS@attribute` in a record. Several matches give a list, and none gives null. */
export function customField(choice: string): (item: Item, base: string) => Json {
  const [, selector = '', attribute] = /^(.*?)(?:@([\w:-]+))?$/s.exec(choice.trim()) ?? [];
  const test = selector ? compiled(selector) : undefined;
  return (item, base) => {
    // What the user names is read even if it is hidden.
    const found = test ? elementsOf(item).filter(test) : [item[0]];
    const values = found.flatMap((element) => {
      const value = attribute ? own(element.attribs, attribute.toLowerCase()) : textOf(element);
      return value ? ((attribute === 'href' || attribute === 'src') && resolveUrl(value, base)) || value : [];
    });
    return values.length > 1 ? values : (values[0] ?? null);
  };
}
