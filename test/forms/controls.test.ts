import { describe, expect, test } from 'vitest';
import { list, pageWith, searchFormOn } from './pages.js';

const controlsOf = (fields: string) =>
  searchFormOn(pageWith(`<form action="/search">${fields}<button>Search</button></form>`)).controls;
const inputsOf = (fields: string) => controlsOf(fields).map(({ input }) => input);
const namesOf = (fields: string) => inputsOf(fields).map(({ name }) => name);
const valuesOf = (fields: string) => inputsOf(fields)[0]?.options.map(({ value }) => value);

test.each([
  '<label for="i">Town *</label><p>Other text</p><input id="i" name="f">',
  `<label>Town: ${list('f', 'Any')}</label>`,
  '<input name="f" aria-labelledby="l"><span id="l">Town</span>',
  '<input name="f" aria-label="Town" placeholder="e.g. Leeds">',
  '<table><tr><td>Town:</td><td><input name="f"></td></tr></table>',
  '<table><tr><td>County<td>Town<tr><td><input name="e"><td><input name="f"></table>',
  'County <input name="e"> Town <input name="f">',
  'County <input name="e"><input name="f" placeholder="Town">',
  '<fieldset><legend>Town</legend><label><input type="radio" name="f"> A</label><input type="radio" name="f"> B</fieldset>',
  '<input type="checkbox" name="f"> Town',
  '<h1>Parish register</h1><input name="f" placeholder="Town">',
])('the label of %s', (fields) => {
  expect(inputsOf(fields).at(-1)?.label).toBe('Town');
});

test('a box has its kind and its constraints', () => {
  expect(
    inputsOf(`<input name="t" required minlength="3" maxlength="9" pattern="[a-z]+" value="oak">
      <input name="n" type="number" min="0" max="5" step="0.5"><input name="d" type="date" aria-required="true">`),
  ).toMatchObject([
    { kind: 'text', required: true, minLength: 3, maxLength: 9, pattern: '[a-z]+', initial: 'oak' },
    { kind: 'number', required: false, min: '0', max: '5', step: '0.5' },
    { kind: 'date', required: true },
  ]);
});

describe('options', () => {
  test('leave out what is disabled, but for the prompt', () => {
    const select = `<select name="f"><option value="" disabled selected>Choose<option> Red  oak <option disabled>Elm
      <optgroup disabled><option>Ash</optgroup><option value="Red oak">Again</select>`;
    expect(valuesOf(select)).toEqual(['', 'Red oak']);
  });

  test('include "nothing" where the form starts so', () => {
    const radios = '<input type="radio" name="f" value="a"><input type="radio" name="f" value="b"';
    expect(valuesOf(`${radios}>`)).toEqual(['', 'a', 'b']);
    expect(valuesOf(`${radios} checked>`)).toEqual(['a', 'b']);
    expect(valuesOf('<select name="f" multiple><option>a</select>')).toEqual(['', 'a']);
    expect(inputsOf('<input type="checkbox" name="f">')).toMatchObject([{ kind: 'checkbox', initial: '' }]);
  });

  test('have several first choices as one', () => {
    const [input] = inputsOf(
      '<input type="checkbox" name="f" value="a" checked> A <input type="checkbox" name="f" value="b" checked> B',
    );
    expect(input?.options.find(({ value }) => value === input.initial)?.label).toBe('A, B');
  });
});

describe('what a person cannot set is no input', () => {
  test.each([
    ['a disabled fieldset', '<fieldset disabled><input name="x"></fieldset>'],
    ['a disabled box', '<input name="x" disabled>'],
    ['a trap for robots', '<div style="display: none"><input name="x"></div>'],
    ['a hidden twin', '<input name="q" hidden><input type="hidden" name="q">'],
    [
      "a result's tick",
      '<ul><li><input type="checkbox" name="x"><a href="/1">A result with a title of some length</a></ul>',
    ],
  ])('%s', (_, extra) => {
    expect(namesOf(`${extra}<input name="q">`)).toEqual(['q']);
  });

  test('but a disabled list may be waiting for another', () => {
    expect(namesOf(`${list('region', 'A')}<select name="town" disabled></select>`)).toEqual(['region', 'town']);
  });
});

describe('scripted widgets', () => {
  test('a restyled list is operated through the list behind it', () => {
    const restyled = `<select name="f" aria-hidden="true" tabindex="-1"><option>A</select>
      <span><span role="combobox"><input type="search"></span></span>`;
    expect(controlsOf(restyled).map(({ widget }) => widget)).toEqual(['select']);
  });

  test('an ARIA list is a list, and a box with suggestions a box', () => {
    const controls = controlsOf(
      '<div role="combobox" aria-label="Town" id=":r1:">Any</div><input role="combobox" name="q">',
    );
    expect(controls).toMatchObject([
      { widget: 'combobox', input: { name: 'Town', kind: 'list', initial: 'Any' } },
      { widget: 'field', input: { name: 'q', kind: 'text' } },
    ]);
  });
});

test('names are unique', () => {
  expect(namesOf('<input name="q"><input name="q">')).toEqual(['q', 'q#2']);
});
