import type { Element } from 'domhandler';
import { type Content, readContent } from './content.js';
import { findElement } from './dom.js';
import { type PageLinks, readLinks } from './links.js';
import type { Page } from './page.js';
import { type Print, printsOf } from './volatile.js';

/** A page as a crawl reads it. */
export interface PageView extends PageLinks {
  readonly page: Page;
  readonly content: Content;
  readonly prints: readonly Print[];
}

/** `robotsHeader` is the reply's X-Robots-Tag. */
export function viewOf(page: Page, robotsHeader?: string): PageView {
  const content = readContent(page);
  return { page, content, prints: printsOf(content), ...readLinks(page, robotsHeader) };
}

/** Other types, such as `application/ld+json`, are data. */
const runs = ({ name, attribs: { type } }: Element): boolean =>
  name === 'script' && (!type || /script|module/i.test(type));

export const hasScripts = ({ root }: Page): boolean => findElement(root, runs) !== undefined;
