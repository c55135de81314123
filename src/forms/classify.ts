// A form is sent only with evidence that it reads. The less its button says, the more the rest must show.
import type { Element } from 'domhandler';
import { sum } from '../collections.js';
import { childElements, findElement, parentElement, textOf } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { words } from '../text/lexicon.js';
import { buttonsOf, mentionsSearch, redirects } from './buttons.js';
import type { Cluster } from './clusters.js';
import { captionOf } from './elements.js';
import { type Facts, factsOf, has, narrows } from './facts.js';
import { optionsOf } from './options.js';
import { hasClosedList, hasOnlyOpenLists, type SignKind, offersAny, SIGNS } from './signs.js';
import { vetoOf } from './vetoes.js';

export interface Classification {
  /** Log odds that the cluster is a search form. */
  readonly score: number;
  /** The signs that it shows. */
  readonly reasons: string[];
  /** Whether it may never be sent, even if the user asks for it. */
  readonly vetoed: boolean;
  /** Why it is not sent unless the user vouches for it or, if it is vetoed, not at all. */
  readonly refusal?: string;
}

const SCORE = { bias: -2, vetoed: -20 } as const;
const LONGEST_HEADING = 60;
const MOST_FIELDS_PROMPTED = 5;

export function classify(cluster: Cluster, page: Page): Classification {
  const facts = factsOf(cluster, page);
  const veto = vetoOf(facts);
  if (veto) return { score: SCORE.vetoed, reasons: [veto], vetoed: true, refusal: veto };
  const shown = SIGNS.filter(([, , shows]) => shows(facts));
  const count = (wanted: SignKind): number => shown.filter(([, , , kind]) => kind === wanted).length;
  return {
    score: SCORE.bias + sum(shown, ([, weight]) => weight),
    reasons: shown.map(([name]) => name),
    vetoed: false,
    refusal: doubtAbout(facts, { declared: count('declared'), shape: count('shape'), said: count('said') }),
  };
}

type Evidence = Record<SignKind, number>;

/** Why a form that no veto rules out still cannot be trusted to only read, if it cannot. */
function doubtAbout(facts: Facts, evidence: Evidence): string | undefined {
  const { button, lists, names, action, byGet, caption } = facts;
  if (button?.purpose === 'search' || (byGet && narrows(facts))) return undefined;
  const introduction = introductionOf(facts);
  const speaksOfSearch = (text: string): boolean => words.search.test(text) && !words.and.test(text);
  const change = introduction.find((text) => {
    const word = (words.edit.exec(text) ?? words.change.exec(text))?.[0];
    // "Track order" may stand under "Order status".
    return word !== undefined && !caption.includes(word) && !speaksOfSearch(text) && text.length < LONGEST_HEADING;
  });
  if (change !== undefined && evidence.declared === 0 && !(narrows(facts) && evidence.shape > 0))
    return `it stands under the words "${change}"`;
  if (narrows(facts)) return undefined;
  const asksHowOften = lists.some((list) => optionsOf(list).some((option) => words.frequency.is(textOf(option))));
  if (asksHowOften || words.mailing.test(`${names} ${action}`)) return 'it seems to set up an alert';
  // Among the many fields of a posted page of settings, one may well be about searching.
  const isStray = facts.form !== undefined && !byGet && facts.fields.length > MOST_FIELDS_PROMPTED;
  const said =
    (isStray ? 0 : evidence.said) +
    introduction.filter((text) => speaksOfSearch(text) && !words.mailing.test(text)).length;
  const all = { ...evidence, said };
  if (button?.purpose === 'unknown' ? outweighs(all, facts, button.element) : suffices(all, facts)) return undefined;
  const shown = button && captionOf(button.element);
  return `nothing shows that ${shown ? `its button "${shown}"` : 'it'} only reads`;
}

/** The page's main heading, and the nearest heading or paragraph above the form. */
function introductionOf({ container, page }: Facts): string[] {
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

/** For a form with no button, or with one that only says "Submit". */
function suffices({ declared, shape, said }: Evidence, facts: Facts): boolean {
  if (declared + said > 0 || isFirstStep(facts)) return true;
  if (words.continue.opens(facts.caption)) return false;
  return facts.byGet ? shape > 0 || words.go.is(facts.caption) : shape > 1 && !hasClosedList(facts);
}

/** For a form whose button may say anything: "Search" in an unknown language, or "Reserve". */
function outweighs({ declared, shape, said }: Evidence, facts: Facts, button: Element): boolean {
  const { byGet, boxes, lists, members, container, form } = facts;
  const caption = captionOf(button);
  const rivals = buttonsOf(members).filter(({ purpose, submits }) => submits && purpose === 'unknown');
  // The server tells buttons apart by their names, so a named one may be the "Save" among them.
  if (redirects(button) || (rivals.length > 1 && container === form && button.attribs.name !== undefined)) return false;
  if (mentionsSearch(caption)) return byGet && declared > 1;
  if (!byGet) return declared > 0 && declared + shape + (caption === '' ? said : 0) > 1;
  // Where the form's other words are known, those of a search button would be too.
  const isKnownLanguage = caption !== '' && (said > 0 || lists.some(offersAny)) && !hasOnlyOpenLists(facts);
  const hasKeyword = boxes.some(({ attribs }) => /^(?:q|s|query|keywords?)$/i.test(attribs.name ?? ''));
  return declared > 0 || hasKeyword || (said > 0 && caption === '') || shape > (isKnownLanguage ? 2 : 1);
}
