import { type AnyNode, type Element, hasChildren, isTag, isText, type ParentNode } from 'domhandler';

/** Elements whose content a reader never sees as text. */
export const UNSEEN = new Set(['script', 'style', 'noscript', 'template', 'head', 'svg', 'iframe', 'object']);

/** Elements that run on within a line, so that no space separates them from their neighbours. */
export const INLINE = new Set(
  'a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q s samp small span strike strong sub sup time tt u var wbr'.split(
    ' ',
  ),
);

export const isMain = ({ name, attribs }: Element): boolean => name === 'main' || attribs.role === 'main';

export const childElements = (node: ParentNode): Element[] => node.children.filter(isTag);

export const parentElement = ({ parent }: AnyNode): Element | undefined =>
  parent && isTag(parent) ? parent : undefined;

/** The elements below `root` that pass `test`, in document order. */
export function findElements(root: ParentNode, test: (element: Element) => boolean = () => true): Element[] {
  const found: Element[] = [];
  const visit = (node: ParentNode): void => {
    for (const child of node.children) {
      if (!isTag(child)) continue;
      if (test(child)) found.push(child);
      visit(child);
    }
  };
  visit(root);
  return found;
}

export function findElement(root: ParentNode, test: (element: Element) => boolean): Element | undefined {
  for (const child of root.children) {
    if (!isTag(child)) continue;
    const found = test(child) ? child : findElement(child, test);
    if (found) return found;
  }
  return undefined;
}

/** `element` itself or its nearest ancestor that passes `test`. */
export function closest(element: Element, test: (element: Element) => boolean): Element | undefined {
  let current: Element | undefined = element;
  while (current && !test(current)) current = parentElement(current);
  return current;
}

/** `element` and the elements around it, the innermost first, `most` in all. */
export function lineageOf(element: Element | undefined, most = Infinity): Element[] {
  const found: Element[] = [];
  for (let at = element; at && found.length < most; at = parentElement(at)) found.push(at);
  return found;
}

export const contains = (outer: Element, inner: Element): boolean =>
  closest(inner, (element) => element === outer) !== undefined;

/** `text` on one line, with single spaces. Most text is so already, and the test is quicker than replacing. */
export const tidy = (text: string): string =>
  (/[^\S ]| {2}/.test(text) ? text.replace(/\s{2,}|[^\S ]/g, ' ') : text).trim();

/** The text that a reader sees in `node`, on one line. */
export const textOf = (node: AnyNode): string => tidy(rawText(node));

function rawText(node: AnyNode): string {
  if (isText(node)) return node.data;
  if (!hasChildren(node) || (isTag(node) && UNSEEN.has(node.name))) return '';
  let text = '';
  for (const child of node.children) text += rawText(child);
  return isTag(node) && INLINE.has(node.name) ? text : ` ${text} `;
}

/**
 * Set on controls and links in a browser's snapshot of a page, and absent from pages that came over HTTP.
 * `handle` leads back to the live element; `invisible` says that it takes up no room on screen; `pointer`, that only
 * the mouse cursor shows that it can be pressed.
 */
export const SNAPSHOT_MARKS = {
  handle: 'data-deeptrawl-handle',
  invisible: 'data-deeptrawl-invisible',
  pointer: 'data-deeptrawl-pointer',
} as const;
