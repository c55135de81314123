import type { Session } from '../session/session.js';
import type { Site } from '../session/site.js';
import { SHOWS_FORMAT } from './inputs.js';

/** Words that no record holds. Two are asked, since what their answers share is the message. */
export const NONSENSE = ['qzxjvkwq', 'wkvjxzqj'];

/** Learns what the site shows when nothing matches, by asking for what cannot match. */
export async function learnEmpty(site: Site, session: Session): Promise<void> {
  const { recipe, emptyPages } = site;
  const boxes = recipe.inputs.filter(
    ({ kind, binding, placeholder = '' }) => kind === 'text' && !binding && !SHOWS_FORMAT.test(placeholder),
  );
  const box = boxes.find(({ name }) => recipe.sample[name]) ?? boxes[0];
  const signatures = (recipe.empty ??= []);
  let shared: string[] | undefined;
  for (const word of NONSENSE) {
    const query = box && { ...recipe.sample, [box.name]: word.slice(0, box.maxLength) };
    const [answer] = query ? await site.firstPage(session, query) : [];
    if (!query || !answer || answer.records.length > 0) {
      // Where no query is sure to find nothing, only a site that has no words for it can be understood.
      if (signatures.length === 0) signatures.push([]);
      return;
    }
    const isNoAnswer =
      answer.says === 'refused' ||
      (answer.status !== 200 && answer.status !== 404) ||
      emptyPages.reportsTrouble(answer, query);
    if (isNoAnswer || emptyPages.isEmpty(answer, query)) return;
    const news = emptyPages.newsIn(answer.view, query);
    shared = shared?.filter((line) => news.includes(line)) ?? news;
  }
  // A site that is down says the same to nonsense as to everything else.
  if (shared && (await site.answers(session))) signatures.push(shared);
}
