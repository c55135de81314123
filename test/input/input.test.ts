import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UsageError } from '../../src/errors.js';
import type { Input, SearchForm } from '../../src/forms/model.js';
import { parseDuration } from '../../src/input/duration.js';
import { checkOptions, formOptionsOf, harvestOptions } from '../../src/input/options.js';
import { requireInput, valueFor } from '../../src/input/pins.js';
import { TemplateFile } from '../../src/input/template-file.js';
import { readJson, scratchFolder } from '../folders.js';

test('durations', () => {
  expect(['90', '250ms', '1.5h', ' 7 D'].map(parseDuration)).toEqual([90_000, 250, 5_400_000, 604_800_000]);
  expect(['', '-1s', '1y', '1h30m'].map(parseDuration).filter((ms) => ms !== undefined)).toEqual([]);
});

describe('options', () => {
  const urls = ['http://shop.test/'];

  test('survive JSON and a second check, so they can be stored', () => {
    const checked = checkOptions(harvestOptions, { urls, set: { a: 'b' } });
    expect(checkOptions(harvestOptions, JSON.parse(JSON.stringify(checked)))).toEqual(checked);
  });

  test("a form's part of them holds no secret", () => {
    const checked = checkOptions(harvestOptions, { urls, headers: { key: 'SECRET' }, proxy: 'http://a:SECRET@b.test' });
    expect(JSON.stringify(formOptionsOf(checked))).not.toContain('SECRET');
  });

  test.each([
    { urls: ['http://me:SECRET@shop.test/'] },
    { urls, store: 'mysql://me:SECRET@db.test' },
    { urls, headers: { key: 'SECRET\r\nHost: other' } },
    { urls, delay: 5 },
  ])('%j is refused without repeating a secret', (given) => {
    expect(() => checkOptions(harvestOptions, given)).toThrow(/^(?!.*SECRET)(urls|store|headers|delay) /);
  });
});

describe('pins', () => {
  const input = (name: string, label: string, kind: Input['kind'], options: string[][] = []): Input => ({
    ...{ name, label, kind, initial: '', required: false },
    options: options.map(([value = '', text = '']) => ({ value, label: text })),
  });
  const region = input('r', 'Region: *', 'list', [
    ['', 'Any'],
    ['1', 'North (12)'],
    ['2', '1'],
  ]);
  const used = input('u', 'Used', 'checkbox', [[''], ['Y']]);
  const inputs = [region, used, input('lo', 'Price', 'number'), input('hi', 'Price', 'number')];
  const form: SearchForm = { inputs, language: '', text: '' };

  test('go by name or label, as a person would type them', () => {
    expect(['r', 'region'].map((name) => requireInput(form, name))).toEqual([region, region]);
    expect(['north', '1'].map((value) => valueFor(region, value))).toEqual(['1', '1']);
    expect(['yes', 'no'].map((value) => valueFor(used, value))).toEqual(['Y', '']);
  });

  test('that are unknown or ambiguous list the choices', () => {
    expect(() => requireInput(form, 'Price')).toThrow('Price (lo), Price (hi)');
    expect(() => requireInput(form, 'Colour')).toThrow('Used (u)');
    expect(() => valueFor(region, 'West')).toThrow('Any, North (12)');
  });
});

describe('the template file', () => {
  const fileWith = (content: string | Buffer) => {
    const path = join(scratchFolder(), 'template.json');
    writeFileSync(path, content);
    return path;
  };
  const text = JSON.stringify({ version: 1, templates: [{ source: 'Müller' }] });

  test.each([text, `\uFEFF${text}`, Buffer.from(`\uFEFF${text}`, 'utf16le')])(
    'is read as editors save it',
    async (saved) => {
      expect((await TemplateFile.read(fileWith(saved))).templates).toMatchObject([{ source: 'Müller' }]);
    },
  );

  test.each([
    ['{"version": 3}', 'format version 3'],
    ['{"version": 1,\n\n "templates": [],}', 'line 3'],
    ['{"version": 1, "templates": [{"source": "a", "plan": {"cap": "many"}}]}', 'templates.0.plan.cap'],
    ['{"version": 1, "templates": [{"source": "a", "plan": {"kap": 100}}]}', 'kap'],
  ])('%s is refused with the place', async (content, message) => {
    await expect(TemplateFile.read(fileWith(content))).rejects.toThrow(message);
  });

  test('gives a message for the user, whatever it holds', async () => {
    const path = fileWith('');
    const property = fc.asyncProperty(fc.jsonValue(), async (plan) => {
      writeFileSync(
        path,
        JSON.stringify({ version: 1, templates: [{ source: 'a', plan, site: { layout: plan, pager: plan } }] }),
      );
      await expect(TemplateFile.read(path)).rejects.toBeInstanceOf(UsageError);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test("keeps other sources' entries, and an edit made during the run", async () => {
    const folder = scratchFolder();
    const path = join(folder, 'template.json');
    const first = await TemplateFile.read(path);
    for (const source of ['a', 'b']) await first.save([{ source, inputs: { q: 'text' } }]);
    const second = await TemplateFile.read(path);
    expect(second.templates.map(({ written }) => written)).toEqual([[], []]);

    const edited = readJson(folder, 'template.json');
    edited.templates[0].inputs = { mine: 'text' };
    writeFileSync(path, JSON.stringify(edited));
    await second.save(['a', 'b'].map((source) => ({ source, inputs: { learned: 'text' } })));
    const { templates } = await TemplateFile.read(path);
    expect(templates.map(({ inputs }) => inputs)).toEqual([{ mine: 'text' }, { learned: 'text' }]);
  });
});
