import { rowActions } from '../../forms/links.js';
import { isUnsafeLink } from '../../forms/safety.js';
import type { Lane, Task } from '../../frontier/work.js';
import { looksLikeFile } from '../../page/canonical.js';
import { readLinks } from '../../page/links.js';
import type { Page } from '../../page/page.js';
import type { Fields } from '../../extract/answer.js';
import { fromJson } from '../../store/json.js';
import { type RecordRow, readRecords } from '../../store/records.js';
import type { Reply } from '../../web/traffic.js';
import { laneOf } from '../stages.js';
import { Details } from './details.js';
import { Downloads } from './downloads.js';
import { mayOpen, textsIn } from './own-pages.js';
import type { Pass } from './pass.js';

/** Is shown each record's own page. */
export type PageListener = (reply: Reply) => Promise<void>;

/** `--details` and `--download` as a lane: one task for each record that this pass has met and not yet visited. */
export function visitRecords(pass: Pass, onPage?: PageListener): Lane {
  const { run, source, row, writer } = pass;
  const { options } = source;
  const details = new Details(pass);
  const downloads = new Downloads(pass);

  function linksOn(page: Page): string[] {
    const { links } = readLinks(page);
    const actions = rowActions(page, options.trustLinks ? [] : links);
    return links.flatMap(({ url, text, element }) =>
      actions.has(element) || isUnsafeLink(url.href, text) ? [] : url.href,
    );
  }

  async function visit(record: RecordRow): Promise<void> {
    const listed = fromJson<Fields>(record.fields);
    const url = record.url !== null && mayOpen(pass, record.url) ? record.url : null;
    if (url !== record.url) pass.linksLeftAlone++;
    const hasPage = options.details && url !== null && !looksLikeFile(new URL(url));
    const detail = hasPage ? await pass.attempt(url, () => details.read(url, listed)) : null;
    if (detail === undefined) return;
    if (hasPage && !detail) pass.skipped++;
    if (detail) await onPage?.(detail.reply);
    const links = detail && options.download.length > 0 ? linksOn(detail.page) : [];
    const others = [...textsIn(listed), ...links].filter((text) => text !== record.url);
    const done = await downloads.saveAll([url ?? '', ...others]);
    await pass.commit(async (tx) => {
      if (detail) await writer.saveDetails(tx, record, detail.fields);
      if (done) await writer.saveVisit(tx, record);
    });
    pass.progress.announce(options.details ? "records' own pages" : 'files');
  }

  async function* tasks(): AsyncGenerator<Task, void> {
    if (!options.details && options.download.length === 0) return;
    for await (const records of readRecords(run.store.db, row, 'unvisited')) {
      for (const record of records) {
        if (pass.halted) return;
        yield { url: record.url ?? source.url, run: () => visit(record) };
      }
    }
  }
  return laneOf(tasks(), run.options.concurrency);
}
