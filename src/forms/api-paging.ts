import { resolveUrl } from '../page/page.js';
import type { Json } from '../extract/answer.js';
import { changedSlots, keyOf, type Path, type Slot, slotsIn, slotsOf, spell, valueAt, withSlots } from './api-slots.js';
import type { Submission } from './model.js';

/** One call of a search API, and how many records came back. */
export interface ApiCall {
  readonly request: Submission;
  readonly reply: Json;
  readonly count: number;
}

/** How one slot of a request moves from page to page. `like` is a value that it had, and gives its type. */
type Motion = { readonly slot: Path; readonly like: Json } & (
  | { readonly kind: 'cursor'; readonly source: Path }
  | { readonly kind: 'offset' | 'page'; readonly first: number }
);

export interface Paging {
  readonly motions: readonly Motion[];
  /** Where the reply holds the next page's whole address. */
  readonly link?: Path;
  /** Where the reply says whether there is a next page. */
  readonly flag?: Path;
  /** Keys of the slots that differ between two pages, for whatever reason: counters and clocks too. */
  readonly moving: ReadonlySet<string>;
}

const SPEAKS_OF_NEXT = /next|more|after|cursor|continu/i;

/** Works out, from a first page and the request for the second, how to ask for any next page. */
export function learnPaging(first: ApiCall, second: Submission): Paging | undefined {
  const offered = slotsIn(first.reply);
  const changed = changedSlots(first.request, second);
  const moving = new Set(changed.map(({ path }) => keyOf(path)));
  const flag = offered.find(({ path, value }) => value === true && path.length <= 5 && isNextFlag(path))?.path;
  const link = offered.find(
    ({ value }) => typeof value === 'string' && resolveUrl(value, first.request.url) === second.url,
  );
  if (link && second.url !== first.request.url) return { motions: [], link: link.path, flag, moving };
  const motions = changed.flatMap((slot) => motionOf(slot, first, offered) ?? []);
  return motions.length > 0 ? { motions, flag, moving } : undefined;
}

const isNextFlag = (path: Path): boolean => /^has_?(?:next|more)|^more$/i.test(path.at(-1) ?? '');

function motionOf({ path: slot, value: like }: Slot, first: ApiCall, offered: readonly Slot[]): Motion | undefined {
  const before = slotsOf(first.request).get(keyOf(slot))?.value;
  const now = Number(like);
  if (Number.isInteger(now) && now > 0) {
    const was = before === undefined || before === null || before === '' ? undefined : Number(before);
    if (now - (was ?? 0) === first.count && first.count > 2) return { kind: 'offset', slot, like, first: was ?? 0 };
    if (was === undefined ? now <= 2 : now - was === 1) return { kind: 'page', slot, like, first: now - 1 };
  }
  const sources = offered.filter(({ value }) => value !== null && value !== '' && spell(value) === spell(like));
  const source = sources.find(({ path }) => path.some((step) => SPEAKS_OF_NEXT.test(step))) ?? sources.at(-1);
  // Keyset paging sends a value of the last record, wherever the next list ends.
  const fromEnd = source?.path.map((step) => (step === `${first.count - 1}` ? '-1' : step));
  return fromEnd && { kind: 'cursor', slot, like, source: fromEnd };
}

/** Whether the reply itself tells that a next page exists, or only asking can. */
export const announcesNext = ({ link, flag, motions }: Paging): boolean =>
  Boolean(link ?? flag) || motions.some((motion) => motion.kind === 'cursor' && !motion.source.includes('-1'));

/** The request for the page after `call`, or undefined where its reply shows that there is none. */
export function nextRequest(paging: Paging, { request, reply, count }: ApiCall): Submission | undefined {
  if (count === 0 || (paging.flag && valueAt(reply, paging.flag) === false)) return undefined;
  if (paging.link) {
    const link = valueAt(reply, paging.link);
    const url = link && typeof link === 'string' ? resolveUrl(link, request.url) : undefined;
    // The request's headers may hold the site's credentials.
    return url && new URL(url).origin === new URL(request.url).origin ? { ...request, url } : undefined;
  }
  const current = slotsOf(request);
  const slots: Slot[] = [];
  for (const motion of paging.motions) {
    const value =
      motion.kind === 'cursor'
        ? valueAt(reply, motion.source)
        : (Number(current.get(keyOf(motion.slot))?.value) || motion.first) + (motion.kind === 'page' ? 1 : count);
    if (!value) return undefined;
    slots.push({ path: motion.slot, value: typeof motion.like === 'string' ? spell(value) : value });
  }
  return withSlots(request, slots);
}
