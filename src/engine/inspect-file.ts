import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findForms } from '../forms/find.js';
import { readUserFile } from '../input/files.js';
import { type Page, parsePage } from '../page/page.js';
import type { FoundRecord } from '../extract/answer.js';
import { findNext } from '../extract/pager/find.js';
import { findRecords } from '../extract/single-page.js';

/** What one page shows, with no request sent. */
export interface PageFindings {
  /** `index` counts the page's `<form>` elements. */
  readonly forms: readonly { readonly index: number; readonly search: boolean }[];
  readonly records: readonly Omit<FoundRecord, 'id'>[];
  /** The next-page link's `href` as written. */
  readonly next: string | null;
}

export function inspectPage(page: Page, recordsSelector?: string): PageFindings {
  return {
    forms: findForms(page).flatMap(({ index, search }) => (index === undefined ? [] : [{ index, search }])),
    records: findRecords(page, recordsSelector),
    next: findNext(page)?.attribs.href ?? null,
  };
}

/** A saved page is only parsed: nothing in it is run or fetched. */
export async function inspectFile(path: string, recordsSelector?: string): Promise<PageFindings> {
  const { text, charset } = await readUserFile(path);
  return inspectPage(parsePage(text, pathToFileURL(resolve(path)).href, charset), recordsSelector);
}
