import { compile } from 'css-select';
import type { AnyNode, Element } from 'domhandler';
import { messageOf, UsageError } from '../errors.js';
import { childElements, findElements, parentElement } from './dom.js';
import type { Page } from './page.js';

/** Names that can stand in a selector as they are, and that a build or a passing state is unlikely to change. */
const isSteady = (name: string): boolean =>
  /^[a-z][a-z_-]*$/i.test(name) && !/active|disabled|focus|hover|selected/i.test(name);

/** `flag` is the one with which a user gives such a selector. */
export function select({ root }: Page, selector: string, flag = '--next'): Element[] {
  let matches;
  try {
    matches = compile<AnyNode, Element>(selector);
  } catch (error) {
    throw new UsageError(`${flag} needs a CSS selector, and "${selector}" is none: ${messageOf(error)}`);
  }
  return findElements(root, matches);
}

/** The ways to describe `element` by itself, the likeliest to last first. */
function traitsOf({ name, attribs }: Element): string[] {
  const quoted = ['name', 'aria-label', 'title', 'alt', 'data-icon', 'data-testid', 'src'].flatMap((key) =>
    /^[^\d"\\\n]{1,60}$/.test(attribs[key] ?? '') ? `[${key}="${attribs[key] ?? ''}"]` : [],
  );
  const classes = (attribs.class ?? '').split(/\s+/).filter(isSteady);
  const id = isSteady(attribs.id ?? '') ? [`#${attribs.id ?? ''}`] : [];
  return [...id, ...quoted, ...classes.map((each) => `.${each}`)].map((trait) => name + trait);
}

/** A selector that finds `element` on other pages of the site too: by its own names or its icon's, else by its place. */
export function selectorOf(element: Element, page: Page): string {
  const inner = findElements(element)
    .flatMap(traitsOf)
    .map((trait) => `${element.name}:has(> ${trait}, > * > ${trait})`);
  const parent = parentElement(element);
  // A pager is often shown twice, above and below its list.
  const singlesOut = (selector: string): boolean => {
    const [first, second, third] = select(page, selector);
    return first === element && second?.parent !== element.parent && !third;
  };
  const own = [...traitsOf(element), ...inner].find(singlesOut);
  if (own !== undefined || !parent || parent.name === 'html') return own ?? element.name;
  const siblings = childElements(parent);
  // What stands before a pager's "next" comes and goes, so its place is counted from the end.
  return `${selectorOf(parent, page)} > ${element.name}:nth-last-child(${siblings.length - siblings.indexOf(element)})`;
}
