import { unlessFault } from '../session/faults.js';
import type { Submission } from '../forms/model.js';
import { slotsOf, spell, withSlots } from '../recipe/slots.js';
import type { Received } from '../session/pages.js';
import type { Site } from '../session/site.js';
import { type Draft, settingsOf } from './draft.js';
import { TUNING } from './tuning.js';

/**
 * Asks for larger pages where a request of the search holds the number of records on its page. Each size must bring
 * the same records and more, without making the site slow. Returns the largest first page that did.
 */
export async function learnPageSize(draft: Draft, site: Site, first: Received, next?: Submission): Promise<Received> {
  const { recipe } = site;
  const { steps, fallback, slowMs } = TUNING.pageSize;
  const { motions = [] } = recipe.request.paging ?? {};
  const [own = [], onward = []] = [first.request, next].map((request) => request && slotsOf(request));
  const named = onward.filter(({ path }) => /size|limit|per|rows|count|length/i.test(path.at(-1) ?? ''));
  const slot = [...own, ...named].find(({ path, value }) => {
    // The planner chooses among the sizes that a form offers, and a server seldom takes others from it.
    const isOffered = recipe.request.by === 'form' && recipe.inputs.some(({ name }) => name === path.at(-1));
    const isPageNumber = motions.some((motion) => motion.kind === 'page' && motion.slot.join() === path.join());
    return spell(value) === `${first.records.length}` && path[0] !== 'path' && !isOffered && !isPageNumber;
  });
  if (!slot) return first;
  const sizeOf = (size: number) => ({ slot: [...slot.path], value: typeof slot.value === 'number' ? size : `${size}` });

  let best = first;
  const ask = async (size: number): Promise<boolean> => {
    const started = performance.now();
    recipe.request.size = sizeOf(size);
    const delivery = await draft.session.http.send(settingsOf(draft, recipe.sample)).catch(unlessFault);
    const [larger] = delivery ? site.pages.read(delivery, recipe.sample, 1) : [];
    const ids = new Set(larger?.records.map(({ id }) => id));
    const isSlow = performance.now() - started > slowMs;
    if (!larger || ids.size <= best.records.length || isSlow || !first.records.every(({ id }) => ids.has(id)))
      return false;
    best = larger;
    return true;
  };
  for (const size of steps.filter((each) => each > first.records.length)) {
    if ((first.count.total ?? Infinity) <= best.records.length * 2) break;
    if (!(await ask(size)) && best === first && fallback > first.records.length && size === steps[0])
      await ask(fallback);
    if (best.records.length < size) break;
  }
  // A server may give fewer than it was asked for, and count its pages by the number that was asked.
  const size = sizeOf(best.records.length);
  recipe.request.size = best === first ? undefined : size;
  if (best === first) return first;
  if (recipe.pager) recipe.pager.rows = best.records.length;
  if (!best.request) return best;
  const request = withSlots(best.request, [{ path: slot.path, value: size.value }]);
  const exchanges = best.delivery.exchanges.map((exchange) => ({ ...exchange, request }));
  return { ...best, delivery: { ...best.delivery, exchanges } };
}
