import type { Element } from 'domhandler';
import { groupBy } from '../collections.js';
import { closest, findElement, lineageOf, parentElement } from '../page/dom.js';
import { type Button, bestButton, buttonsOf, edits } from './buttons.js';
import { captionOf, identifiersOf, isNativeButton, isSubmitter, proseOf, typeOf, wordingOf } from './elements.js';
import { isSettable } from './fields.js';
import { postBackOf } from './postback.js';
import type { Survey } from './survey.js';
import { words } from '../text/lexicon.js';

/** Fields that are filled in together, with the button that sends them. */
export interface Cluster {
  readonly form?: Element;
  /** The form, or the smallest element around a cluster that has no form to itself. */
  readonly container: Element;
  readonly fields: readonly Element[];
  readonly button?: Button;
}

const LANDMARKS = new Set(['header', 'footer', 'nav', 'dialog']);
const LANDMARK_ROLES = new Set(['banner', 'contentinfo', 'navigation', 'dialog']);
const VIEW_STATE = /^__VIEWSTATE$|\.ViewState$/;

/** The most text that may stand around fields and a button that does not say what it is for. */
const TEXT_PER_FIELD = 60;

/** Pairing fields with buttons takes time for each pair, so what follows so many buttons is left out. */
const MOST_BUTTONS = 500;

export const landmarkOf = (element: Element): Element | undefined =>
  closest(element, ({ name, attribs }) => LANDMARKS.has(name) || LANDMARK_ROLES.has(attribs.role ?? ''));

/** Whether `form` is a frame around a page, in which unrelated boxes stand side by side. */
export const wrapsPage = (form: Element, members: readonly Element[]): boolean =>
  members.some(({ attribs }) => VIEW_STATE.test(attribs.name ?? '')) ||
  findElement(form, ({ name }) => name === 'main' || name === 'footer' || name === 'nav') !== undefined;

/** One cluster for an ordinary form; one for each box in a form that wraps the page. */
export function clustersOfForm(form: Element, members: readonly Element[], survey: Survey): Cluster[] {
  const fields = members.filter((member) => isSettable(member, survey));
  const buttons = buttonsOf(members).filter(
    ({ purpose, submits }) => purpose !== 'aside' && (submits || purpose !== 'unknown'),
  );
  if (fields.length > 0 && (wrapsPage(form, members) || signsInAndSearches(fields, buttons))) {
    const clusters = partition(members, fields, buttons);
    // A box that nothing submits is worked by a script, as if it stood outside the form.
    const scripted =
      form.attribs.method?.toLowerCase() === 'post' ? clusters.filter((cluster) => !isSubmitted(cluster)) : [];
    const sent = clusters.filter((cluster) => !scripted.includes(cluster)).map((cluster) => ({ ...cluster, form }));
    return [...(sent.length > 0 ? sent : [{ form, container: form, fields: [] }]), ...scripted];
  }
  return [{ form, container: form, fields, button: bestButton(buttons) ?? onlyButton(members, fields) }];
}

/** A form's only button sends it, even if it reads like a pager's arrow or leaves the sending to a script. */
function onlyButton(members: readonly Element[], fields: readonly Element[]): Button | undefined {
  const submitters = members.filter(isSubmitter);
  // Enter sends a single box, and is surer than a button that may only open or clear it.
  const scripted =
    fields.length > 1 ? members.filter((member) => typeOf(member) === 'button' && captionOf(member)) : [];
  const [only, ...others] = buttonsOf(submitters.length > 0 ? submitters : scripted);
  if (!only || others.length > 0 || words.reset.test(wordingOf(only.element))) return undefined;
  return only.submits || only.purpose === 'unknown' ? only : undefined;
}

const isSubmitted = ({ button, fields }: Cluster): boolean => button?.submits === true || fields.some(postBackOf);

const signsInAndSearches = (fields: readonly Element[], buttons: readonly Button[]): boolean =>
  fields.some((field) => typeOf(field) === 'password') &&
  ['search', 'harmful'].every((wanted) => buttons.some(({ purpose, submits }) => submits && purpose === wanted));

export function looseClusters(survey: Survey): Cluster[] {
  const fields = survey.loose.filter((member) => isSettable(member, survey));
  if (fields.length === 0) return [];
  const buttons = buttonsOf(survey.loose).filter(({ purpose }) => purpose !== 'aside');
  // A search box needs no button, so one that does not say what it does is left unpressed.
  const isSpare = ({ element, purpose }: Button): boolean => purpose === 'unknown' && !edits(element);
  return partition(survey.loose, fields, buttons).map(({ button, ...cluster }) =>
    button && isSpare(button) && cluster.fields.some((field) => typeOf(field) === 'search')
      ? cluster
      : { ...cluster, button },
  );
}

/** Each element's share of `items`, for every element that holds any. */
function byAncestor<Item>(items: readonly Item[], elementOf: (item: Item) => Element): Map<Element, Item[]> {
  const held = new Map<Element, Item[]>();
  for (const item of items) {
    for (const level of lineageOf(parentElement(elementOf(item)))) {
      if (!held.has(level)) held.set(level, []);
      held.get(level)?.push(item);
    }
  }
  return held;
}

/** Gives each field to the nearest button that may be its own. Fields with none group by the part of the page. */
function partition(members: readonly Element[], fields: readonly Element[], buttons: readonly Button[]): Cluster[] {
  const last = buttons.length > MOST_BUTTONS && buttons[MOST_BUTTONS - 1];
  if (last) {
    const first = members.slice(0, members.indexOf(last.element) + 1);
    const kept = new Set(first);
    const early = fields.filter((field) => kept.has(field));
    return partition(first, early, buttons.slice(0, MOST_BUTTONS));
  }
  const fieldsIn = byAncestor(fields, (field) => field);
  const buttonsIn = byAncestor(buttons, ({ element }) => element);
  const homes = new Map(buttons.map((button) => [button, closest(button.element, (level) => fieldsIn.has(level))]));
  const landmarks = new Map(buttons.map((button) => [button, landmarkOf(button.element)]));
  const places = new Map(members.map((member, place) => [member, place]));
  const placeOf = (element: Element): number => places.get(element) ?? 0;

  const isCompact = (level: Element): boolean => {
    const limit = TEXT_PER_FIELD * ((fieldsIn.get(level)?.length ?? 0) + 1);
    return proseOf(level, limit).length <= limit;
  };

  /** The best of the first run of buttons after `field`, else of those before it. */
  const nearest = (field: Element, level: Element, candidates: readonly Button[]): Button | undefined => {
    const first = candidates.find(({ element }) => placeOf(element) > placeOf(field));
    if (!first) return bestButton(candidates);
    const after = candidates.slice(candidates.indexOf(first));
    const start = placeOf(first.element);
    const end = fieldsIn.get(level)?.find((other) => placeOf(other) > start);
    const beyond = end ? after.findIndex(({ element }) => placeOf(element) > placeOf(end)) : -1;
    const run = beyond < 0 ? after : after.slice(0, beyond);
    // A box that fills in another, such as a date picker, may have a small button of its own.
    const helper = run.every(({ purpose }) => purpose === 'unknown');
    return bestButton(helper ? after.filter((button) => run.includes(button) || searches(button)) : run);
  };

  const buttonFor = (field: Element): Button | undefined => {
    const landmark = landmarkOf(field);
    for (let level = parentElement(field); level; level = level === landmark ? undefined : parentElement(level)) {
      const within = buttonsIn.get(level)?.filter((button) => landmarks.get(button) === landmark) ?? [];
      if (within.length === 0) continue;
      const compact = isCompact(level);
      const own = within.filter((button) => homes.get(button) === level && (compact || isTelling(button, field)));
      const found = nearest(field, level, own.length > 0 ? own : within.filter(searches));
      if (found) return found;
    }
    return undefined;
  };

  const byButton = groupBy(fields, buttonFor);
  const byLandmark = groupBy(byButton.get(undefined) ?? [], landmarkOf);
  return [
    ...[...byButton].flatMap(([button, own]) => (button ? clusterOf(own, button) : [])),
    ...[...byLandmark.values()].flatMap((own) => clusterOf(own)),
  ];
}

/** Links that say "show" or "browse" stand all over a page, so only a real button counts as a filter's. */
const searches = ({ purpose, element, submits }: Button): boolean =>
  purpose === 'search' ||
  ((purpose === 'filter' || purpose === 'proceed') &&
    words.filter.test(`${wordingOf(element)} ${identifiersOf(element)}`) &&
    (submits || isNativeButton(element)));

/** Whether a button can belong to `field` even with much else between them. */
const isTelling = (button: Button, field: Element): boolean =>
  searches(button) ||
  (button.submits && button.purpose === 'proceed') ||
  (button.purpose === 'harmful' && typeOf(field) !== 'select' && typeOf(field) !== 'search');

function clusterOf(fields: readonly Element[], button?: Button): Cluster[] {
  const parts = button ? [...fields, button.element] : fields;
  const held = byAncestor(parts, (part) => part);
  const container = parts[0] && closest(parts[0], (level) => held.get(level)?.length === parts.length);
  return container ? [{ container, fields, button }] : [];
}
