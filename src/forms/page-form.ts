import { closest, findElement, findElements, lineageOf, textOf } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Control } from './controls.js';
import { type FoundForm, findForms, pickSearchForm } from './find.js';
import { looseControls } from './loose.js';

/** What speaks for a form besides its looks: the user's `--form`, or the inputs that an earlier harvest used. */
export interface FormChoice {
  readonly formSelector?: string;
  readonly harvested?: readonly string[];
}

export const chosenForm = (page: Page, { formSelector, harvested }: FormChoice): FoundForm | undefined =>
  pickSearchForm(page, formSelector, harvested);

/** What a page offers to set: its search form, if it has one, and filters that stand outside it. */
export interface PageForm {
  readonly page: Page;
  readonly found?: FoundForm;
  readonly controls: readonly Control[];
}

/**
 * The form that had the controls `names`, with those of `looseNames` that the page shows. Going by names keeps a
 * header's search box from being taken for the form on a later page.
 */
export function findAgain(
  page: Page,
  names: readonly string[],
  choice: FormChoice = {},
  looseNames: readonly string[] = [],
): PageForm | undefined {
  const form = names.length > 0 ? formWith(page, names, choice) : { controls: [] };
  if (!form) return undefined;
  const loose = looseNames.length > 0 ? looseControls(page, form.controls) : [];
  return { page, ...form, controls: [...form.controls, ...named(loose, looseNames)] };
}

const named = (controls: readonly Control[], names: readonly string[]): Control[] =>
  controls.filter(({ input }) => names.includes(input.name));

function formWith(page: Page, names: readonly string[], choice: FormChoice): Omit<PageForm, 'page'> | undefined {
  const shared = (controls: readonly Control[]): number => named(controls, names).length;
  const picked = chosenForm(page, choice);
  if (picked && shared(picked.controls) === names.length) return { found: picked, controls: picked.controls };
  const forms = findForms(page).filter(({ vetoed }) => !vetoed);
  const sendable = forms.filter(({ refusal }) => !refusal);
  const [found] = [...(picked ? [picked] : []), ...sendable].sort((a, b) => shared(b.controls) - shared(a.controls));
  if (!found) return undefined;
  // Controls without a form are grouped by what stands between them, and that changes with the results.
  const strays = found.element.name === 'form' ? [] : forms.filter(({ element }) => element.name !== 'form');
  const missing = names.filter((name) => !found.controls.some(({ input }) => input.name === name));
  const controls = [...renamed(found.controls, names), ...strays.flatMap((form) => named(form.controls, missing))];
  return shared(controls) * 2 > names.length ? { found, controls } : undefined;
}

/** A widget with no name goes by the words beside it, which change with its value. Its place in the form does not. */
function renamed(controls: readonly Control[], names: readonly string[]): readonly Control[] {
  if (controls.length !== names.length) return controls;
  return controls.map((control, i) => {
    const isWidget = control.widget === 'combobox' && !names.includes(control.input.name);
    return isWidget ? { ...control, input: { ...control.input, name: names[i] ?? '' } } : control;
  });
}

const LONGEST_TEXT = 20_000;

/** The page's own text, the part near the form first. */
export function textAround({ page, found }: PageForm): string {
  const around = lineageOf(found?.element).flatMap(
    (level) => level.parent?.children.filter((node) => node !== level) ?? [],
  );
  const titles = findElements(page.root, ({ name }) => name === 'title');
  const nodes = [...(found ? [found.element] : page.root.children), ...around, ...titles];
  return nodes.map(textOf).filter(Boolean).join(' ').slice(0, LONGEST_TEXT);
}

export function languageOf({ page, found }: PageForm): string {
  const html = findElement(page.root, ({ name }) => name === 'html');
  return ((found && closest(found.element, ({ attribs }) => Boolean(attribs.lang))) ?? html)?.attribs.lang ?? '';
}
