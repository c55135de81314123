import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { buildProgram } from '../src/cli/program.js';
import * as library from '../src/index.js';

const DOCS = join(import.meta.dirname, '../docs');
const read = (path: string) => readFileSync(path, 'utf8');
const unnamedIn = (page: string, names: readonly string[]) =>
  names.filter((name) => !new RegExp(`[\` ]${name}(?![\\w-])`).test(read(join(DOCS, page))));

test('the reference names every command and flag, and the page for programs every export', () => {
  const namesIn = ({ commands, options }: Command): string[] => [
    ...options.flatMap(({ long }) => (long && long !== '--version' ? long : [])),
    ...commands.flatMap((command) => [command.name(), ...namesIn(command)]),
  ];
  expect(unnamedIn('reference.md', namesIn(buildProgram()))).toEqual([]);
  expect(unnamedIn('library.md', Object.keys(library))).toEqual([]);
});

test('every link in the manual leads to a file, and to a heading in it', () => {
  const anchorsOf = (path: string) =>
    Array.from(read(path).matchAll(/^#+ (.*)/gm), ([, heading = '']) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const pages = ['../README.md', ...readdirSync(DOCS).filter((name) => name.endsWith('.md'))];
  const broken = pages.flatMap((page) => {
    const path = join(DOCS, page);
    return [...read(path).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(path), file) : path;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    });
  });
  expect(broken).toEqual([]);
});
