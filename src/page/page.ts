import { type Document, Element, isText, type ParentNode, Text } from 'domhandler';
import { Parser } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { PageSkipped } from '../errors.js';
import { findElement } from './dom.js';
import { QuickTokenizer } from './tokenizer.js';

/** Twice what Chromium nests. It also keeps every recursive walk of a page within the stack. */
export const MAX_NESTING = 1024;

export interface Page {
  readonly url: string;
  /** What relative links resolve against. */
  readonly base: string;
  /** The charset that the page came in, and that its forms are sent in. */
  readonly charset: string;
  readonly root: Document;
}

/** The stock adapter reads index -1 of an empty array, which V8 looks up slowly, as a property's name. */
const lastChildOf = ({ children }: ParentNode) => (children.length > 0 ? children[children.length - 1] : undefined);

const treeAdapter: typeof adapter = {
  ...adapter,
  createElement(name, namespace, attributes) {
    // The stock adapter builds two more objects an element for XML namespaces, which nothing here reads.
    const attribs: Record<string, string> = {};
    for (const attribute of attributes) attribs[attribute.name] = attribute.value;
    const element = new Element(name, attribs, []);
    element.namespace = namespace;
    return element;
  },
  adoptAttributes(element, attributes) {
    for (const { name, value } of attributes) element.attribs[name] ??= value;
  },
  appendChild(parent, node) {
    const last = lastChildOf(parent);
    if (last) {
      last.next = node;
      node.prev = last;
      parent.children.push(node);
    } else parent.children = [node];
    node.parent = parent;
  },
  insertText(parent, text) {
    const last = lastChildOf(parent);
    if (last && isText(last)) last.data += text;
    else treeAdapter.appendChild(parent, new Text(text));
  },
};

export function parsePage(html: string, url: string, charset = 'utf-8'): Page {
  let depth = 0;
  const parser = new Parser({
    treeAdapter: {
      ...treeAdapter,
      onItemPush() {
        if (++depth > MAX_NESTING) throw new PageSkipped('too-deep', `${url} nests over ${MAX_NESTING} elements deep.`);
      },
      onItemPop() {
        depth--;
      },
    },
  });
  parser.tokenizer = new QuickTokenizer({}, parser);
  parser.tokenizer.write(html, true);
  const root = parser.document;
  const head = findElement(root, ({ name }) => name === 'head');
  const baseHref = head && findElement(head, ({ name }) => name === 'base')?.attribs.href;
  return { url, base: (baseHref && resolveUrl(baseHref, url)) || url, charset, root };
}

/** The absolute form of `href`, or undefined if it is no address. */
export const resolveUrl = (href: string, base: string): string | undefined => URL.parse(href, base)?.href;
