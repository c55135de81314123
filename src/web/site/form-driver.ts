import type { Option, Query, Submission } from '../../forms/model.js';
import { type Driver, NeedsBrowser, type Step } from './driver.js';
import type { FormReplay } from './form-replay.js';
import type { ResultPages } from './result-pages.js';
import type { Loaded } from './views.js';

/** Sends an HTML form and follows its pager over plain HTTP. */
export class FormDriver implements Driver {
  constructor(
    private readonly replay: FormReplay,
    private readonly pages: ResultPages,
    /** A form sent by GET leads to pages that any session can open. */
    private readonly hasAddresses: boolean,
  ) {}

  async submit(query: Query): Promise<Step> {
    return this.stepOf(await this.replay.submit(query), query, 1);
  }

  async resume(query: Query, cursor: string, number: number): Promise<Step | undefined> {
    if (!this.hasAddresses || !URL.canParse(cursor)) return undefined;
    return this.stepOf(await this.replay.load({ method: 'GET', url: cursor }, cursor), query, number);
  }

  options(input: string, query: Query): Promise<readonly Option[] | undefined> {
    return this.replay.options(input, query);
  }

  close(): Promise<void> {
    this.replay.close();
    return Promise.resolve();
  }

  stepOf(loaded: Loaded, query: Query, number: number): Step {
    // A posted form's next query is built from the whole of its last page, which a first page often is.
    const skimmed = this.hasAddresses || number > 1 ? this.pages.skim(loaded, query, number) : undefined;
    const { page, hasPager, onward, ...reading } = skimmed ?? this.pages.read(loaded, query, number);
    return {
      ...reading,
      view: { kind: 'html', page },
      status: loaded.status,
      hasForm: skimmed !== undefined || reading.records.length > 0 || this.replay.formOn(page) !== undefined,
      more: hasPager ? 'yes' : 'no',
      cursor: onward && this.hasAddresses && carries(onward, query) ? onward.url : undefined,
      next: async () => {
        if (!onward) throw new NeedsBrowser(true);
        return this.stepOf(await this.replay.load(onward, page.url), query, number + 1);
      },
    };
  }
}

/** A pager that does not repeat the query relies on the server's memory of it. */
function carries({ method, url }: Submission, query: Query): boolean {
  const { searchParams } = new URL(url);
  return method === 'GET' && Object.entries(query).every(([name, value]) => value === '' || searchParams.has(name));
}
