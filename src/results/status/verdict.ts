import { EDGE, type Line } from './lines.js';
import { BROKEN_RULE, NOTHING, REQUEST, SUGGESTION, TOO_MANY, TROUBLE } from './words.js';

/** What a page without records has to say. */
export interface Message {
  readonly notice?: string;
  readonly says?: 'nothing-found' | 'refused';
}

/** A line, and its text in lower case without the query's own words. */
export interface Said extends Line {
  readonly words: string;
}

const saying = (source: string): ((line: Said) => boolean) => {
  const pattern = new RegExp(source, 'u');
  return ({ words }) => pattern.test(words);
};

export const saysTrouble = saying(TROUBLE);
export const saysNothing = saying(NOTHING);
const suggests = saying(SUGGESTION);
const breaksRule = saying(BROKEN_RULE);
/** Advice such as "use at least two words" follows many an empty answer, so a rule counts first only if it comes first. */
const SIGNS: readonly (readonly [(line: Said) => boolean, Message['says']])[] = [
  [saysTrouble, undefined],
  [saying(TOO_MANY), 'refused'],
  [(line) => breaksRule(line) && (line.alert || saysNothing(line)), 'refused'],
  [(line) => saysNothing(line) || breaksRule(line), 'nothing-found'],
  [saying(REQUEST), 'refused'],
  [({ alert }) => alert, 'refused'],
];
const LONGEST_NOTICE = 300;

const noticeOf = (lines: readonly Line[]): string =>
  lines
    .map(({ text }) => text.replaceAll(EDGE, ''))
    .join(' ')
    .slice(0, LONGEST_NOTICE);

/** `lines` are those that the untouched form page lacks. */
export function messageIn(lines: readonly Said[]): Message {
  const central = lines.filter(({ aside, alert }) => alert || !aside);
  for (const [test, says] of SIGNS) {
    const line = central.find(test);
    if (!line) continue;
    const notice = noticeOf([line]);
    return says ? { notice, says: says === 'nothing-found' && !saysNothing(line) ? 'refused' : says } : { notice };
  }
  return central.length > 0 ? { notice: noticeOf(central) } : {};
}

/** Whether the lines before a list say that nothing was found, and that what follows is on offer instead. */
export function offersSuggestions(lines: readonly Said[]): boolean {
  const above = lines.filter(({ aside }) => !aside);
  const at = above.findIndex(saysNothing);
  return at >= 0 && above.slice(at).some(suggests);
}
