import type { Query } from '../forms/model.js';
import { findElements, textOf } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { words } from '../text/lexicon.js';
import { leavesOf } from './json/paths.js';
import type { Layout } from './layout.js';
import type { Line } from './status/lines.js';
import type { Row } from './view.js';

/** Where the rows begin that only pad an answer, and the query's value that they lack. */
export interface Padding {
  readonly from: number;
  readonly lacking: readonly string[];
}

const holds = ({ fields }: Row, value: string): boolean =>
  leavesOf(fields).some((text) => text.toLowerCase().includes(value));

/** Finds the rows under a divider such as "From further away" by what they hold, so that it works in any language. */
export class PaddingFinder {
  /** "name=value" → what the form's list calls that option. */
  private readonly labels = new Map<string, string>();

  constructor(
    private readonly layout: Layout,
    blank: Page,
  ) {
    for (const select of findElements(blank.root, ({ name }) => name === 'select'))
      for (const option of findElements(select, ({ name }) => name === 'option')) {
        const label = textOf(option).replace(/ ?\([\d., ]+\)$/, '');
        this.labels.set(`${select.attribs.name ?? ''}=${option.attribs.value ?? ''}`, label);
      }
  }

  /** `earlier`: the padding of the answer's previous page, which goes on without a divider. */
  find(rows: readonly Row[], lines: readonly Line[], query: Query, earlier?: Padding): Padding | undefined {
    if (earlier?.lacking.some((value) => rows.some((row) => holds(row, value)))) return undefined;
    if (earlier) return { ...earlier, from: 0 };
    const values = Object.entries(query).flatMap(([name, value]) =>
      value ? (this.labels.get(`${name}=${value}`) ?? value).toLowerCase() : [],
    );
    const between = lines.filter(({ after = 0 }) => after > 0 && after < rows.length);
    // A line above the first row is a divider only if it has been one between rows.
    const first = this.layout.dividers ? lines.filter(({ offset }) => offset === -1) : [];
    for (const { text, after: from = 0 } of [...first, ...between]) {
      const wording = values
        .reduce((words, value) => words.replaceAll(value, '…'), text.toLowerCase())
        .replace(/\d+/g, '#');
      const isLearned = this.layout.dividers?.includes(wording) === true;
      const isKnown = isLearned || words.widened.test(wording);
      if (from === 0 && !isLearned) continue;
      const [above, below] = [rows.slice(0, from), rows.slice(from)];
      const lacking = values.filter(
        (value) => above.every((row) => holds(row, value)) && !below.some((row) => holds(row, value)),
      );
      // A search may match words that the list does not show, but a value that fills a field is a filter.
      const isFilter = (value: string): boolean =>
        above.every(({ fields }) => leavesOf(fields).some((own) => own.toLowerCase() === value));
      if (!lacking.some((value) => isKnown || isFilter(value))) continue;
      if (!isLearned) this.layout.dividers = [...(this.layout.dividers ?? []), wording].slice(-20);
      return { from, lacking };
    }
    return undefined;
  }
}
