// The words of every language, from the files in lexicon/. Its README defines the meanings and the syntax.
import { readdirSync, readFileSync } from 'node:fs';
import { groupBy } from '../collections.js';
import { PACKAGE_ROOT } from '../version.js';

const MEANINGS = [
  ...['search', 'filter', 'results', 'continue', 'proceed', 'reset', 'any', 'choose', 'sort', 'newestFirst'],
  ...['searchCaption', 'showCaption', 'go', 'and', 'frequency', 'file'],
  ...['pageSize', 'prefix', 'from', 'to', 'date', 'day', 'month', 'year', 'keywords', 'facet', 'preference'],
  ...['signIn', 'signOut', 'userName', 'oneTimeCode', 'account', 'enrol', 'mailing', 'purchase'],
  ...['voucher', 'edit', 'commit', 'ending', 'change', 'command', 'email', 'personal'],
  ...['cookies', 'terms', 'accept', 'iAccept', 'haveRead', 'refuse', 'necessary', 'optional', 'dismiss', 'settings'],
  ...['next', 'previous', 'last', 'older', 'more', 'page', 'pagerFiller', 'seeAll', 'details'],
  ...['records', 'found', 'inAll', 'through', 'outOf', 'about', 'orMore', 'showing', 'elsewhere', 'atMost'],
  ...['firstOnes', 'shown', 'tooMany', 'filteredFrom', 'none', 'data', 'nothing', 'suggestion', 'offer', 'widened'],
  ...['sponsored', 'loading', 'brokenRule', 'request', 'trouble', 'challenge', 'denial'],
  ...['code', 'sharedCode', 'relevance', 'timeLeft', 'age', 'thousand', 'tenThousand', 'million'],
] as const;

export type Meaning = (typeof MEANINGS)[number];

/** A pattern that ignores case, and is compiled when it is first used. */
export class Wording {
  private built?: string;
  private readonly compiled = new Map<string, RegExp>();

  constructor(private readonly build: () => string) {}

  /** For a regular expression with the `u` flag, over text in lower case. */
  get source(): string {
    return (this.built ??= `(?:${this.build()})`);
  }

  /** Whether it stands anywhere in `text`. */
  test(text: string): boolean {
    return this.regExp('', '').test(lower(text));
  }

  exec(text: string): RegExpExecArray | null {
    return this.regExp('', '').exec(lower(text));
  }

  /** Whether `text` begins with it, signs and numbers aside. */
  opens(text: string): boolean {
    return this.regExp('^\\P{L}*', '').test(lower(text));
  }

  /** Whether it is all that `text` says, signs and numbers aside. */
  is(text: string): boolean {
    return this.regExp('^\\P{L}*', '\\P{L}*$').test(lower(text));
  }

  private regExp(before: string, after: string): RegExp {
    const key = after || before;
    let found = this.compiled.get(key);
    if (!found) this.compiled.set(key, (found = new RegExp(before + this.source + after, 'u')));
    return found;
  }
}

/** The Turkish İ leaves its dot behind in lower case. */
function lower(text: string): string {
  const lowered = text.toLowerCase();
  return lowered.includes('\u0307') ? lowered.replaceAll('i\u0307', 'i') : lowered;
}

/** Composes a regular expression of meanings: pattern`^${words.page} \d+`. Backslashes are written once. */
export const pattern = (parts: TemplateStringsArray, ...values: (Wording | string)[]): Wording =>
  new Wording(() => String.raw(parts, ...values.map((value) => (typeof value === 'string' ? value : value.source))));

/** Each meaning in all languages at once, since pages often declare no language or the wrong one. */
export const words = Object.fromEntries(
  MEANINGS.map((meaning) => [meaning, new Wording(() => compileEntries(entriesOf(meaning)))]),
) as Readonly<Record<Meaning, Wording>>;

const FOLDER = new URL('lexicon/', PACKAGE_ROOT);
let lexicon: (readonly [meaning: string, entries: string])[] | undefined;

function entriesOf(meaning: Meaning): string[] {
  lexicon ??= readdirSync(FOLDER)
    .filter((file) => file.endsWith('.txt'))
    .flatMap((file) => parseLexicon(readFileSync(new URL(file, FOLDER), 'utf8'), file));
  const entries = lexicon.flatMap(([name, list]) => (name === meaning ? list.split(/[,\n]/) : []));
  return [...new Set(entries.map((entry) => lower(entry.trim()).normalize()).filter(Boolean))];
}

/** The meanings in one file, each with the text of its entries. */
export function parseLexicon(text: string, file: string): [meaning: string, entries: string][] {
  const blocks = text.replace(/^\uFEFF?#.*/gm, '').split(/\n(?=\S)/);
  return blocks
    .filter((block) => block.trim())
    .map((block) => {
      const [name = '', entries] = block.trim().split(/:(.*)/s);
      if (entries !== undefined && MEANINGS.some((meaning) => meaning === name)) return [name, entries];
      throw new Error(`lexicon/${file}: "${name}" is not a meaning. lexicon/README.md lists them.`);
    });
}

/** Letters of the scripts that put spaces between words. Ranges match several times faster than \p{L}. */
const LETTER = '[a-zß-öø-\u052fא-ת\u0620-\u065f\u066e-\u06d3\u0900-\u0963\u0980-\u09e3\u1e00-\u1fff]';
const SPACED = new RegExp(LETTER);
const GAP = '[^.!?。]{0,40}?';
const SYNTAX: Readonly<Record<string, string>> = {
  '*': `${LETTER}*`,
  '#': '\\d+',
  ' ': '[ -]?',
  "'": "['’]",
  '(': '(?:',
  '[': '(?:',
  ']': ')?',
};
/** A short word without its accents is too often a word of another language. */
const SHORTEST_WITHOUT_ACCENTS = 6;

const compileEntry = (entry: string): string =>
  entry.replace(/ ?… ?|[*# '([\]\\^$.+?{}à-žά-ώё]/g, (sign) => {
    if (sign.includes('…')) return sign.replace('…', GAP);
    if (sign < 'à') return SYNTAX[sign] ?? `\\${sign}`;
    return entry.length < SHORTEST_WITHOUT_ACCENTS ? sign : `[${sign}${sign.normalize('NFD').charAt(0)}]`;
  });

function compileGroup(entries: readonly string[], spaced: boolean): string {
  const cores = `(?:${entries.map((entry) => compileEntry(entry.replace(/^\*|\*$/g, ''))).join('|')})`;
  const [lead, trail] = [0, -1].map((at) => (entries[0]?.at(at) === '*' ? `${LETTER}*` : ''));
  return spaced ? `(?<!${LETTER})${lead ?? ''}${cores}${trail ?? ''}(?!${LETTER})` : cores;
}

/** A pattern for any of `entries`, as whole words where their script has spaces. */
export function compileEntries(entries: readonly string[]): string {
  const exceptions = entries.filter((entry) => entry.startsWith('!')).map((entry) => entry.slice(1));
  // Entries that share their outer stars share one pattern for them, which keeps the whole small.
  const groups = groupBy(
    entries.filter((entry) => !entry.startsWith('!')),
    (entry) => (SPACED.test(entry) ? [entry.startsWith('*'), entry.endsWith('*')].join() : ''),
  );
  const source = [...groups].map(([stars, group]) => compileGroup(group, stars !== '')).join('|');
  if (exceptions.length === 0) return source;
  const excepted = compileEntries(exceptions);
  return `(?!${excepted})(?:${source})(?<!${excepted})`;
}
