import { type Element, isTag, isText, type ParentNode } from 'domhandler';
import { captionOf, isPressable } from '../forms/elements.js';
import { parentElement, UNSEEN } from '../page/dom.js';
import type { Page } from '../page/page.js';

/** One thing that a reader meets on a page: something to press, or a run of text. */
export interface Token {
  /** What is pressed, or what holds the text. */
  readonly element: Element;
  readonly pressable: boolean;
  readonly text: string;
}

const SEPARATORS = /^[\s|,·•/[\]()–-]*$/;
const SMALL_TAGS = new Set(['span', 'li', 'img', 'i', 'td', 'div']);

/** A handler on a wrapper serves the links inside it; one on a leaf makes the leaf a button. */
const isScriptedLeaf = (element: Element): boolean =>
  element.attribs.onclick !== undefined && SMALL_TAGS.has(element.name) && !element.children.some(isTag);

/** The page in reading order, without the marks that only separate a pager's steps. */
export function tokensOf(page: Page): Token[] {
  const tokens: Token[] = [];
  const visit = (parent: ParentNode): void => {
    for (const node of parent.children) {
      if (isText(node)) {
        const element = parentElement(node);
        if (element && !SEPARATORS.test(node.data)) tokens.push({ element, pressable: false, text: node.data.trim() });
      } else if (!isTag(node) || UNSEEN.has(node.name) || node.name === 'select') continue;
      else if (isPressable(node) || isScriptedLeaf(node)) {
        tokens.push({ element: node, pressable: true, text: captionOf(node) || (node.attribs.alt ?? '') });
      } else visit(node);
    }
  };
  visit(page.root);
  return tokens;
}

/** `element` and the wrappers that hold nothing else, such as its `<li>`: a step's state is marked on any of them. */
export function withWrappers(element: Element): Element[] {
  const levels = [element];
  for (let level = parentElement(element); level && levels.length < 3; level = parentElement(level)) {
    if (level.children.filter((node) => isTag(node) || (isText(node) && !SEPARATORS.test(node.data))).length > 1) break;
    levels.push(level);
  }
  return levels;
}
