import type { Element } from 'domhandler';
import { parentElement } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { sharedBy } from '../../collections.js';
import { isStyling, lastingClasses, previousElement, stepOf } from './markup.js';
import { matcherOf } from './matcher.js';

/** What tells one layout table from another where there are no classes. */
const LAYOUT_ATTRIBUTES = ['role', 'summary', 'width', 'cellpadding', 'cellspacing', 'border', 'align', 'valign'];

/** What `elements` have in common, as one step of a selector. */
function commonStep(elements: readonly Element[]): string {
  const [name = '*'] = sharedBy(elements, (element) => (/^[a-z][a-z\d-]*$/.test(element.name) ? [element.name] : []));
  const id = elements.length === 1 ? elements[0]?.attribs.id : undefined;
  if (id && /^[a-z][a-z_-]*\d?$/i.test(id)) return `${name}#${id}`;
  const classes = sharedBy(elements, lastingClasses);
  const main = classes.find((one) => !isStyling(one)) ?? classes[0];
  return main ? `${name}.${main}` : name;
}

/** Further tests that all of `elements` pass. */
const refinements = (elements: readonly Element[]): string[] =>
  sharedBy(elements, (element) => [
    ...lastingClasses(element).map((name) => `.${name}`),
    ...(element.attribs.class === undefined ? [':not([class])'] : []),
    ...LAYOUT_ATTRIBUTES.flatMap((name) =>
      /^[\w %]+$/.test(element.attribs[name] ?? '') ? `[${name}="${element.attribs[name] ?? ''}"]` : [],
    ),
  ]);

/** The shortest path to `starts` that begins at a named ancestor and matches as little else as any path does. */
export function selectorFor(starts: readonly Element[], page: Page): string {
  const levels: (readonly Element[])[] = [];
  for (let level = starts; level.length > 0 && !level.some(({ name }) => name === 'body'); ) {
    levels.unshift(level);
    level = [...new Set(level.flatMap((element) => parentElement(element) ?? []))];
  }
  // A lone record's own id is not that of the next one.
  let steps = ['body', ...levels.map((level) => commonStep(level === starts ? [...level, ...level] : level))];
  const count = (path: readonly string[]): number => matcherOf(path.join(' > ')).all(page.root).length;
  // Only other containers are ruled out here. Among the records' own siblings, a class may be a passing state.
  const containers = (path: readonly string[]): number => count(path.slice(0, -1));
  for (let depth = levels.length - 1; depth > Math.max(0, levels.length - 6); depth--) {
    for (const test of refinements(levels[depth - 1] ?? [])) {
      if (containers(steps) === levels.at(-2)?.length) break;
      const refined = steps.with(depth, `${steps[depth] ?? ''}${test}`);
      if (count(refined) < count(steps)) steps = refined;
    }
  }
  const fewest = count(steps);
  const from = steps.findLastIndex(
    (step, i) => i < steps.length - 1 && /[.#]/.test(step) && count(steps.slice(i)) === fewest,
  );
  return steps.slice(Math.max(0, from)).join(' > ');
}

/** The end of a selector that leaves out the adverts, where a class tells them from the records. */
export function exclusion(starts: readonly Element[], adverts: readonly Element[]): string {
  const own = new Set(starts.flatMap(lastingClasses));
  const mark = sharedBy(adverts, lastingClasses).find((name) => !own.has(name));
  return mark ? `:not(.${mark})` : '';
}

/**
 * The end of a selector that tells records' first elements from the `followers` that belong to them: what stands
 * before them, an attribute, or a link.
 */
export function distinction(starts: readonly Element[], followers: readonly Element[], page: Page): string {
  if (followers.length === 0) return '';
  const before = new Set(starts.flatMap((start) => previousElement(start) ?? []).map((one) => `${stepOf(one)} + *`));
  const tests = [...refinements(starts), `:is(${[':first-child', ...before].join(', ')})`, ':has(a[href])'];
  const tells = (test: string): boolean => {
    const matched = new Set(matcherOf(test).all(page.root));
    return starts.every((start) => matched.has(start)) && !followers.some((other) => matched.has(other));
  };
  return tests.find(tells) ?? '';
}
