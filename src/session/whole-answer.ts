import type { Answer, ResultPage } from '../extract/answer.js';
import { furtherLists } from '../extract/items.js';
import type { Query } from '../forms/model.js';
import type { Recipe } from '../recipe/recipe.js';
import type { Received } from './pages.js';
import { Search, type SearchContext } from './search.js';

interface AnswerContext extends SearchContext {
  readonly recipe: Recipe;
  /** The counts beside the filters on a query's first page. */
  countsOn(first: Received, query: Query): Pick<ResultPage, 'counts'>;
}

/** The query's own list, then the records that only its "see all" links lead to. */
export async function* wholeAnswer(site: AnswerContext, search: Search, number: number): AsyncGenerator<Answer, void> {
  const { session, query } = search;
  const [seen, further, unexplained] = [new Set<string>(), new Set<string>(), [...(site.recipe.unexplained ?? [])]];
  let preview = false;
  for await (const answer of search.pages()) {
    if (answer.kind !== 'page') {
      yield answer;
      return;
    }
    const first = answer.number === 1 ? search.first : undefined;
    const isWhole = answer.total === answer.records.length;
    for (const { url } of first?.view.kind === 'html' && !isWhole ? furtherLists(first.view.page, first.records) : []) {
      if (url) further.add(url);
      else preview = true;
    }
    if (further.size > 0) for (const { id } of answer.records) seen.add(id);
    const extras = {
      ...(first && site.countsOn(first, query)),
      ...(preview && { preview }),
      ...(first && unexplained.length > 0 && { unexplained }),
    };
    yield further.size > 0 ? { ...answer, ...extras, more: true, cursor: undefined } : { ...answer, ...extras };
    number++;
  }
  if (further.size === 0) return;
  for (const url of further) {
    let lacking: number | undefined;
    for await (const answer of new Search(site, session, query, { page: 1 }, url).pages()) {
      if (answer.kind !== 'page') {
        yield answer;
        return;
      }
      lacking =
        (lacking ?? answer.total ?? 0) - answer.records.length + Number(answer.cutNotice === true && !answer.more);
      const records = answer.records.filter(({ id }) => !seen.has(id) && seen.add(id));
      if (records.length > 0) yield { kind: 'page', number: number++, records, more: true };
    }
    if ((lacking ?? 0) > 0) unexplained.push(`the list at ${url} was cut off`);
  }
  yield { kind: 'page', number, records: [], more: false, ...(unexplained.length > 0 && { unexplained }) };
}
