import { selectAll } from 'css-select';
import type { AnyNode, Element } from 'domhandler';
import { UsageError } from '../../errors.js';
import type { Query } from '../../forms/model.js';
import { parentElement } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import type { HtmlList } from '../layout.js';
import { frequent } from '../tally.js';
import { learnFields } from './learn-fields.js';
import { ListReader } from './list.js';
import { isStyling, lastingClasses } from './markup.js';
import { partsOf } from './parts.js';
import type { Region } from './regions.js';

/** The region that the user's selector names. */
export function selectRegion(page: Page, selector: string): Region {
  try {
    return { items: selectAll<AnyNode, Element>(selector, page.root).map((element) => [element]), span: 1 };
  } catch {
    throw new UsageError(`"${selector}" is not a CSS selector. Give --records one that matches each record.`);
  }
}

/** A description of `region` that finds the records on the site's other result pages too. */
export function learnList(page: Page, region: Region, query: Query, selector?: string): HtmlList {
  const list = learnFields(region, query);
  if (selector) return { ...list, selector };
  const starts = region.items.map(([start]) => start);
  list.selector = selectorFor(starts, page) + exclusion(starts, region.intruders ?? []);
  const reading = new ListReader(list).reading(query);
  const places = starts.flatMap((start) => [
    ...new Set(partsOf([start], reading).values.map(({ place }) => place.path)),
  ]);
  list.shape = frequent(places, starts.length * 0.8);

  const reader = new ListReader(list);
  const fit = (element: Element): number => reader.fit(partsOf([element], reader.reading(query)));
  const weakest = Math.min(...starts.map(fit));
  const strangers = selectAll<AnyNode, Element>(list.selector, page.root).filter(
    (element) => !starts.includes(element),
  );
  const needed = strangers.map((stranger) => fit(stranger) + 1).filter((least) => least <= weakest);
  list.least = Math.min(weakest, Math.max(Math.ceil(list.shape.length / 3), ...needed));
  return list;
}

/** What `elements` have in common, as one step of a selector. */
function commonStep(elements: readonly Element[]): string {
  const [tag] = frequent(
    elements.map(({ name }) => name),
    elements.length,
  );
  const name = tag && /^[a-z][a-z\d-]*$/.test(tag) ? tag : '*';
  const id = elements.length === 1 ? elements[0]?.attribs.id : undefined;
  const classes = frequent(
    elements.flatMap((element) => [...new Set(lastingClasses(element))]),
    elements.length,
  );
  const main = classes.find((one) => !isStyling(one)) ?? classes[0];
  if (id && /^[a-z][a-z_-]*\d?$/i.test(id)) return `${name}#${id}`;
  return main ? `${name}.${main}` : name;
}

/** The shortest path that is anchored at a named ancestor and matches no more than the whole path does. */
function selectorFor(starts: readonly Element[], page: Page): string {
  const steps: string[] = [];
  for (
    let level = starts;
    level.length > 0;
    level = [...new Set(level.flatMap((element) => parentElement(element) ?? []))]
  ) {
    const outermost = level.some(({ name }) => name === 'body');
    steps.unshift(outermost ? 'body' : commonStep(level));
    if (outermost) break;
  }
  const matched = (selector: string): number => selectAll(selector, page.root).length;
  const whole = steps.join(' > ');
  const fewest = matched(whole);
  for (let from = steps.length - 2; from > 0; from--) {
    const selector = steps.slice(from).join(' > ');
    if (/[.#]/.test(steps[from] ?? '') && matched(selector) === fewest) return selector;
  }
  return whole;
}

/** The end of a selector that leaves out the intruders, where a class tells them from the records. */
function exclusion(starts: readonly Element[], intruders: readonly Element[]): string {
  const own = new Set(starts.flatMap(lastingClasses));
  const marks = frequent(intruders.flatMap(lastingClasses), intruders.length).filter((name) => !own.has(name));
  return marks[0] ? `:not(.${marks[0]})` : '';
}
