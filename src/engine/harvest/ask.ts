import type { Ask } from '../../discovery/plan.js';
import type { Answer, OptionsAnswer } from '../../extract/answer.js';
import type { Bookmark } from '../../session/search.js';
import type { Site } from '../../session/site.js';
import type { EarlierPages } from '../../session/unchanged.js';

export type AnyAnswer = Answer | OptionsAnswer;

/** Puts a planner's ask to a site. Each page is requested when it is pulled. */
export async function* askSite(
  site: Site,
  ask: Ask,
  from?: Bookmark,
  earlier?: EarlierPages,
): AsyncGenerator<AnyAnswer> {
  if (ask.kind === 'options') {
    yield await site.options(ask.input, ask.query, ask.repeat === 'again');
    return;
  }
  if (ask.pause) await site.backOff(ask.pause);
  if (ask.skips) yield await site.pageOf(ask.query, ask.fromPage);
  else yield* site.search(ask.query, from ?? { page: ask.fromPage }, earlier);
}
