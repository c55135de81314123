// How the requests that a page sends carry a query's values, and the number of the page.
import type { Query, Submission } from '../forms/model.js';
import { resolveUrl } from '../page/page.js';
import { patternKey, type Settings } from '../recipe/bindings/index.js';
import type { Motion, PagingRule, Pattern, RequestRecipe } from '../recipe/recipe.js';
import { type Call, differing, fromStored, patternFor, substitute, toStored } from '../recipe/request.js';
import { changedSlots, type Slot, slotsIn, slotsOf, slotValue, spell } from '../recipe/slots.js';
import { TUNING } from './tuning.js';

type Example = Pattern['examples'][number];

const COUNTERS = /^(?:draw|secho|_|rnd|rand(?:om)?|callback|jsonp|cb|nocache)$/i;
const SPEAKS_OF_NEXT = /next|more|after|cursor|continu/i;
const CLOCK_SLACK_MS = 3_600_000;

/** A counter or a clock, which changes from call to call whatever is asked. */
function isNoise({ path, value }: Slot): boolean {
  const isNow = [1, 1000].some((unit) => Math.abs(Number(value) * unit - Date.now()) < CLOCK_SLACK_MS);
  return isNow || COUNTERS.test(path.at(-1) ?? '');
}

/**
 * Adds a request that the page sent. A slot counts as an input's only if the inputs' values account for the whole
 * difference from another example. What the page encodes in ways of its own is never guessed: the page sends that query.
 */
export function noteExample(recipe: RequestRecipe, settings: Settings, request: Submission): void {
  const query = patternKey(settings);
  const patterns = (recipe.patterns ??= []);
  const pattern = patternFor(recipe, query) ?? { slots: {}, examples: [] };
  const earlier = pattern.examples.at(-1);
  const slots = earlier ? slotsBetween(earlier, query, request) : slotsAdded(patterns, query, request);
  if (!earlier) patterns.push(pattern);
  Object.assign(pattern.slots, slots);
  const isCovered = (example: Example) =>
    differing(query, example.query).every(
      (name) => Object.hasOwn(pattern.slots, name) && query[name] !== '' && example.query[name] !== '',
    );
  const kept = pattern.examples.filter((example) => !isCovered(example));
  pattern.examples = [...kept, { query, request: toStored(request) }].slice(-TUNING.examplesKept);
}

/** By comparing with an example that sets the same inputs. */
function slotsBetween(before: Example, query: Query, request: Submission): Pattern['slots'] {
  const earlier = fromStored(before.request);
  const names = differing(query, before.query);
  const slots: Pattern['slots'] = {};
  if (slotsOf(earlier).length !== slotsOf(request).length) return {};
  for (const slot of changedSlots(earlier, request).filter((each) => !isNoise(each))) {
    const was = slotValue(earlier, slot.path);
    const owners = names.filter(
      (name) =>
        substitute(was, before.query[name], query[name]) !== undefined &&
        substitute(slot.value, query[name], before.query[name]) !== undefined,
    );
    const rebuilt = owners.reduce<typeof was>((value, name) => substitute(value, before.query[name], query[name]), was);
    if (rebuilt !== slot.value) return {};
    for (const name of owners) (slots[name] ??= []).push([...slot.path]);
  }
  return slots;
}

/** By comparing with an example that sets fewer inputs. Each slot that differs must hold one value and nothing derived. */
function slotsAdded(patterns: readonly Pattern[], query: Query, request: Submission): Pattern['slots'] {
  for (const { query: fewer, request: stored } of patterns.flatMap(({ examples }) => examples.slice(-1))) {
    const names = differing(query, fewer);
    const slots: Pattern['slots'] = {};
    const isExplained = (slot: Slot): boolean => {
      const owners = names.filter((name) => query[name] !== '' && spell(slot.value) === query[name]);
      for (const name of owners) (slots[name] ??= []).push([...slot.path]);
      return owners.length === 1;
    };
    const isWithin = Object.keys(fewer).every((name) => Object.hasOwn(query, name));
    if (isWithin && changedSlots(fromStored(stored), request).every((slot) => isNoise(slot) || isExplained(slot)))
      return slots;
  }
  return {};
}

/** Works out, from a first page and the request for the second, how to ask for any next page. */
export function learnPaging(first: Call, second: Submission): PagingRule | undefined {
  const offered = first.reply === undefined ? [] : slotsIn(first.reply);
  const isFlag = ({ path, value }: Slot) =>
    value === true && path.length <= 5 && /^has_?(?:next|more)|^more$/i.test(path.at(-1) ?? '');
  const flag = offered.find(isFlag)?.path.slice();
  const link = offered.find(
    ({ value }) => typeof value === 'string' && resolveUrl(value, first.request.url) === second.url,
  );
  if (link && second.url !== first.request.url) return { motions: [], link: [...link.path], flag };
  const motions = changedSlots(first.request, second).flatMap((slot) =>
    isNoise(slot) ? [] : (motionOf(slot, first, offered) ?? []),
  );
  return motions.length > 0 ? { motions, flag } : undefined;
}

function motionOf({ path, value }: Slot, first: Call, offered: readonly Slot[]): Motion | undefined {
  const place = { slot: [...path], numeric: typeof value !== 'string' };
  const before = slotValue(first.request, path);
  const now = Number(value);
  if (Number.isInteger(now) && now > 0) {
    const was = before === undefined || before === null || before === '' ? undefined : Number(before);
    if (now - (was ?? 0) === first.count && first.count > 2) return { ...place, kind: 'offset', first: was ?? 0 };
    if (was === undefined && now - 1 === first.count && first.count > 2) return { ...place, kind: 'offset', first: 1 };
    if (was === undefined ? now <= 2 : now - was === 1) return { ...place, kind: 'page', first: now - 1 };
  }
  const sources = offered
    .filter((slot) => slot.value !== null && slot.value !== '' && typeof slot.value !== 'boolean')
    .filter((slot) => spell(slot.value) === spell(value))
    .map((slot) => slot.path);
  const last = `${first.count - 1}`;
  const named = sources.find((steps) => steps.some((step) => SPEAKS_OF_NEXT.test(step)) && !steps.includes(last));
  // Keyset paging sends a value of the last record, wherever the next list ends.
  const source = (named ?? sources.at(-1))?.map((step) => (step === last ? '-1' : step));
  return source && { ...place, kind: 'cursor', source };
}
