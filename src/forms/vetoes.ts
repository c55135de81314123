import type { Element } from 'domhandler';
import { findElement } from '../page/dom.js';
import { edits, purposeOf } from './buttons.js';
import { wrapsPage } from './clusters.js';
import { isDisabled, isSubmitter, splitIdentifiers, typeOf } from './elements.js';
import { type Facts, has, narrows } from './facts.js';
import { postBackOf } from './postback.js';
import { givesCommand, hidesCommand, isMarkedAsChange, isUnsafeLink } from './safety.js';
import type { Survey } from './survey.js';
import { words } from '../text/lexicon.js';

const changes = (button: Element): boolean => purposeOf(button) === 'harmful' || edits(button);

const saysSearch = ({ button }: Facts): boolean => button?.purpose === 'search';

/** A directory may be searched by e-mail address, and a sequence pasted into a text area, but such forms say so. */
function writesToSomeone(facts: Facts): boolean {
  const { fields, prompts, byGet, names, action } = facts;
  const named = words.search.test(`${names} ${action}`) && !words.mailing.test(`${names} ${action} ${facts.text}`);
  if (saysSearch(facts) || (byGet && (named || narrows(facts)))) return false;
  return has(fields, 'email', 'tel') || words.email.test(prompts) || (!byGet && !named && has(fields, 'textarea'));
}

/** It has a list of commands, or it is posted with ticks that pick rows. */
function actsOnRecords(facts: Facts): boolean {
  const { form, byGet, fields, container } = facts;
  const picksRow = (one: Element): boolean => typeOf(one) === 'checkbox' && !fields.includes(one) && !isDisabled(one);
  return !narrows(facts) && !!findElement(container, (one) => givesCommand(one) || (!!form && !byGet && picksRow(one)));
}

/** Without a button of its own a box is sent by Enter, which presses the first button of the whole form. */
function enterPressesAnother({ button, boxes, members, byGet }: Facts): boolean {
  const first = !button && boxes.length > 0 ? members.find(isSubmitter) : undefined;
  const purpose = first && purposeOf(first);
  return byGet
    ? first !== undefined && changes(first)
    : purpose !== undefined && purpose !== 'search' && purpose !== 'filter';
}

/** Any one of these rules a form out, whatever else it shows: sending it could change something. */
const VETOES: Record<string, (facts: Facts) => boolean> = {
  'it has nothing to set': ({ fields }) => fields.length === 0,
  'its button changes something': (facts) =>
    facts.button !== undefined && !narrows(facts) && changes(facts.button.element),
  'it takes a password or a file': ({ fields }) => has(fields, 'password', 'file'),
  'its address is a command': ({ form, button }) =>
    isUnsafeLink(button?.element.attribs.formaction ?? form?.attribs.action ?? '', ''),
  'it hides a command': (facts) => !saysSearch(facts) && facts.members.some(hidesCommand),
  'it acts on records': actsOnRecords,
  'it posts an update': (facts) => !narrows(facts) && !facts.byGet && words.commit.test(facts.caption),
  'it asks for confirmation': ({ form }) => form !== undefined && isMarkedAsChange(form),
  'it redeems a voucher': (facts) =>
    facts.boxes.length === 1 &&
    words.voucher.test(facts.prompts) &&
    !words.search.test(`${facts.prompts} ${facts.caption}`),
  'it writes to someone': writesToSomeone,
  'Enter would press another button': enterPressesAnother,
};

/** Why a form may never be sent, if it may not. */
export const vetoOf = (facts: Facts): string | undefined =>
  Object.entries(VETOES).find(([, applies]) => applies(facts))?.[0];

/** Whether pressing a pager's step, or changing a list that posts back, could change something on the site. */
export function isUnsafeToPress(element: Element, { owners, forms }: Survey): boolean {
  const { target = '', argument = '' } = postBackOf(element) ?? {};
  if (element.name !== 'select' && changes(element)) return true;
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
