import type { Element } from 'domhandler';
import { findElement } from '../page/dom.js';
import { purposeOf } from './buttons.js';
import { wrapsPage } from './clusters.js';
import { isSubmitter, splitIdentifiers } from './elements.js';
import { type Facts, has } from './facts.js';
import { postBackOf } from './postback.js';
import { givesCommand, hidesCommand, isUnsafeLink } from './safety.js';
import type { Survey } from './survey.js';
import { words } from '../text/lexicon.js';

const saysSearch = ({ button }: Facts): boolean => button?.purpose === 'search';

const narrows = (facts: Facts): boolean => saysSearch(facts) || facts.button?.purpose === 'filter';

/** A directory may be searched by e-mail address, and a sequence pasted into a text area, but such forms say so. */
function writesToSomeone(facts: Facts): boolean {
  const { fields, prompts, reads, names, action } = facts;
  const named = words.search.test(`${names} ${action}`) && !words.mailing.test(`${names} ${action} ${facts.text}`);
  if (saysSearch(facts) || (reads && (named || narrows(facts)))) return false;
  return has(fields, 'email', 'tel') || words.email.test(prompts) || (!reads && !named && has(fields, 'textarea'));
}

/** Without a button of its own a box is sent by Enter, which presses the first button of the whole form. */
function enterPressesAnother({ button, boxes, members, reads }: Facts): boolean {
  const first = !button && boxes.length > 0 ? members.find(isSubmitter) : undefined;
  const purpose = first && purposeOf(first);
  return reads ? purpose === 'harmful' : purpose !== undefined && purpose !== 'search' && purpose !== 'filter';
}

/** Any one of these rules a form out, whatever else it shows: sending it could change something. */
const VETOES: Record<string, (facts: Facts) => boolean> = {
  'nothing to set': ({ fields }) => fields.length === 0,
  'harmful button': ({ button }) => button?.purpose === 'harmful',
  'password or file': ({ fields }) => has(fields, 'password', 'file'),
  'unsafe action': ({ form, button }) =>
    isUnsafeLink(button?.element.attribs.formaction ?? form?.attribs.action ?? '', ''),
  'hidden command': (facts) => !saysSearch(facts) && facts.members.some(hidesCommand),
  'acts on records': (facts) => !narrows(facts) && findElement(facts.container, givesCommand) !== undefined,
  'makes an edit': (facts) =>
    !narrows(facts) && (words.edit.test(facts.caption) || (!facts.reads && words.commit.test(facts.caption))),
  'redeems a voucher': (facts) =>
    facts.boxes.length === 1 &&
    words.voucher.test(facts.prompts) &&
    !words.search.test(`${facts.prompts} ${facts.caption}`),
  'writes to someone': writesToSomeone,
  'Enter presses another button': enterPressesAnother,
};

/** Why a form may never be sent, if it may not. */
export const vetoOf = (facts: Facts): string | undefined =>
  Object.entries(VETOES).find(([, applies]) => applies(facts))?.[0];

/** Whether pressing a pager's step, or changing a list that posts back, could change something on the site. */
export function isUnsafeToPress(element: Element, { owners, forms }: Survey): boolean {
  const { target = '', argument = '' } = postBackOf(element) ?? {};
  if (element.name !== 'select' && purposeOf(element) === 'harmful') return true;
  if (words.change.test(splitIdentifiers(`${target} ${argument}`))) return true;
  const form = owners.get(element);
  if (!form) return false;
  const members = forms.get(form) ?? [];
  if (isUnsafeLink(element.attribs.formaction ?? form.attribs.action ?? '', '')) return true;
  // "Next" also leads through a registration or an order. A form that is a search as well has a button that says so.
  const searches = members.some((member) => isSubmitter(member) && purposeOf(member) === 'search');
  const personal = has(members, 'password', 'file', 'email', 'tel') || members.some(hidesCommand);
  return personal && !searches && !wrapsPage(form, members);
}
