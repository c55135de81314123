import { actionAt } from '../forms/links.js';
import { type Query, queryKey } from '../forms/model.js';
import type { Page } from '../page/page.js';
import type { Decision } from '../recipe/decision.js';
import type { Fields, Json } from './answer.js';
import { FILES, LINKS } from './files.js';
import { linkOf } from './identity/address.js';
import { Identifier, type LastRows } from './identity/identifier.js';
import { type Layout, listOf } from './layout.js';
import { type Padding, PaddingFinder } from './padding.js';
import { rowReader } from './rows.js';
import { newsReader, readAnswer } from './single/answer.js';
import { singleHit } from './single-hit.js';
import { jsonStatus } from './status/json-status.js';
import { EDGE, linesAround } from './status/lines.js';
import type { PageResult } from './status/message.js';
import { StatusReader, type Surroundings } from './status/status.js';
import { numbersOf } from './status/totals.js';
import { TUNING } from './tuning.js';
import { own, printOf } from './values.js';
import { baseOf, languageOf, type Listing, type Row, type View } from './view.js';

/** What the next page of an answer needs to know of this one. */
interface PageMemory {
  readonly ids: ReadonlySet<string>;
  readonly read: number;
  readonly numbers: ReadonlyMap<string, number>;
  readonly last?: LastRows;
  readonly padding?: Padding;
}

/** Several queries are read at once. */
const REMEMBERED_PAGES = 128;

/** Reads every result page of one form. */
export class ResultReader {
  /** As it stands now: reading may add fields, totals and volatile parts. Ids never change once given. */
  readonly layout: Layout;
  private readonly list: (view: View, query: Query) => Listing;
  private readonly identifier: Identifier;
  private readonly status: StatusReader;
  private readonly padding?: PaddingFinder;
  /** What the untouched form page lists. */
  private readonly blankRows: string;
  private newsIn?: ReturnType<typeof newsReader>;
  /** The fields and headings that are no news. */
  private readonly known: Set<string>;
  private readonly pages = new Map<string, PageMemory>();

  constructor(
    layout: Layout,
    private readonly blank: Page,
  ) {
    this.layout = structuredClone(layout);
    const list = listOf(layout);
    if (!layout.language && languageOf(blank)) this.layout.language = languageOf(blank);
    this.list = rowReader(this.layout);
    this.identifier = new Identifier(this.layout);
    this.padding = list?.version && new PaddingFinder(this.layout, blank);
    this.known = new Set([...Object.values(list?.fields ?? {}), ...(list?.columns ?? []), FILES, LINKS]);
    // The untouched page may hold anything, so the layout learns nothing from it.
    const listing = rowReader(structuredClone(layout))({ kind: 'html', page: blank }, {});
    this.blankRows = this.outline(listing.rows);
    const standing = linesAround(blank.root, listing.markup?.items ?? []).map(({ text }) => text);
    this.status = new StatusReader([...standing, ...layout.idle], this.layout.totals);
  }

  read(view: View, query: Query, pageNumber: number): PageResult {
    if (this.layout.list.kind === 'answer')
      return readAnswer(this.layout.list, (this.newsIn ??= newsReader(this.blank))(view, query), query);
    const listing = this.list(view, query);
    const base = baseOf(view);
    const { lines, json, foreign, asBlank } = this.surroundings(view, listing);
    const { link } = this.layout;
    // The untouched page's rows, without the link that records have, are help in the records' markup.
    if (asBlank && link && !listing.rows.some((row) => linkOf(row, link, base)))
      return { records: [], count: {}, says: 'refused' };
    const hit = view.kind === 'html' && pageNumber === 1 && singleHit(view.page, this.layout, listing.rows.length > 0);
    if (hit) {
      if (link) link.jumps = true;
      return { records: [this.identifier.identifyAlone(hit.fields, hit.url, base)], count: { total: 1 } };
    }
    if (link && link.action !== null && listing.markup) {
      const addresses = listing.rows.flatMap((row) => linkOf(row, link, base)?.href ?? []);
      const action = actionAt(listing.markup.page, addresses);
      if (action !== undefined) link.action = action;
    }

    const key = queryKey(query);
    const earlier = this.pages.get(`${pageNumber - 1} ${key}`);
    const padding = this.padding?.find(listing.rows, lines, query, earlier?.padding);
    const rows = this.withAdded(listing.rows.slice(0, padding?.from));
    const { records, last } = this.identifier.identify(rows, base, earlier?.last);
    const ids = new Set(records.map(({ id }) => id));
    // A list that grows as it is scrolled shows the earlier records again.
    const read = (earlier?.read ?? 0) + [...ids].filter((id) => !earlier?.ids.has(id)).length;
    const extent = padding || (pageNumber > 1 && !earlier) ? undefined : { read, earlier: earlier?.numbers };
    const shown = padding ? listing.rows.length : records.length;
    const { claims, ...status } = this.status.read({ lines, json, foreign, shown, asBlank, extent }, query, pageNumber);
    if (extent ?? padding)
      this.pages.set(`${pageNumber} ${key}`, { ids, read, numbers: numbersOf(claims), last, padding });
    const [oldest = ''] = this.pages.keys();
    if (this.pages.size > REMEMBERED_PAGES) this.pages.delete(oldest);
    if (status.says || !padding) return { records: status.says ? [] : records, ...status };
    // The site's total may count the padding. It is kept only where it shows whether it does.
    const isSettled = [read, read + shown - rows.length].includes(status.count.total ?? -1);
    return { records, count: isSettled ? { total: read } : {}, ...(rows.length === 0 && { says: 'nothing-found' }) };
  }

  /** The numbers that may be a page's total, each as its wording and number: `# resu = 120`, `meta.total = 120`. */
  totalDecision(view: View, query: Query): Decision<string> {
    const around = this.surroundings(view, this.list(view, query));
    const ranked = this.status.totals.rank(this.status.read(around, query, 1).claims, around.shown);
    const candidates = ranked.map(({ claim, score, why }) => ({
      value: `${claim.wording} = ${claim.total}`,
      score,
      why,
    }));
    return { chosen: ranked[0]?.credible ? candidates[0]?.value : undefined, candidates };
  }

  /** Notes the columns that the site has added, and gives every row all of them. */
  private withAdded(rows: readonly Row[]): readonly Row[] {
    const { layout, known } = this;
    const list = listOf(layout);
    for (const { fields } of list?.fields ? rows : [])
      for (const name in fields) {
        if (known.has(name)) continue;
        known.add(name);
        // A field that only some records have, such as a badge, is a change in those.
        const isInAll = rows.length >= TUNING.fewest && rows.every((row) => Object.hasOwn(row.fields, name));
        if ((isInAll || list?.columns?.includes(name)) && !layout.added?.includes(name))
          (layout.added ??= []).push(name);
      }
    const blanks = (fields: Fields) =>
      Object.fromEntries(layout.added?.map((name) => [name, own(fields, name) ?? null]) ?? []);
    return layout.added ? rows.map((row) => ({ ...row, fields: { ...row.fields, ...blanks(row.fields) } })) : rows;
  }

  private surroundings(view: View, { rows, markup, foreign }: Listing): Surroundings {
    const list = listOf(this.layout);
    const shown = rows.length;
    const asBlank = this.blankRows !== '' && this.outline(rows) === this.blankRows;
    // A page may list its records a second time, for narrow screens.
    const values = new Set<Json | undefined>();
    for (const { fields } of rows) for (const name in fields) values.add(fields[name]);
    const lines = markup
      ? linesAround(markup.page.root, markup.items).filter(({ text }) => !values.has(text.replaceAll(EDGE, '')))
      : [];
    if (view.kind === 'html')
      return { lines: markup ? lines : linesAround(view.page.root, []), shown, asBlank, foreign };
    const json = jsonStatus(view.value, list?.kind === 'json' ? list.path : (list?.within ?? []), shown, view.url);
    return { lines: [...json.lines, ...lines], json, shown, asBlank };
  }

  private outline(rows: readonly Row[]): string {
    const { telling, fields } = this.layout.identity;
    return rows.map((row) => printOf(row.fields, telling[0] ?? fields[0] ?? '')).join('\n');
  }
}
