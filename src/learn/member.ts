import { SignedOut } from '../errors.js';
import type { Account } from '../session/login/account.js';
import type { Access } from '../session/transport.js';
import type { LearnOptions } from './draft.js';
import { NoForm } from './form.js';
import { type OpenedForm, openForm } from './open.js';

/** `openForm` within the user's session. If that ends while the form is being learned, learning starts over. */
export async function openAsMember(account: Account, given: Access, options: LearnOptions): Promise<OpenedForm> {
  const access = { ...given, account, ...(await account.entranceOf(given.url)) };
  let opened = await account
    .retrying(() => openForm(access, options))
    .catch((error: unknown) => {
      // The page has no form for a guest either.
      if (!(error instanceof NoForm) || account.watch.tells(access.url)) throw error;
      throw new NoForm(`${error.message} If it is behind a login: ${account.ended().message}`);
    });
  const learn: OpenedForm['learn'] = (openings, parts) =>
    account.retrying(async (_, isRepeat) => {
      if (isRepeat) opened = await opened.close().then(() => openForm(access, options));
      return opened.learn(openings, parts);
    });
  return {
    ...opened,
    decisions: () => opened.decisions(),
    check: (choices) => opened.check(choices),
    close: () => opened.close(),
    async learn(openings, parts) {
      const site = await learn(openings, parts);
      site.recipe.signedIn = account.watch.tells(access.url) || undefined;
      if (site.recipe.signedIn) return site;
      if ((parts?.known ?? options.known)?.signedIn)
        throw new SignedOut(`${account.ended().message} To harvest as a guest, pass --relearn.`);
      if (account.isUnconfirmed) throw account.ended();
      options.notify?.(`${given.url} looks the same with and without your session, so its end would not be noticed.`);
      return site;
    },
  };
}
