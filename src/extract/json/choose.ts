import { median, share, sum, weigh } from '../../collections.js';
import { textOf, tidy } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import type { Json } from '../answer.js';
import { textOfAll } from '../html/markup.js';
import { ARRAYS, reasons } from '../tuning.js';
import { isList, isObject } from '../values.js';
import type { Row, View } from '../view.js';
import { leavesOf, valuesIn } from './paths.js';
import { BESIDE_RECORDS, fragmentPage, isMarkup, jsonRowReader, membersOf } from './rows.js';

type JsonView = Extract<View, { kind: 'json' }>;

const SAMPLED = 30;
/** Shorter values turn up in any page by chance. */
const TELLING_LENGTH = 3;

/** An array of objects or arrays, or an object that holds records under their ids. */
function holdsRecords(value: Json): boolean {
  if (isList(value)) return membersOf(value).length > 0;
  if (!isObject(value)) return false;
  const keys = Object.keys(value);
  return keys.length > 1 && keys.every((key) => /\d/.test(key) && isObject(value[key]));
}

/** A row's texts that are its own, not the whole list's. */
function ownTexts(rows: readonly Row[]): string[][] {
  const texts = rows.map(({ fields }) =>
    leavesOf(fields)
      .map((text) => tidy(text).toLowerCase())
      .filter((text) => text.length >= TELLING_LENGTH),
  );
  return texts.map((own) => own.filter((text) => rows.length === 1 || !texts.every((other) => other.includes(text))));
}

/** The arrays that may hold the records, the best first. With `drawn`, they must be visible there, and not as options. */
export function rankArrays({ value: root, url }: JsonView, repeat?: View, drawn?: Page) {
  const page = drawn && shownText(drawn);
  const again = repeat?.kind === 'json' ? JSON.stringify(repeat.value).toLowerCase() : undefined;
  const isGone = (own: string[]): boolean => !own.some((text) => again?.includes(JSON.stringify(text).slice(1, -1)));
  const rowOf = jsonRowReader({ kind: 'json', path: [] });
  const candidates = valuesIn(root).flatMap(({ path, value }) => {
    if (!holdsRecords(value)) return [];
    const members = membersOf(value);
    const rows = members.map((member) => rowOf(member, url));
    const texts = ownTexts(rows.slice(0, SAMPLED));
    // A long value may be drawn cut short.
    const seen = texts
      .map((own) => own.filter((text) => page?.includes(text.slice(0, 25)) ?? true))
      .filter((own) => own.some((text) => /\D/.test(text)));
    // A virtual list draws only its first rows.
    if (seen.length < Math.min(texts.length / 2, 5) || isBatch(value, rows)) return [];
    const features: typeof ARRAYS = {
      rows: Math.log(rows.length),
      text: Math.log(median(seen.map((own) => sum(own, (text) => Math.min(text.length, 80))))),
      fields: Math.log(median(seen.map((own) => own.length))),
      beside: Number(path.some((key) => BESIDE_RECORDS.test(key))),
      moving: again ? share(texts, isGone) : 0,
    };
    const score = weigh(features, ARRAYS);
    return features.beside && score < 3 ? [] : [{ path, members, score, why: reasons(features, ARRAYS) }];
  });
  return candidates.sort((a, b) => b.score - a.score);
}

/** Replies to several requests in one array: each member holds a list, and little else. */
function isBatch(batch: Json, rows: readonly Row[]): boolean {
  const isBulk = (list: Json): boolean =>
    isList(list) && membersOf(list).length > rows.length && leavesOf(list).length > leavesOf(batch).length * 0.6;
  return rows.length <= 3 && valuesIn(batch).some(({ path, value }) => path.length > 1 && isBulk(value));
}

export const shownText = (drawn: Page): string => tidy(textOfAll(drawn.root.children)).toLowerCase();

/** Where a reply holds ready-made markup that the page shows, the longest first. */
export function markupPaths({ value: root, url }: JsonView, drawn?: Page): string[][] {
  const page = drawn && shownText(drawn);
  const wordsIn = (markup: string): string[] => textOf(fragmentPage(markup, url).root).toLowerCase().split(' ');
  const isShown = (markup: string): boolean => share(wordsIn(markup), (word) => page?.includes(word) ?? true) > 0.6;
  return valuesIn(root)
    .flatMap(({ path, value }) =>
      typeof value === 'string' && isMarkup(value) && isShown(value) ? { path, value } : [],
    )
    .sort((a, b) => b.value.length - a.value.length)
    .map(({ path }) => path);
}
