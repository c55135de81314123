// Which links may serve a file, judged before anything is sent.
import { type Element, isText } from 'domhandler';
import { captionOf, splitIdentifiers, wordingOf } from '../forms/elements.js';
import { isMarkedAsChange, isUnsafeLink, namesOf } from '../forms/safety.js';
import { pattern, words } from '../text/lexicon.js';

/** The field for the addresses of a record's files, and a hidden one for its links that may turn out to serve one. */
export const FILES = 'files';
export const LINKS = 'links';

const FORMATS = 'pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|xml|epub|zip';
const EXTENSION = new RegExp(`\\.(?:${FORMATS})(?:$|[?#&])`, 'i');
export const DOCUMENT = new RegExp(`${EXTENSION.source}|[/=](?:download|attachment|get_?file|pdf)\\b`, 'i');
const FORMAT = new RegExp(`\\b(?:${FORMATS})\\b`, 'i');
const BRACKETED_FORMAT = new RegExp(`[([][^)\\]]*${FORMAT.source}`, 'i');
/** What programmers call the handler that serves files. */
const NOUNS = 'do[ck](?:ument)?|file|attachment|download|pdf|blob|bitstream';
const MENTION = new RegExp(NOUNS, 'i');
const HINT = new RegExp(`${NOUNS}|${FORMATS}`, 'i');
const HANDLER = new RegExp(`^(?:(?:get|view|show|open|fetch|serve|stream|display|handler|${NOUNS})s? ?)+$`);
const CHANGES = pattern`${words.change}|${words.purchase}`;

/** Whether the last word of a path names such a handler, and no parameter holds a word that may be a command to it. */
export function isFileAddress(href: string): boolean {
  if (!MENTION.test(href)) return false;
  const [path = '', query] = href.split(/[?#]/);
  const last = path.split('/').findLast((segment) => /^[a-z_.-]+$/i.test(segment)) ?? '';
  const name = splitIdentifiers(last.replace(/\.\w+$/, ''));
  const commands = [...new URLSearchParams(query).values()].filter((value) =>
    /^(?!true|false)[a-z_-]{3,}$/i.test(value),
  );
  return MENTION.test(name) && [name, ...commands.map(splitIdentifiers)].every((part) => HANDLER.test(part));
}

/**
 * Whether a link says that it serves a file, by its address, markup, caption or icon, and nothing says that it acts.
 * A record's own link has its title for a caption, in which a format may only be the subject: "XML parser".
 */
export function isFileLink(link: Element, href: string, isOwn = false): boolean {
  const { download, type = '', title = '' } = link.attribs;
  const { firstChild: text } = link;
  // Most links are a plain title, which one test settles.
  const isBare = text && isText(text) && !text.next && download === undefined && type === '';
  if (isBare && !HINT.test(`${href} ${text.data} ${title} ${link.attribs.class ?? ''}`)) return false;
  const isPlain = EXTENSION.test(href) || download !== undefined || type.startsWith('application/');
  const caption = wordingOf(link);
  const isAddressed = isPlain || isFileAddress(href);
  const namesFormat = isOwn ? BRACKETED_FORMAT.test(caption) : FORMAT.test(`${caption} ${namesOf(link)}`);
  if (!isAddressed && !DOCUMENT.test(href) && !namesFormat) return false;
  if (isMarkedAsChange(link) || isUnsafeLink(href, captionOf(link))) return false;
  // "Order (PDF)" is a document, and "Order a PDF" may be a purchase.
  return (
    isPlain || (!CHANGES.test(caption) && (isAddressed || BRACKETED_FORMAT.test(caption) || !words.edit.test(caption)))
  );
}
