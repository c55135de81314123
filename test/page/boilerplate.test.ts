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

test('empties a list whose chosen option differs, but not one with other options', () => {
  const list = (chosen, name = 'Town') => {
    const option = (_, i) => `<option value="${i}"${i === chosen ? ' selected' : ''}>${name} ${i}</option>`;
    return page(`<li>${chosen}`, `<select>${Array.from({ length: 30 }, option).join('')}</select>`);
  };
  const boilerplate = Boilerplate.sharedBy(list(1), list(2), keepsPager);
  expect(boilerplate.removeFrom(list(3))).not.toContain('<option');
  expect(boilerplate.removeFrom(list(3, 'City'))).toContain('City 29');
});
