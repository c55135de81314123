import { expect, test } from 'vitest';
import { Boilerplate } from '../../src/page/boilerplate.js';

const links = (name: string) =>
  Array.from({ length: 30 }, (_, i) => `<a href="/${name}/${i}">${name} ${i}</a>`).join('');
const page = (list: string, menu = links('menu')) =>
  `<nav>${menu}</nav><main><ul>${list}</ul><div class="pager">${links('page')}</div></main><footer>${links('foot')}</footer>`;
const keepsPager = (html: string) => html.includes(links('page'));

test('empties what pages share, except what a reading depends on', () => {
  const boilerplate = Boilerplate.sharedBy(page(links('one')), page(links('two')), keepsPager);
  expect(boilerplate.removeFrom(page('<li>three'))).toBe(
    `<nav></nav><main><ul><li>three</ul><div class="pager">${links('page')}</div></main><footer></footer>`,
  );
});

test('leaves a piece that differs in any byte', () => {
  const boilerplate = Boilerplate.sharedBy(page(links('one')), page(links('two')), keepsPager);
  const menu = links('menu').replace('menu 7', 'Menu 7');
  expect(boilerplate.removeFrom(page('', menu))).toContain(menu);
});

test("drops a long list's options, whichever is selected, unless a reading depends on them", () => {
  const options = (chosen: number) =>
    Array.from({ length: 12 }, (_, i) => `<option${i === chosen ? ' selected' : ''}>${i}</option>`).join('');
  const [one, two, three] = [1, 2, 3].map((chosen) => `<select>${options(chosen)}</select>`);
  const boilerplate = Boilerplate.sharedBy(one, two, () => true);
  expect(boilerplate.removeFrom(three)).toBe('<select></select>');
  expect(boilerplate.removeFrom(three, { keepOptions: true })).toBe(three);
  expect(Boilerplate.sharedBy(one, two, (html) => html.includes('selected')).removeFrom(three)).toBe(three);
});
