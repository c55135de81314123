import type { Element } from 'domhandler';
import type { Query } from '../../forms/model.js';
import type { HtmlList } from '../layout.js';
import { stemsOf } from './inline.js';
import { stepOf } from './markup.js';
import { Place } from './place.js';

/** What splitting a record into values depends on, besides its markup. */
export interface Rules {
  readonly version?: number;
  readonly root: Place;
  /** Whether words before a colon are a label. `alone`: an element follows, and not more of the same text. */
  readonly isLabel: (words: string, alone: boolean) => boolean;
  readonly isBareLabel?: (element: Element, words: string) => boolean;
  /** How the query's words begin. Emphasis on such a word is a highlight, not structure. */
  readonly stems: readonly string[];
  /** Whether an inline element among words is a value of its own. `setting` names its place and its neighbours. */
  readonly standsAlone?: (setting: string, element: Element, echoesQuery: boolean) => boolean;
  /** Whether a button, or a block that is hidden until it is opened, holds data. */
  readonly unfolds?: (element: Element) => boolean;
  readonly leftOut?: ReadonlySet<Element>;
}

export function rulesOf(list: HtmlList, query: Query): Rules {
  const { version, labels, bareLabels, standing, folded } = list;
  const isBareLabel = (element: Element, words: string) => bareLabels.includes(`${stepOf(element)} ${words}`);
  return {
    version,
    root: new Place(list),
    isLabel: (words) => labels.includes(words),
    isBareLabel: bareLabels.length > 0 ? isBareLabel : undefined,
    stems: stemsOf(query),
    standsAlone: (setting) => standing.includes(setting),
    unfolds: (element) => folded.includes(stepOf(element)),
  };
}

/** For markup of which nothing has been learned. */
export const plainRules = (): Rules => ({ version: 2, root: new Place(), isLabel: (_, alone) => alone, stems: [] });
