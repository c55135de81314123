import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import ExcelJS from 'exceljs';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../src/errors.js';
import type { Input, SearchForm } from '../../src/forms/model.js';
import { generalWords, loadSeedTable } from '../../src/input/seeds.js';
import { matchSeeds } from '../../src/input/seeds-match.js';
import { readRows } from '../../src/input/seeds-rows.js';
import { scratchFolder } from '../folders.js';

const input = (name: string, label: string, labels: string[] = [], more: Partial<Input> = {}): Input => ({
  name,
  label,
  kind: labels.length > 0 ? 'list' : 'text',
  initial: '',
  required: false,
  options: labels.map((text, i) => ({ label: text, value: String(i) })),
  ...more,
});
const formOf = (...inputs: Input[]): SearchForm => ({ inputs, language: 'en', text: '' });
const stock = formOf(input('product', 'Product name'), input('r', 'Region', ['Any', 'North', 'Outer Isles']));

const seedsOf = (content: string | Buffer, form = stock) =>
  matchSeeds({ name: 'seeds.csv', rows: readRows(Buffer.from(content), 'seeds.csv'), shipped: false }, form);

describe('a table', () => {
  const expected = { product: ['bolt', 'café table'], r: ['1', '2'] };
  const plain = 'Product name,Region\nbolt,North\ncafé table,Outer Isles\n';

  it.each<[string, string | Buffer]>([
    ['as it is', plain],
    ['with semicolons and Windows line ends', plain.replaceAll(',', ';').replaceAll('\n', '\r\n')],
    ['with tabs, in UTF-16', iconv.encode(plain.replaceAll(',', '\t'), 'utf-16')],
    ['in UTF-16 without a mark', iconv.encode(plain, 'utf-16le')],
    ['in a Windows code page', iconv.encode(plain, 'windows-1252')],
    ['with a byte order mark', `\ufeff${plain}`],
    ['with a declared separator', `sep=|\n${plain.replaceAll(',', '|')}`],
    ['under a title and empty rows', `Seeds, May\n,\n\n${plain}\n,\n`],
    ['in other letter case', 'PRODUCT NAME,region\nbolt,NORTH\ncafé table,outer isles'],
    ['in full-width letters', plain.replace('North', 'Ｎｏｒｔｈ')],
    ['headed by names and parts of labels', 'product,r\nbolt,1\ncafé table,2'],
    ['with its header repeated', `${plain}${plain}`],
    ['pasted from Markdown', `\`\`\`csv\n${plain}\`\`\`\n`],
    ['padded with NULs', plain.replace('bolt', 'bolt\0')],
  ])('is read %s', (_, content) => {
    expect(seedsOf(content)).toEqual(expected);
  });

  it('gives back whatever cells a spreadsheet wrote', () => {
    const cell = fc.stringMatching(/^[a-zя天][a-zя天,;"|']{0,6}[xy]$/u);
    const table = fc.record({
      cells: fc.uniqueArray(cell, { minLength: 1 }),
      delimiter: fc.constantFrom(',', ';', '\t'),
      end: fc.constantFrom('\n', '\r\n', '\r'),
    });
    fc.assert(
      fc.property(table, ({ cells, delimiter, end }) => {
        const rows = [['Region', 'Product name'], ...cells.map((text) => ['North', text])];
        expect(seedsOf(stringify(rows, { delimiter, record_delimiter: end }))).toEqual({ product: cells, r: ['1'] });
      }),
      { seed: 1 },
    );
  });

  it.each([
    ['Product name,Colour\nbolt,red', 'line 1: the column "Colour" matches no input. The form has: Product name'],
    ['Product name,Region\nbolt,North\nnut,Mars', 'line 3: Region (r) has no "Mars". It offers: Any, North'],
    ['Product name,product\nbolt,nut', 'two columns are for Product name (product)'],
    ['Product name,Region\nbolt,North,red', 'line 2: "red" is in a column without a heading'],
    ['Product name,Region\n', 'no values under the headings'],
    ['Product name,Region,Notes\n', 'no values under the headings'],
    ['Product name,Region\n"bolt,North', 'cannot be read as a table'],
    ['PK\x03\x04\x14\0\x06\0', 'is not a text file'],
  ])('%j is refused with its cause', (content, cause) => {
    expect(() => seedsOf(content)).toThrow(cause);
  });

  it('is refused if a heading fits two inputs', () => {
    const form = formOf(input('a', 'First name'), input('b', 'Last name'), input('c', 'Town'));
    expect(() => seedsOf('Name,Town\nAda,Ely', form)).toThrow('could be First name (a) or Last name (b)');
  });

  it('gives a date input its dates as ISO 8601, and refuses one that has two readings', () => {
    const form = formOf(input('on', 'Ordered on', [], { kind: 'date' }));
    const dates = 'Ordered on\n2024-03-05\n23.11.2024\n1/31/2024\n4 Jul 2023';
    expect(seedsOf(dates, form)).toEqual({ on: ['2024-03-05', '2024-11-23', '2024-01-31', '2023-07-04'] });
    expect(() => seedsOf(`${dates}\n03/05/2024`, form)).toThrow(
      'line 6: "03/05/2024" could be 2024-05-03 or 2024-03-05',
    );
    expect(() => seedsOf(`${dates}\n45356`, form)).toThrow('line 6: "45356" is no date');
  });

  it('is read or refused, whatever its bytes', () => {
    const pieces = fc.constantFrom('Region', 'product', 'North', ',', ';', '\t', '"', '\n', '\r', '\0', 'é', '#', ' ');
    const content = fc.oneof(
      fc.uint8Array().map((bytes) => Buffer.from(bytes)),
      fc.string({ unit: pieces }),
    );
    fc.assert(
      fc.property(content, (bytes) => {
        try {
          expect(Object.values(seedsOf(bytes)).flat()).not.toContain('');
        } catch (error) {
          expect(error).toBeInstanceOf(UsageError);
        }
      }),
      { seed: 2, numRuns: 500 },
    );
  });
});

describe('a word list', () => {
  it.each<[string | Buffer, string[]]>([
    ['bolt\n\n# a note\nred wine\nbolt\n', ['bolt', 'red wine']],
    ['bolt, nut, screw', ['bolt', 'nut', 'screw']],
    ['bolt\nsteel, brushed\n007', ['bolt', 'steel, brushed', '007']],
    ['Keywords\nbolt', ['bolt']],
    ['bolt\nregion\nnut', ['bolt', 'region', 'nut']],
    [iconv.encode('жизнь\nВремя\nдом', 'windows-1251'), ['жизнь', 'Время', 'дом']],
    [iconv.encode('君子\n天下\n人生', 'gbk'), ['君子', '天下', '人生']],
  ])('%j goes to the keyword box', (content, words) => {
    expect(seedsOf(content)).toEqual({ product: words });
  });

  it('goes to the input that heads it, also below a title', () => {
    expect(seedsOf('Where to look\n\nRegion\nNorth')).toEqual({ r: ['1'] });
  });

  it('finds the keyword box among other text inputs', () => {
    const form = formOf(input('zip', 'Postcode', [], { maxLength: 8 }), input('by', 'Author'), input('q', ''));
    expect(seedsOf('bolt\nnut', form)).toEqual({ q: ['bolt', 'nut'] });
  });

  it('is refused by a form without a text box', () => {
    expect(() => seedsOf('bolt\nnut', formOf(input('r', 'Region', ['North'])))).toThrow('the form has no text box');
  });
});

describe('loading', () => {
  it('reads a file, and refuses an empty or a missing one', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'seeds-'));
    const file = join(folder, 'words.txt');
    await expect(loadSeedTable(file)).rejects.toThrow(/Cannot read the seed table .* one of: chinese, english/);
    await writeFile(file, '\n');
    await expect(loadSeedTable(file)).rejects.toThrow('is empty');
    await writeFile(file, 'bolt\n');
    expect(matchSeeds(await loadSeedTable(file), stock)).toEqual({ product: ['bolt'] });
    await rm(folder, { recursive: true });
  });

  it('takes the sheet of a workbook whose headings fit the form', async () => {
    const [file, book] = [join(scratchFolder(), 'parts.xlsx'), new ExcelJS.Workbook()];
    book.addWorksheet('About').addRow(['Exported from the shop']);
    book.addWorksheet('May').addRows([['Product name'], ['bolt']]);
    book.addWorksheet('June').addRows([['Product name'], ['nut']]);
    await book.xlsx.writeFile(file);
    expect(matchSeeds(await loadSeedTable(file), stock)).toEqual({ product: ['bolt'] });
  });

  it('gives every word of a shipped table to the keyword box, even one that names an input', async () => {
    for (const file of (await readdir('seeds')).filter((name) => name.endsWith('.txt'))) {
      const table = await loadSeedTable(file.replace('.txt', '').toUpperCase());
      const words = table.rows.flatMap(({ cells }) => cells);
      expect(matchSeeds(table, formOf(input('q', ''), input('x', words[0]!, ['Any'])))).toEqual({ q: words });
    }
  });

  it.each([
    ['', 'Find a part', 'system'],
    ['ru-RU', '', 'жизнь'],
    ['en', 'Поиск по каталогу PDF', 'жизнь'],
    ['', '古籍查询 Home', '天下'],
  ])('chooses general words for the language %j and the text %j', async (language, text, word) => {
    expect(await generalWords(language, text)).toContain(word);
  });
});
