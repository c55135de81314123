import { sharedBy } from '../../collections.js';
import { FILES, isFileAddress, isFileLink, LINKS } from '../../extract/files.js';
import { listOf } from '../../extract/layout.js';
import { handlerOf, plainlyActs, readingLinks, rowActions } from '../../forms/links.js';
import { isUnsafeLink } from '../../forms/safety.js';
import type { Lane, WorkItem } from '../../frontier/work.js';
import { looksLikeFile } from '../../page/canonical.js';
import { type Link, readLinks } from '../../page/links.js';
import type { Page } from '../../page/page.js';
import type { Fields } from '../../extract/answer.js';
import { fromJson } from '../../store/json.js';
import { type RecordRow, readRecords } from '../../store/records.js';
import { laneOf } from '../stages.js';
import { type Detail, Details } from './details.js';
import { type FileLink, Downloads } from './downloads.js';
import { mayOpen, textsIn } from './own-pages.js';
import type { Pass } from './pass.js';

interface Sample {
  readonly read: ReadonlyMap<RecordRow, Detail | null | undefined>;
  /** The links that all of those pages have. */
  readonly siteWide: ReadonlySet<string>;
}

/** The field that names a record's saved files. */
const DOWNLOADS = 'downloads';

/** `--details` and `--download` as a lane: one task for each record that this pass has met and not yet visited. */
export function visitRecords(pass: Pass): Lane {
  const { run, source, row, writer } = pass;
  const { options } = source;
  const details = new Details(pass);
  const downloads = new Downloads(pass);
  // A source of release 0.1 keeps its columns.
  const namesFiles = listOf(pass.layout)?.version !== undefined;
  if (namesFiles && options.download.length > 0) pass.volatile.push(DOWNLOADS);

  const addressOf = ({ url }: RecordRow): string | null => (url !== null && mayOpen(pass, url) ? url : null);

  /** Null if the record has no page to read, and undefined if that could not be had. */
  async function detailOf(record: RecordRow): Promise<Detail | null | undefined> {
    const url = addressOf(record);
    if (!options.details || url === null || looksLikeFile(new URL(url))) return null;
    const detail = await pass.attempt(url, () => details.read(url, fromJson(record.fields)));
    if (detail === null) pass.skipped++;
    return detail;
  }

  /** Reads the first, the middle and the last record's page. What they share is the site's, and not a record's. */
  async function compare(records: readonly RecordRow[]): Promise<Sample> {
    const read = new Map<RecordRow, Detail | null | undefined>();
    for (const record of new Set([0, records.length >> 1, -1].flatMap((i) => records.at(i) ?? [])))
      if (!pass.halted) read.set(record, await detailOf(record));
    const pages = [...read.values()].flatMap((detail) => detail ?? []);
    details.noteStamps(pages);
    const hrefsOn = ({ page }: { page: Page }): string[] => readLinks(page).links.map(({ url }) => url.href);
    return { read, siteWide: new Set(sharedBy(pages, hrefsOn, Math.max(2, pages.length))) };
  }

  function linksOn(page: Page, siteWide: Sample['siteWide']): FileLink[] {
    const { links } = readLinks(page);
    const actions = rowActions(page, options.trustLinks ? [] : links);
    const reading = new Set(readingLinks(links).map(({ element }) => element));
    const evidenceOf = ({ url, element }: Link): FileLink['evidence'] => {
      if (!element || siteWide.has(url.href) || url.href === page.url) return 'none';
      if (isFileLink(element, url.href)) return 'file';
      return reading.has(element) || (options.trustLinks && !plainlyActs(element)) ? 'reads' : 'none';
    };
    return links.flatMap((link) => {
      const evidence = evidenceOf(link);
      const acts = (evidence !== 'file' && actions.has(link.element)) || isUnsafeLink(link.url.href, link.text);
      return acts ? [] : { href: link.url.href, evidence };
    });
  }

  function linksIn(record: RecordRow, hasPage: boolean): FileLink[] {
    const own = addressOf(record);
    const listed = Object.entries(fromJson<Fields>(record.fields)).flatMap(([name, value]) =>
      textsIn(value).flatMap((href): FileLink | [] => {
        const isFile = (name === FILES && namesFiles) || isFileAddress(href);
        if (href === record.url && own === null && !isFile) return [];
        return { href, evidence: isFile ? 'file' : name === LINKS ? 'reads' : 'none' };
      }),
    );
    return own === null || hasPage
      ? listed
      : [{ href: own, evidence: isFileAddress(own) ? 'file' : 'reads' }, ...listed];
  }

  async function visit(record: RecordRow, { read, siteWide }: Sample): Promise<void> {
    if (addressOf(record) !== record.url) pass.linksLeftAlone++;
    const detail = read.has(record) ? read.get(record) : await detailOf(record);
    if (detail === undefined) return;
    if (detail) await source.onRecordPage?.(detail.reply);
    const wantsFiles = options.download.length > 0;
    const onOwnPage = wantsFiles && detail ? linksOn(detail.page, siteWide) : [];
    const links = wantsFiles ? [...linksIn(record, detail !== null), ...onOwnPage] : [];
    const { saved, done } = await downloads.saveAll(links);
    const own = namesFiles ? saved.filter(({ url }) => !siteWide.has(url)) : [];
    // Without a word of it, a record whose file hides behind an unknown caption would seem to have none.
    const isInDoubt = ({ href, evidence }: FileLink): boolean =>
      evidence === 'none' &&
      !siteWide.has(href) &&
      href !== record.url &&
      href !== detail?.page.url &&
      handlerOf(new URL(href)).includes('*');
    if (saved.length === 0 && onOwnPage.some(isInDoubt)) pass.linksLeftAlone++;
    const { [DOWNLOADS]: earlier, ...stored } = fromJson<Fields>(record.details ?? '{}');
    const files = !wantsFiles ? earlier : own.length > 0 ? own : undefined;
    // Saved files alone are no reading of the record's page, which the next one could differ from.
    const before = earlier && Object.keys(stored).length === 0 ? { ...record, details: null } : record;
    await pass.commit(async (tx) => {
      if (detail ?? files ?? earlier)
        await writer.saveDetails(tx, before, { ...(detail?.fields ?? stored), ...(files && { [DOWNLOADS]: files }) });
      if (done) await writer.saveVisit(tx, record);
    });
    pass.progress.announce(options.details ? "records' own pages" : 'files');
  }

  async function* tasks(): AsyncGenerator<WorkItem, void> {
    if (!options.details && options.download.length === 0) return;
    let sample: Promise<Sample> | undefined;
    for await (const records of readRecords(pass.db, row, 'unvisited')) {
      for (const record of records) {
        if (pass.halted) return;
        yield { run: async () => visit(record, await (sample ??= compare(records))) };
      }
    }
  }
  return laneOf(tasks(), run.options.concurrency);
}
