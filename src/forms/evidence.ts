// A form is sent only with evidence that it reads. The less its button says, the more the rest must show.
import type { Element } from 'domhandler';
import { childElements, closest, findElement, findElements, parentElement, textOf } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { words } from '../text/lexicon.js';
import { buttonsOf, mentionsSearch, purposeIn, redirects, WRITING_NAME } from './buttons.js';
import type { Cluster } from './clusters.js';
import { captionOf, identifiersOf, isAddress } from './elements.js';
import { type Facts, has, hasDateRange, isKeywordBox, narrows, offersAny } from './facts.js';
import { optionsOf, optionValue } from './options.js';

const LONGEST_HEADING = 60;

type Sign = (facts: Facts, page: Page) => boolean;

/** The site's programmers call it a search. This holds whatever the page's language. */
const DECLARATIONS: Record<string, Sign> = {
  role: ({ container }) => !!closest(container, ({ name, attribs }) => name === 'search' || attribs.role === 'search'),
  'search box': ({ boxes, byGet, button }) => has(boxes, 'search') && (byGet || button?.purpose !== 'unknown'),
  names: ({ names }) => mentionsSearch(names) && !WRITING_NAME.test(names),
  // Only its last word counts: /search/save is no search.
  address: ({ action }) => {
    const last =
      action
        .replace(/(?: (?:php|aspx?|jsp|cfm|cgi|do|html?))?(?:[?#;].*)?$/, '')
        .trim()
        .split(' ')
        .at(-1) ?? '';
    return (words.search.is(last) || words.results.is(last)) && !WRITING_NAME.test(action);
  },
  'the page is its answer': isAnswer,
};

/** What searches have and most other forms lack. */
const SHAPES: Record<string, Sign> = {
  'keyword box': ({ boxes }) => boxes.some(isKeywordBox),
  'open list': ({ lists }) => lists.some(isOpen),
  'only open lists': hasOnlyOpenLists,
  range: (facts) => hasDateRange(facts) || /(?:min|from)\b.*(?:max|\bto)\b/.test(facts.fieldNames.join(' ')),
};

/** A list that may be left at "any". An order or a booking needs a choice. */
function isOpen(list: Element): boolean {
  const [first] = optionsOf(list);
  const isBlank = first !== undefined && optionValue(first) === '' && !words.choose.test(textOf(first));
  return list.attribs.required === undefined && (isBlank || offersAny(list));
}

const hasClosedList = ({ lists }: Facts): boolean =>
  lists.some((list) => !isOpen(list) && !words.preference.test(identifiersOf(list)));

function hasOnlyOpenLists(facts: Facts): boolean {
  return facts.lists.filter(isOpen).length > 1 && !hasClosedList(facts);
}

/** A link back to this page, such as its pager's, has the form's parameters. */
function isAnswer({ byGet, form, fields }: Facts, page: Page): boolean {
  const path = byGet && URL.parse(form?.attribs.action || page.url, page.base)?.pathname;
  if (path !== URL.parse(page.url)?.pathname) return false;
  const links = findElements(page.root, ({ name, attribs }) => name === 'a' && isAddress(attribs.href));
  return links.some(({ attribs: { href = '' } }) => {
    const url = href.includes('?') ? URL.parse(href, page.base) : null;
    return (
      url !== null && url.pathname === path && fields.every(({ attribs }) => url.searchParams.has(attribs.name ?? ''))
    );
  });
}

/** The page's main heading, and the nearest heading or paragraph above the form. */
function introductionOf(container: Element, page: Page): string[] {
  let above: Element | undefined;
  for (let level: Element | undefined = container; level && !above; level = parentElement(level)) {
    const siblings = level.parent ? childElements(level.parent) : [];
    above = siblings.slice(0, siblings.indexOf(level)).findLast((sibling) => textOf(sibling) !== '');
  }
  const main = findElement(page.root, ({ name }) => name === 'h1');
  return [main, above].flatMap((one) => (one && /^(?:h[1-6]|p|legend)$/.test(one.name) ? textOf(one) : []));
}

/** One list and "Continue": a choice, such as a county, that leads to the search form. */
export const isFirstStep = ({ fields, button }: Cluster): boolean =>
  fields.length === 1 && has(fields, 'select') && button !== undefined && words.continue.is(captionOf(button.element));

/** Why a form that no veto rules out still cannot be trusted to only read, if it cannot. */
export function doubtAbout(facts: Facts, page: Page): string | undefined {
  const { button, lists, names, action, byGet, caption } = facts;
  if (button?.purpose === 'search') return undefined;
  const introduction = introductionOf(facts.container, page);
  // "Track order" may stand under "Order status".
  const change = introduction.find((text) => {
    const word = (words.edit.exec(text) ?? words.change.exec(text))?.[0];
    return word !== undefined && !caption.includes(word) && !words.search.test(text) && text.length < LONGEST_HEADING;
  });
  if (narrows(facts) && (byGet || change === undefined)) return undefined;
  const asksHowOften = lists.some((list) => optionsOf(list).some((option) => words.frequency.is(textOf(option))));
  if (asksHowOften || words.mailing.test(`${names} ${action}`)) return 'it seems to set up an alert';

  const count = (signs: Record<string, Sign>): number =>
    Object.values(signs).filter((sign) => sign(facts, page)).length;
  const evidence = {
    declared: count(DECLARATIONS),
    shapes: change === undefined || narrows(facts) ? count(SHAPES) : -1,
    said:
      mentionsSearch(`${facts.prompts} ${lists.map(identifiersOf).join(' ')}`) ||
      introduction.some((text) => words.search.test(text) && !words.and.test(text) && purposeIn(text) !== 'harmful'),
  };
  const reads = button?.purpose === 'unknown' ? outweighs(evidence, facts, button.element) : suffices(evidence, facts);
  const shown = button && captionOf(button.element);
  return reads ? undefined : `nothing shows that ${shown ? `its button "${shown}"` : 'it'} only reads`;
}

interface Evidence {
  readonly declared: number;
  /** Below zero under a heading such as "Book a room". */
  readonly shapes: number;
  /** Its boxes or its heading speak of a search. */
  readonly said: boolean;
}

/** For a form with no button, or with one that only says "Submit". */
function suffices({ declared, shapes, said }: Evidence, facts: Facts): boolean {
  if (declared > 0 || shapes < 0) return declared > 0;
  if (said || isFirstStep(facts)) return true;
  if (words.continue.opens(facts.caption)) return false;
  return facts.byGet || narrows(facts) ? shapes > 0 || words.go.is(facts.caption) : shapes > 1 && !hasClosedList(facts);
}

/** For a form whose button may say anything: "Search" in an unknown language, or "Reserve". */
function outweighs({ declared, shapes, said }: Evidence, facts: Facts, button: Element): boolean {
  const { byGet, boxes, lists, members, container, form } = facts;
  const caption = captionOf(button);
  const rivals = buttonsOf(members).filter(({ purpose, submits }) => submits && purpose === 'unknown');
  // The server tells buttons apart by their names, so a named one may be the "Save" among them.
  if (redirects(button) || (rivals.length > 1 && container === form && button.attribs.name !== undefined)) return false;
  if (mentionsSearch(caption)) return byGet && declared > 1;
  const support = shapes + Number(said && caption === '');
  if (!byGet) return declared > 0 && declared + support > 1;
  // Where the form's other words are known, those of a search button would be too.
  const isKnownLanguage = caption !== '' && (said || lists.some(offersAny)) && !hasOnlyOpenLists(facts);
  const hasKeyword = boxes.some(({ attribs }) => /^(?:q|s|query|keywords?)$/i.test(attribs.name ?? ''));
  return declared > 0 || (hasKeyword && shapes > 0) || (said && caption === '') || shapes > (isKnownLanguage ? 2 : 1);
}
