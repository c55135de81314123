import { findElements, textOf } from '../../page/dom.js';
import { type Page, resolveUrl } from '../../page/page.js';
import type { Json } from '../answer.js';
import { hrefOf } from '../html/markup.js';
import type { JsonList, LinkRule } from '../layout.js';
import { best, median, share, tally } from '../tally.js';
import { isList } from '../values.js';
import type { Row } from '../view.js';
import { leavesOf, valuesIn } from './paths.js';
import { jsonRows, membersOf } from './rows.js';

/** The array in `root` that holds the records. With `drawn`, they must be visible there. */
export function chooseArray(root: Json, url: string, drawn?: Page): JsonList | undefined {
  const shown = drawn && textOf(drawn.root);
  const candidates = valuesIn(root)
    .filter(({ value }) => isList(value) && membersOf(value).length > 0)
    .map(({ path }) => {
      const list: JsonList = { kind: 'json', path: [...path] };
      const texts = jsonRows(root, list, url).map(({ fields }) =>
        leavesOf(fields).filter((text) => text.length > 3 && (shown?.includes(text) ?? true)),
      );
      return { list, score: texts.length * median(texts.map((leaves) => leaves.join('').length)) };
    });
  return best(
    candidates.filter(({ score }) => score > 0),
    ({ score }) => score,
  )?.list;
}

/** How the page makes a record's address from one of its fields. */
export function drawnLink(rows: readonly Row[], drawn: Page): LinkRule | undefined {
  const addresses = findElements(drawn.root).flatMap((element) => {
    const href = hrefOf(element);
    return (href && resolveUrl(href, drawn.base)) ?? [];
  });
  for (const from of Object.keys(rows[0]?.fields ?? {})) {
    const values = rows.map(({ fields }) => leavesOf(fields[from])[0] ?? '');
    if (share(values, Boolean) < 1) continue;
    const templates = [...new Set(values)].flatMap((value) => [
      ...new Set(addresses.filter((address) => address.includes(value)).map((address) => address.replace(value, '{}'))),
    ]);
    const [template, count = 0] = best(tally(templates), ([, times]) => times) ?? [];
    if (template && count > rows.length / 2) return { from, template };
  }
  return undefined;
}
