import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Fields, Json } from '../../src/extract/answer.js';
import { columnReports, columnWarnings } from '../../src/output/column-report.js';
import { ColumnSurvey } from '../../src/recipe/column-survey.js';
import { ColumnView, columnsSchema } from '../../src/recipe/columns.js';

/** `known` is as a template file would hold it. */
function surveyOf(rows: readonly Fields[], language = 'en', known: unknown = [], choices = {}) {
  const survey = new ColumnSurvey(columnsSchema.parse(JSON.parse(JSON.stringify(known))), language);
  for (const row of rows) survey.add(row);
  const { columns, stats } = survey.result(choices);
  const view = new ColumnView(columns);
  return { columns, stats, view, values: rows.map((row) => view.values(row)) };
}
const columnOf = (values: readonly Json[]) => values.map((a) => ({ a }));

test.each<[string, Json[], string, Json[]]>([
  ['de', ['1.234,50 €', '7,00 €'], 'money', [1234.5, 7]],
  ['de', ['1.250', '40'], 'number', [1250, 40]],
  ['en', ['1.250', '40'], 'number', [1.25, 40]],
  ['de', ['03.04.2021', '01.02.2020'], 'date', ['2021-04-03', '2020-02-01']],
  ['en', ['03/04/2021', '25/12/2020'], 'date', ['2021-04-03', '2020-12-25']],
  ['en', ['03/04/2021', '01/02/2020'], 'text', ['03/04/2021', '01/02/2020']],
  ['en', ['2021-04-03 10:30', '2021-04-04'], 'datetime', [expect.stringMatching(/^2021-04-03T10:30/), '2021-04-04']],
  ['en', ['120', '00120'], 'text', ['120', '00120']],
  ['en', ['$5', '€5'], 'text', ['$5', '€5']],
  ['en', ['1', '2', '3', '4', 'n/a', '–', ''], 'number', [1, 2, 3, 4, null, null, null]],
  ['en', [1.5, '2', null], 'number', [1.5, 2, null]],
  ['en', [1.5, 'A2'], 'text', ['1.5', 'A2']],
  ['en', [true, false], 'boolean', [true, false]],
  ['en', ['5', ['6', '7']], 'text', ['5', ['6', '7']]],
  ['de', [[{ b: '1,5' }, { b: '2' }], [], 'Keine'], 'table', [[{ b: 1.5 }, { b: 2 }], [], null]],
])('in %s, %j is %s', (language, given, type, expected) => {
  const { columns, values } = surveyOf(columnOf(given), language);
  expect([columns[0]?.type, values]).toEqual([type, columnOf(expected)]);
});

test("a person's type and notation win and stay, and what does not read is counted", () => {
  const rows = columnOf(['03/04/2021', '01/02/2020']);
  const ambiguous = surveyOf(rows);
  expect(columnWarnings(ambiguous.columns, ambiguous.stats)).toEqual([expect.stringContaining('read in two ways')]);
  const chosen = surveyOf(rows, 'en', [{ ...ambiguous.columns[0], type: 'date', notation: 'monthFirst' }]);
  expect(chosen.values).toEqual(columnOf(['2021-03-04', '2020-01-02']));
  expect(columnWarnings(chosen.columns, chosen.stats)).toEqual([]);

  const later = surveyOf(columnOf(['05/06/2022', 'in 2023']), 'en', chosen.columns);
  expect(later.values).toEqual(columnOf(['2022-05-06', null]));
  expect(columnWarnings(later.columns, later.stats, chosen.stats)).toEqual([expect.stringContaining('1 value that')]);
  expect(surveyOf(columnOf(['007', '8']), 'en', [{ key: 'a', type: 'number' }]).values).toEqual(columnOf([7, 8]));
  expect(surveyOf(columnOf([7]), 'en', [{ key: 'a', type: 'text' }]).values).toEqual(columnOf(['7']));
});

test('a column that empties or changes type is reported under its present name', () => {
  const first = surveyOf([{ a: '$5', b: 'x', c: [{ d: '1' }], e: 'x' }]);
  const edited = first.columns.map((column) => ({
    ...column,
    name: column.key.toUpperCase(),
    hidden: column.key === 'e',
  }));
  const { columns, stats } = surveyOf([{ a: 'Ask', c: [{ d: 'one' }] }], 'en', edited);
  expect(columnWarnings(columns, stats, first.stats)).toEqual([
    'The column "A" is now text, and was money ($).',
    'The column "B" has emptied: it is 0% filled, and was 100%.',
    'The column "C / d" is now text, and was number.',
  ]);
  expect(columnReports(columns, stats).map(({ name, filled }) => [name, filled])).toEqual([
    ['A', 1],
    ['B', 0],
    ['C', 1],
  ]);
});

test('new fields are appended, hidden if the page never shows them, and relearning drops only untouched empty columns', () => {
  const known = [{ key: 'old' }, { key: 'kept', name: 'b' }, { key: 'a' }];
  const rows = [{ _id: 1, b: 'x', a: 'y' }];
  const namesOf = (choices: object) => surveyOf(rows, 'en', known, choices).columns.map(({ name }) => name);
  expect(namesOf({})).toEqual(['old', 'b', 'a', '_id', 'b 2']);
  expect(namesOf({ dropEmpty: true })).toEqual(['b', 'a', '_id', 'b 2']);
  expect(surveyOf(rows, 'en', known, { hidden: ['_id', 'a'] }).values).toEqual([{ a: 'y', 'b 2': 'x' }]);
});

test('two columns cannot share a name', () => {
  expect(() => columnsSchema.parse([{ key: 'a' }, { key: 'b', name: 'a' }])).toThrow('two columns have the name');
});

test('whatever the records hold, unedited columns change no field, and a second survey changes no column', () => {
  const key = fc.constantFrom('a', 'b', '__proto__', 'constructor', '7');
  const scalar = fc.constantFrom<Json>('1', '1,5', '01', '$2', '2020-01-02', 'x', '', null, 3, true, ['x']);
  const fieldsOf = (value: fc.Arbitrary<Json>) => fc.array(fc.tuple(key, value)).map((all) => Object.fromEntries(all));
  const records = fc.array(fieldsOf(fc.oneof(scalar, fc.array(fieldsOf(scalar)))), { maxLength: 4 });
  const property = fc.property(records, (rows) => {
    const { columns, view, values } = surveyOf(rows);
    expect(rows.map((row) => view.fields(row))).toEqual(rows);
    expect(values.map((row) => Object.keys(row).sort())).toEqual(rows.map((row) => Object.keys(row).sort()));
    expect(JSON.stringify(surveyOf(rows, 'en', columns).columns)).toBe(JSON.stringify(columns));
  });
  fc.assert(property, { seed: 1 });
});
