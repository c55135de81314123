import { type Element, isTag, isText } from 'domhandler';
import { childElements, findElement } from '../../page/dom.js';
import { isCell, mainClass, nextElement, textIn } from './markup.js';

const LONGEST = 40;
const WHOLE = /^(\p{L}[^:：]{0,39}?)\s?[:：]$/u;
const LEADING = /^[\s|·•,;–-]{0,200}(\p{L}[^:：\n]{0,39}?)\s?(?:：|:(?![/\d]))\s*/u;
export const LEADING_COLON = /^\s?(?:：|:(?![/:\d]))/;
/** Where a further label may begin within a line. */
export const NEXT_LABEL = /(?<=[|·•;,])(?=\s+\p{L}[^:：|·•;,]{0,39}[:：])/u;
const LABEL_CLASS = /(?:^|[-_])(?:label|key|term)$/i;
const VALUE_CLASS = /(?:^|[-_])(?:value|data|content|items?)$/i;

export const hasColon = (text: string): boolean => text.includes(':') || text.includes('：');

/** "Price: 5" as "Price" and "5". */
export function leadingLabel(text: string): [label: string, rest: string] | undefined {
  const [prefix, label] = LEADING.exec(text) ?? [];
  return prefix && label ? [label, text.slice(prefix.length)] : undefined;
}

/** The label that `element` is for what follows it, if it is one. */
export function labelIn(element: Element): string | undefined {
  if (!element.next || element.children.length > 3 || element.name === 'a') return undefined;
  const isMarked = isMarkedAsLabel(element);
  if (!isMarked && !(endsWithColon(element) && (!isCell(element) || isInLabelColumn(element)))) return undefined;
  const text = textIn(element);
  const isPlain = isMarked && text.length <= LONGEST && /^\p{L}/u.test(text);
  return findElement(element, ({ name }) => name === 'a')
    ? undefined
    : (WHOLE.exec(text)?.[1] ?? (isPlain ? text : undefined));
}

/** The words of an element whose colon stands just after it. */
export function wordsBeforeColon(element: Element): string | undefined {
  const { name, next } = element;
  if (name === 'a' || !next || !isText(next) || !LEADING_COLON.test(next.data)) return undefined;
  return WHOLE.exec(`${textIn(element)}:`)?.[1];
}

function isMarkedAsLabel(element: Element): boolean {
  const { name, parent } = element;
  const byClass = name !== 'dt' && name !== 'th';
  if (byClass && !LABEL_CLASS.test(mainClass(element))) return false;
  const value = nextElement(element);
  if (!value || !parent) return false;
  if (byClass) return VALUE_CLASS.test(mainClass(value));
  return name === 'dt' ? value.name === 'dd' : value.name === 'td' && childElements(parent).length === 2;
}

function endsWithColon({ lastChild }: Element): boolean {
  for (let node = lastChild; node; node = node.prev) {
    if (isTag(node)) return endsWithColon(node);
    const text = isText(node) ? node.data.trimEnd() : '';
    if (text) return text.endsWith(':') || text.endsWith('：');
  }
  return false;
}

/** In a wider row of columns, a cell that ends with a colon is still a value. */
function isInLabelColumn(cell: Element): boolean {
  const cells = cell.parent ? childElements(cell.parent) : [];
  return cells.length <= 3 || cells.every((other, i) => i % 2 === 1 || endsWithColon(other) || !textIn(other));
}
