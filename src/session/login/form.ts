// Finds a login form by its structure, and fills it in. Words only choose between forms that are built alike.
import type { Element } from 'domhandler';
import { DeeptrawlError } from '../../errors.js';
import { blockReason } from '../../extract/block.js';
import { landmarkOf } from '../../forms/clusters.js';
import { findConsentChoice } from '../../forms/consent.js';
import { identifiersOf, isClickable, isHidden, isLink, isSubmitter, typeOf, wordingOf } from '../../forms/elements.js';
import { chosenForm } from '../../forms/page-form.js';
import { closest, findElement, findElements, textOf } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { words } from '../../text/lexicon.js';
import { focusField } from '../../web/browser/in-page/gestures.js';
import type { Tab } from '../../web/browser/tab.js';
import { snapshotFrames } from '../entrance.js';
import { handleOf, Widgets } from '../widgets.js';

interface LoginForm {
  readonly scope: Element;
  readonly user?: Element;
  readonly password?: Element;
  /** Further boxes to type in. */
  readonly others: readonly Element[];
}

export const BY_HAND =
  'Sign in by hand with `npx playwright open --save-storage=FILE URL`, and pass --storage-state FILE.';
/** A link to the form, the name, the password, and one to spare. */
const MOST_PAGES = 4;
/** A page that only asks for a code has next to no links. */
const FEW_LINKS = 6;
const CHALLENGE = /captcha|turnstile/i;

const shownIn = (root: Page['root'] | Element, test: (element: Element) => boolean): Element[] =>
  findElements(root, (element) => test(element) && !isHidden(element));
const isPassword = (element: Element): boolean => typeOf(element) === 'password';
const takesText = (element: Element): boolean =>
  ['text', 'email', 'tel', 'number', 'password'].includes(typeOf(element)) && element.attribs.readonly === undefined;
const hasButton = (level: Element): boolean =>
  findElement(level, (one) => isClickable(one) && !isLink(one)) !== undefined;

/** The boxes that are sent together with `box`. A form may wrap the whole page, or be missing. */
function formAround(box: Element): LoginForm {
  const isWhole = (level: Element) => hasButton(level) && shownIn(level, takesText).length > Number(isPassword(box));
  const scope = closest(box, (level) => ['form', 'body'].includes(level.name) || isWhole(level)) ?? box;
  const boxes = shownIn(scope, takesText);
  const user = isPassword(box) ? boxes.slice(0, boxes.indexOf(box)).findLast((one) => !isPassword(one)) : box;
  const others = boxes.filter((one) => one !== box && one !== user && !one.attribs.value);
  return { scope, user, password: isPassword(box) ? box : undefined, others };
}

function score({ scope, user, others }: LoginForm): number {
  const buttons = shownIn(scope, isSubmitter).map(wordingOf).join(' ');
  const isUser = user && (/username/.test(user.attribs.autocomplete ?? '') || words.userName.test(identifiersOf(user)));
  return Number(words.signIn.test(buttons)) * 2 + Number(isUser ?? false) - others.length;
}

/** Forms that set a password ask for it twice, or say that it is new. */
function passwordForm(page: Page): LoginForm | undefined {
  const forms = shownIn(page.root, isPassword).map(formAround);
  const isNew = ({ password }: LoginForm) => Number(password?.attribs.autocomplete === 'new-password');
  return forms
    .filter(({ others }) => !others.some(isPassword))
    .sort((a, b) => isNew(a) - isNew(b) || score(b) - score(a))[0];
}

/** The first of two pages: one box, which is neither the site's search nor its newsletter. */
function nameForm(page: Page): LoginForm | undefined {
  const searched = chosenForm(page, {})?.controls.flatMap(({ elements }) => elements) ?? [];
  const forms = shownIn(page.root, (box) => takesText(box) && !searched.includes(box)).map(formAround);
  const isAside = (form: LoginForm) => landmarkOf(form.scope) !== undefined || words.mailing.test(textOf(form.scope));
  return forms
    .filter((form) => !form.others[0] && (score(form) > 0 || !isAside(form)))
    .sort((a, b) => score(b) - score(a))[0];
}

const isBare = (page: Page): boolean => shownIn(page.root, isLink).length < FEW_LINKS && !chosenForm(page, {});

/** Many pages have a login box at their side. This one is for nothing else. */
export function isLoginPage(page: Page): boolean {
  const headings = findElements(page.root, ({ name }) => name === 'title' || name === 'h1').map(textOf);
  const isNamed = words.signIn.test(`${headings.join(' ')} ${new URL(page.url).pathname}`);
  return passwordForm(page) ? isNamed || isBare(page) : isNamed && nameForm(page) !== undefined;
}

export const offersSignOut = (page: Page): boolean =>
  findElement(
    page.root,
    (one) => isClickable(one) && words.signOut.test(`${wordingOf(one)} ${one.attribs.href ?? ''}`),
  ) !== undefined;

const isCodeBox = (box: Element): boolean =>
  box.attribs.autocomplete === 'one-time-code' || /\b(?:t?otp|2 ?fa|mfa)\b/.test(identifiersOf(box));

/** Throws if the page that follows a login wants more than was given. */
function refuseChallenge(page: Page, isFormsPage: boolean): void {
  const block = blockReason(200, page);
  if (block) throw new DeeptrawlError(`The login at ${new URL(page.url).origin} stopped: ${block} ${BY_HAND}`);
  const boxes = shownIn(page.root, takesText);
  if (boxes.length === 0 || isFormsPage) return;
  const asksForCode = words.oneTimeCode.test(textOf(page.root)) || isBare(page);
  if (boxes.some(isCodeBox) || (asksForCode && !offersSignOut(page)))
    throw new DeeptrawlError(`The login at ${new URL(page.url).origin} asks for a second factor. ${BY_HAND}`);
}

/** Throws if `page`, which follows a login, shows that it did not work. `urls` are those of the forms to harvest. */
export function refuseFailedLogin(page: Page, urls: readonly string[]): void {
  if (passwordForm(page) && !offersSignOut(page)) throw refused(page.url.replace(/[?#].*/, ''));
  refuseChallenge(page, urls.includes(page.url));
}

export interface Credentials {
  readonly url: string;
  readonly user: string;
  readonly password: string;
  /** Throws unless credentials may go to this address. */
  readonly checkTarget: (url: string) => void;
}

/** Signs in, sending the password once. Returns the page that follows. */
export async function signIn(tab: Tab, { url, user, password, checkTarget }: Credentials): Promise<Page> {
  await tab.goto(url);
  const consent = findConsentChoice(await tab.snapshot());
  if (consent) await new Widgets(tab, tab.page.mainFrame()).press(consent);
  for (let pages = 0, isNamed = false; pages < MOST_PAGES; pages++) {
    const views = await snapshotFrames(tab);
    const { frame, page } = views.find((view) => passwordForm(view.page)) ?? {
      frame: tab.page.mainFrame(),
      page: await tab.snapshot(),
    };
    const widgets = new Widgets(tab, frame);
    if (!passwordForm(page) && offersSignOut(page)) return page;
    const form = passwordForm(page) ?? (isNamed ? undefined : nameForm(page));
    if (!form) {
      refuseChallenge(page, !shownIn(page.root, isCodeBox)[0]);
      const [opener] = shownIn(page.root, (one) => isClickable(one) && words.signIn.is(wordingOf(one)));
      await (opener && pages === 0 ? widgets.press(opener) : tab.wait());
      continue;
    }
    const sent = closest(form.scope, ({ name }) => name === 'form') ?? form.scope;
    checkTarget(page.url);
    checkTarget(URL.parse(sent.attribs.action?.replace(/^javascript:.*/i, '') ?? '', page.base)?.href ?? page.url);
    refuseExtras(url, form, sent);
    for (const [box, text] of [
      [form.user, user],
      [form.password, password],
    ] as const) {
      if (box)
        await tab.act(() => frame.evaluate(focusField, handleOf(box)).then(() => tab.page.keyboard.insertText(text)));
    }
    // Enter presses a form's default button. Without a form, a script may listen only to its button.
    const buttons = shownIn(
      form.scope,
      (one) => isClickable(one) && typeOf(one) !== 'reset' && one.attribs.href?.startsWith('/') !== true,
    );
    const button =
      buttons.find((one) => words.signIn.is(wordingOf(one))) ?? buttons.findLast((one) => !isLink(one)) ?? buttons[0];
    const usesEnter =
      !button || (sent.name === 'form' && buttons.some(isSubmitter) && !words.signIn.is(wordingOf(button)));
    const { faults, exchanges } = await (usesEnter
      ? tab.act(() => tab.page.keyboard.press('Enter'))
      : widgets.press(button));
    const fault = faults.find(({ kind, request }) => kind === 'document' || request.method === 'POST');
    isNamed = true;
    if (!form.password && !fault) continue;
    const after = await tab.snapshot(frame.isDetached() ? undefined : frame);
    const again = offersSignOut(after) ? undefined : passwordForm(after);
    if (fault && (fault.kind === 'document' || again || !form.password)) throw fault.error;
    if (again) refuseExtras(url, again, again.scope);
    if (again || exchanges.find(({ request }) => request.method === 'POST')?.reply.status === 401) throw refused(url);
    return after;
  }
  throw new DeeptrawlError(
    `No password was asked for at ${url}. Check --login and DEEPTRAWL_USERNAME, or record the way in and pass --steps.`,
  );
}

const refused = (url: string): DeeptrawlError =>
  new DeeptrawlError(
    `${url} did not accept the login, which was tried once. Check the credentials in the environment.`,
  );

function refuseExtras(url: string, { others }: LoginForm, form: Element): void {
  const isChallenge = ({ name, attribs }: Element): boolean =>
    name !== 'a' &&
    attribs.type !== 'hidden' &&
    attribs['data-size'] !== 'invisible' &&
    CHALLENGE.test([attribs.class, attribs.id, attribs.name, attribs.src].join());
  if (shownIn(form, isChallenge)[0]) throw new DeeptrawlError(`The login at ${url} asks for a CAPTCHA. ${BY_HAND}`);
  if (others.some((box) => isCodeBox(box) && box.attribs.required !== undefined))
    throw new DeeptrawlError(`The login at ${url} asks for a second factor. ${BY_HAND}`);
  if (others.some(({ attribs }) => attribs.required !== undefined))
    throw new DeeptrawlError(
      `The login at ${url} asks for more than a name and a password. Record it and pass --steps. If it asks for a code: ${BY_HAND}`,
    );
}
