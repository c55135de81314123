import { isDeepStrictEqual } from 'node:util';
import type { Query, Submission } from '../../forms/model.js';
import { submissionFor } from '../../forms/submission.js';
import { Boilerplate } from '../../page/boilerplate.js';
import { type Page, parsePage } from '../../page/page.js';
import { findNext } from '../../extract/pager/find.js';
import { type PageReading, ResultReader } from '../../extract/reader.js';
import type { Loaded } from './views.js';

interface Content extends PageReading {
  readonly hasPager: boolean;
  /** Undefined also where only a script can follow the pager. */
  readonly onward?: Submission;
}

/** Learning the boilerplate costs several parses, which a short harvest would not win back. */
const PAGES_BEFORE_SKIMMING = 12;

/** Reads the result pages that come over HTTP. Once it knows the site's boilerplate, it parses only the rest. */
export class ResultPages {
  private boilerplate?: Boilerplate;
  private firstList?: string;
  private pagesRead = 0;

  constructor(
    private readonly reader: ResultReader,
    private readonly blank: Page,
  ) {}

  /** Undefined if the page has to be read whole: the reason why it lists no records may be anywhere in it. */
  skim({ html, url, charset }: Loaded, query: Query, number: number): (Content & { page: Page }) | undefined {
    if (!this.boilerplate) return undefined;
    const page = parsePage(this.boilerplate.removeFrom(html), url, charset);
    const content = contentOf(this.reader, page, query, number);
    return content.records.length > 1 || content.says === 'nothing-found' ? { ...content, page } : undefined;
  }

  read(loaded: Loaded, query: Query, number: number): Content & { page: Page } {
    const content = contentOf(this.reader, loaded.page, query, number);
    if (content.records.length > 1) this.firstList ??= loaded.html;
    // Only a page with a pager can show that a piece does not hold the pager.
    if (++this.pagesRead > PAGES_BEFORE_SKIMMING && content.onward && this.firstList) {
      this.boilerplate ??= this.learnBoilerplate(loaded, this.firstList, query, number);
    }
    return { ...content, page: loaded.page };
  }

  private learnBoilerplate({ html, url, charset }: Loaded, other: string, query: Query, number: number): Boilerplate {
    // A reader learns from what it reads, so each trial gets one of its own.
    const trial = (markup: string) =>
      contentOf(new ResultReader(this.reader.layout, this.blank), parsePage(markup, url, charset), query, number);
    const whole = trial(html);
    return Boilerplate.sharedBy(html, other, (lighter) => isDeepStrictEqual(trial(lighter), whole));
  }
}

function contentOf(reader: ResultReader, page: Page, query: Query, number: number): Content {
  const reading = reader.read({ kind: 'html', page }, query, number);
  const pager = reading.records.length > 0 ? findNext(page, number) : undefined;
  return { ...reading, hasPager: pager !== undefined, onward: pager && submissionFor(page, pager) };
}
