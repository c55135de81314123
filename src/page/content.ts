import { type Element, isTag, isText, type ParentNode } from 'domhandler';
import { findElement, findElements, INLINE, isMain, textOf, tidy, UNSEEN } from './dom.js';
import type { Page } from './page.js';
import { hashText } from './signature.js';

/** A paragraph, a heading, a table row: a run of text that stands alone. */
export interface Section {
  /** Its place in the site's template: a hash of the elements above it. */
  readonly slot: number;
  readonly text: string;
  /** Most of its text is that of links. */
  readonly linked: boolean;
}

export interface Content {
  readonly title: string;
  /** The page's language tag, or ''. */
  readonly language: string;
  readonly sections: readonly Section[];
  /** The main content's pictures, which tell apart pages that have no words of their own. */
  readonly images: readonly Pick<Section, 'slot' | 'text'>[];
}

/** A longer section is prose, and no line that a template fills with a date or a number. */
export const LONGEST_FORMULA = 160;

const AROUND_CONTENT = new Set(['nav', 'aside', 'dialog', 'select', 'button', 'textarea']);
const AROUND_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'complementary', 'search', 'dialog', 'menu']);
/** Within these, a header or a footer belongs to the content. */
const SECTIONING = new Set(['main', 'article', 'section']);
/** A row is one section: single cells repeat all over a site and say nothing alone. */
const CELLS = new Set(['td', 'th']);

/** A page's main content, without what its markup sets apart as menus, side bars, headers and footers. */
export function readContent({ root }: Page): Content {
  const mains = findElements(root, isMain);
  const main = mains.length === 1 ? mains[0] : undefined;
  let content = collect(main ?? root, isAroundContent);
  if (content.sections.length === 0) content = collect(root, () => false);
  const title = findElement(root, ({ name }) => name === 'title') ?? findElement(root, ({ name }) => name === 'h1');
  const language = findElement(root, ({ name }) => name === 'html')?.attribs.lang ?? '';
  return { title: title ? textOf(title) : '', language, ...content };
}

export const lengthOf = ({ sections }: Content): number => sections.reduce((sum, { text }) => sum + text.length, 0);

const isAroundContent = ({ name, attribs }: Element, sectioned: boolean): boolean =>
  AROUND_CONTENT.has(name) ||
  AROUND_ROLES.has(attribs.role ?? '') ||
  (!sectioned && (name === 'header' || name === 'footer'));

function collect(root: ParentNode, isLeftOut: typeof isAroundContent): Pick<Content, 'sections' | 'images'> {
  const sections: Section[] = [];
  const images: Content['images'][number][] = [];
  let run = '';
  let captions: string[] = [];
  let hasOwnWords = false;

  const endSection = (slot: number): void => {
    const linkedLength = captions.reduce((sum, caption) => sum + caption.trim().length, 0);
    // Links that merely stand side by side say the same in any selection and order.
    for (const part of hasOwnWords || captions.length < 2 ? [run] : captions) {
      const text = part && tidy(part.replaceAll('\0', ''));
      if (text) sections.push({ slot, text, linked: linkedLength * 2 > text.length });
    }
    [run, captions, hasOwnWords] = ['', [], false];
  };
  const visit = (node: ParentNode, slot: number, inLink: boolean, sectioned: boolean): void => {
    for (const child of node.children) {
      if (isText(child)) {
        run += child.data;
        if (inLink) captions.push((captions.pop() ?? '') + child.data);
        else hasOwnWords ||= /[\p{L}\p{N}]/u.test(child.data);
      }
      if (!isTag(child) || UNSEEN.has(child.name) || isLeftOut(child, sectioned)) continue;
      const { name, attribs } = child;
      if (name === 'img' && attribs.src) images.push({ slot: slotBelow(slot, child), text: attribs.src });
      if (INLINE.has(name) || CELLS.has(name) || name === 'img') {
        if (!INLINE.has(name)) run += ' ';
        if (name === 'a') captions.push('');
        visit(child, slot, inLink || name === 'a', sectioned);
      } else {
        const inner = slotBelow(slot, child);
        endSection(slot);
        visit(child, inner, inLink, sectioned || SECTIONING.has(name));
        endSection(inner);
      }
    }
  };
  visit(root, 0, false, isTag(root));
  endSection(0);
  return { sections, images };
}

/** Numbers are left out, and so is the body's class: both often name the page and not the place. */
function slotBelow(slot: number, { name, attribs }: Element): number {
  const label = name === 'body' || name === 'html' ? '' : (attribs.id ?? attribs.class?.split(' ', 1)[0] ?? '');
  return hashText(label ? `${name} ${label.replace(/\d+/g, '')}` : name, slot);
}
