// parse5 reads a character at a time, which was a fifth of a harvest's work. Nearly all markup is plain enough to be
// read a tag at a time. All else, and the building of the tree, stays with parse5.
import { html, Token, Tokenizer, TokenizerMode } from 'parse5';

const { START_TAG, END_TAG, CHARACTER, WHITESPACE_CHARACTER } = Token.TokenType;

/** Each leaves out capitals in names, character references, NUL and carriage returns, all of which parse5 rewrites. */
const TAG_NAME = /[a-z][a-z\d-]*/y;
const ATTRIBUTE = /[ \n\t]+([a-z][a-z\d:_-]*)(?:="([^"&\0\r]*)"|(?=[ \n\t]+[a-z]|>))/y;
const TAG_END = /[ \n\t]*\/?>/y;
const SPACE = /[ \n\t\f]+/y;
const TEXT = /[^<&\0\r]+/y;

/** Looking for a repeated name takes the square of this. */
const MOST_ATTRIBUTES = 32;

/** Where `pattern` ends if it matches at `at`, else 0. */
function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** V8 lets a longer part of a string share the whole, so one stored value would keep its page in memory. */
const copyOf = (part: string): string => (part.length < 13 ? part : ` ${part}`.slice(1));

/** It keeps no source locations. */
export class QuickTokenizer extends Tokenizer {
  protected override _stateData(codePoint: number): void {
    const { preprocessor } = this;
    const { html: text, pos: from } = preprocessor;
    let at = from;
    // After a carriage return or within a surrogate pair, the code point is not the one at `from`.
    if (text.charCodeAt(from) === codePoint) {
      for (let end; this.state === TokenizerMode.DATA && (end = this.#read(text, at)); ) at = end;
    }
    if (at === from) super._stateData(codePoint);
    else preprocessor.pos = at - 1;
  }

  /** Each of these hands on one token and returns where it ends, or returns 0. */
  #read(text: string, at: number): number {
    if (text[at] === '<') return this.#readTag(text, at);
    const space = endOf(SPACE, text, at);
    const end = space || endOf(TEXT, text, at);
    if (end === 0) return 0;
    if (this.currentCharacterToken) this._emitCurrentCharacterToken(null);
    const chars = copyOf(text.slice(at, end));
    if (space) this.handler.onWhitespaceCharacter({ type: WHITESPACE_CHARACTER, chars, location: null });
    else this.handler.onCharacter({ type: CHARACTER, chars, location: null });
    return end;
  }

  #readTag(text: string, from: number): number {
    const type = text[from + 1] === '/' ? END_TAG : START_TAG;
    const start = from + (type === END_TAG ? 2 : 1);
    let at = endOf(TAG_NAME, text, start);
    if (at === 0) return 0;
    const tagName = text.slice(start, at);
    const attrs: Token.Attribute[] = [];
    while (text[at] !== '>') {
      ATTRIBUTE.lastIndex = at;
      const match = ATTRIBUTE.exec(text);
      if (!match) break;
      const name = match[1] ?? '';
      if (attrs.length > MOST_ATTRIBUTES || attrs.some((other) => other.name === name)) return 0;
      attrs.push({ name, value: copyOf(match[2] ?? '') });
      at = ATTRIBUTE.lastIndex;
    }
    const end = text[at] === '>' ? at + 1 : endOf(TAG_END, text, at);
    if (end === 0) return 0;
    if (this.currentCharacterToken) this._emitCurrentCharacterToken(null);
    const selfClosing = text[end - 2] === '/';
    const tagID = html.getTagID(tagName);
    const token: Token.TagToken = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
    if (type === END_TAG) this.handler.onEndTag(token);
    else {
      this.lastStartTagName = tagName;
      this.handler.onStartTag(token);
    }
    return end;
  }
}
