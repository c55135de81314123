import type { Element } from 'domhandler';
import { share } from '../collections.js';
import { unlessFault } from '../session/faults.js';
import { countsIn, facetNames } from '../extract/facets.js';
import { distanceFrom, itemsOf } from '../extract/items.js';
import { isAddress } from '../forms/elements.js';
import { addressFilters } from '../forms/link-filters.js';
import { looseControls } from '../forms/loose.js';
import { chooses } from '../forms/options.js';
import { findAgain } from '../forms/page-form.js';
import type { Page } from '../page/page.js';
import { controlsBehind } from '../recipe/bindings/index.js';
import type { BoundInput, Recipe } from '../recipe/recipe.js';
import { idsOf, type Received } from '../session/pages.js';
import type { Site } from '../session/site.js';
import { type Draft, inputNames, settingsOf } from './draft.js';
import { trialValue } from './inputs.js';
import { repeatsSearch } from './pager.js';
import { TUNING } from './tuning.js';

const isLinked = ({ binding }: BoundInput): boolean => binding?.kind === 'parameter' || binding?.kind === 'link';

/** The test for what stands in none of a page's records. */
function outside(page: Page, records: Received['records']): (element: Element) => boolean {
  const distanceOf = distanceFrom(page, itemsOf(page, records));
  return (element) => distanceOf(element) !== undefined;
}

/** Adds the filters that an answer offers as links, and the options and counts that it shows for any list. */
export function noteFilters(recipe: Recipe, { view, records, delivery }: Received, entrance: string): void {
  const { format, by } = recipe.request;
  const hasAddress = !format && by !== 'call' && delivery.exchanges.at(-1)?.request.method === 'GET';
  const offered = hasAddress && view.kind === 'html' ? addressFilters(view.page, outside(view.page, records)) : [];
  const own = recipe.inputs.filter((input) => !isLinked(input));
  // A filter that the given address sets is the user's choice.
  const taken = new Set([
    ...inputNames(controlsBehind(own)),
    ...inputNames(own),
    ...new URL(entrance).searchParams.keys(),
  ]);
  recipe.inputs = [
    ...own,
    ...[...offered, ...recipe.inputs.filter(isLinked)].filter(({ name }) => !taken.has(name) && taken.add(name)),
  ].filter((input) => !picksColumns(input, records));

  const lists = recipe.inputs.filter(({ kind }) => kind === 'list');
  for (const list of lists.filter(({ loose, scripted }) => loose ?? scripted)) {
    const unseen = facetNames(view, list).filter((name) => !list.options.some(({ value }) => value === name));
    list.options = [...list.options, ...unseen.map((name) => ({ value: name, label: name }))];
  }
  const counts = countsIn(view, lists);
  for (const list of lists) if (Object.keys(counts[list.name] ?? {}).length > 1) list.counted = true;
}

/** A list in which the records' own columns are ticked. Its other values would show parts of the same records. */
function picksColumns({ options, initial }: BoundInput, records: Received['records']): boolean {
  const ticked = options.filter(({ value }) => chooses(initial, value));
  return ticked.length > 1 && share(ticked, ({ label }) => records.some(({ fields }) => label in fields)) > 0.5;
}

/** Tries the controls that stand beside the results, outside the form, and keeps those that change the records. */
export async function learnLooseFilters(draft: Draft, site: Site, shown: Received): Promise<void> {
  const { recipe } = site;
  const { browser } = draft.session;
  const { page } = shown.delivery.document;
  const isOutside = outside(page, shown.records);
  const own = findAgain(page, inputNames(controlsBehind(recipe.inputs)), draft.access)?.controls ?? [];
  const hasLinks = recipe.inputs.some(isLinked);
  const controls = looseControls(page, own).filter(
    ({ input, elements }) =>
      !recipe.inputs.some(({ name }) => name === input.name) &&
      elements.every((element) => isOutside(element) && !(hasLinks && isAddress(element.attribs.href))),
  );
  for (const { input: found } of controls.slice(0, TUNING.looseFilters)) {
    const input: BoundInput = { ...found, loose: true, drawn: true };
    const value = trialValue(input, input.options);
    if (value === undefined) continue;
    const query = { ...recipe.sample, [input.name]: value };
    recipe.inputs.push(input);
    const send = () => browser.send(settingsOf(draft, query));
    const delivery = await browser.confined(repeatsSearch(recipe, query, page.url), send).catch(unlessFault);
    const [answer] = delivery ? site.pages.read(delivery, query, 1) : [];
    const works =
      answer &&
      (answer.records.length > 0
        ? idsOf(answer) !== idsOf(shown) || answer.count.total !== shown.count.total
        : answer.says === 'nothing-found');
    if (works) site.keep(query, answer.delivery);
    else {
      recipe.inputs.pop();
      await browser.reload(settingsOf(draft, recipe.sample));
      const counts = Object.values(countsIn({ kind: 'html', page }, [input])[input.name] ?? {});
      const note = `"${input.label}" counts records, and could not be operated`;
      if (counts.length > 1) recipe.unexplained = [...(recipe.unexplained ?? []), note];
    }
  }
}
