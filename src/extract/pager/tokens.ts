import { type Element, isTag, isText } from 'domhandler';
import { captionOf, isClickable } from '../../forms/elements.js';
import { childElements, parentElement, UNSEEN } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { type PagerStep, captionStep } from './captions.js';

/** One thing that a reader meets on a page: something to press, or a run of text. */
export interface Token {
  /** What is pressed, or what holds the text. */
  readonly element: Element;
  readonly pressable: boolean;
  readonly text: string;
  /** Where something to press says that it leads. */
  readonly step: PagerStep | undefined;
}

const SEPARATORS = /^[\s|,·•/[\]()–-]*$/;

/** The page in reading order, without the marks that only separate a pager's steps. */
export function tokensOf(page: Page): Token[] {
  const tokens: Token[] = [];
  const visit = (element: Element): void => {
    for (const node of element.children) {
      if (isText(node)) {
        if (!SEPARATORS.test(node.data)) tokens.push({ element, pressable: false, text: node.data, step: undefined });
      } else if (!isTag(node) || UNSEEN.has(node.name) || node.name === 'select') continue;
      else if (isClickable(node)) tokens.push(pressableToken(node));
      else visit(node);
    }
  };
  for (const element of childElements(page.root)) visit(element);
  return tokens;
}

export function pressableToken(element: Element): Token {
  const { title = '', 'aria-label': spoken = title } = element.attribs;
  const text = captionOf(element);
  const written = captionStep(text);
  // A tooltip tells what a picture or an arrow means.
  const hinted = written === undefined || written === 'arrow' || written === 'far' ? captionStep(spoken) : undefined;
  return { element, pressable: true, text, step: hinted === undefined || hinted === 'number' ? written : hinted };
}

/** `element` and the wrappers that hold nothing else, such as its `<li>`: a step's state is marked on any of them. */
export function withWrappers(element: Element): Element[] {
  const levels = [element];
  for (let level = parentElement(element); level && levels.length < 3; level = parentElement(level)) {
    const inner = levels.at(-1);
    if (level.children.some((node) => node !== inner && (isTag(node) || (isText(node) && !SEPARATORS.test(node.data)))))
      break;
    levels.push(level);
  }
  return levels;
}
