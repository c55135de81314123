import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findForms, pickSearchForm } from '../forms/find.js';
import { readUserFile } from '../input/files.js';
import type { FormOptions } from '../input/options.js';
import { type Decisions, formDecision, pagerDecision, recordsDecision, totalDecision } from '../learn/decisions.js';
import { type Page, parsePage } from '../page/page.js';
import type { FoundRecord } from '../extract/answer.js';
import { findNext } from '../extract/pager/find.js';
import { readPage } from '../extract/single-page.js';

/** What one page shows, with no request sent. */
export interface PageFindings {
  /** `index` counts the page's `<form>` elements. */
  readonly forms: readonly { readonly index: number; readonly search: boolean }[];
  readonly records: readonly Omit<FoundRecord, 'id'>[];
  /** The next-page link's `href` as written. */
  readonly next: string | null;
  readonly decisions?: Decisions;
}

type Choices = Partial<Pick<FormOptions, 'form' | 'records' | 'fields'>>;

/** `explains` adds the decisions, which take as long again. */
export function inspectPage(
  page: Page,
  { form, records: selector, fields }: Choices = {},
  explains = false,
): PageFindings {
  const { records, layout, evidence } = readPage(page, selector, fields);
  const next = findNext(page);
  const forms = findForms(page).flatMap(({ index, search }) => (index === undefined ? [] : [{ index, search }]));
  const findings = { forms, records, next: next?.attribs.href ?? null };
  if (!explains) return findings;
  const decisions = {
    form: formDecision({ page, found: pickSearchForm(page, form) }),
    ...(layout && {
      records: recordsDecision(evidence, layout),
      next: pagerDecision(page, records, { kind: next ? 'link' : 'none' }),
      total: totalDecision(evidence.answer, layout, parsePage('', page.url)),
    }),
  };
  return { ...findings, decisions };
}

/** A saved page is only parsed: nothing in it is run or fetched. */
export async function inspectFile(path: string, choices: Choices, explains: boolean): Promise<PageFindings> {
  const { text, charset } = await readUserFile(path);
  return inspectPage(parsePage(text, pathToFileURL(resolve(path)).href, charset), choices, explains);
}
