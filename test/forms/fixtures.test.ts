import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pickSearchForm } from '../../src/forms/find.js';
import { pageWith } from './pages.js';

function formsIn(name: string) {
  const text = readFileSync(new URL(`fixtures/${name}.html`, import.meta.url), 'utf8');
  return [...text.matchAll(/<!-- (.*) -->\r?\n(.*)/g)].map(([, title, body]) => ({
    title,
    sent: pickSearchForm(pageWith(body!, '/page')) !== undefined,
  }));
}

test.each([
  ['changing', 48, false],
  ['changing-aside', 24, false],
  ['reading', 22, true],
  ['reading-aside', 11, true],
])('the forms in %s.html, %i of them, are sent: %s', (name, count, sent) => {
  const forms = formsIn(name);
  expect(forms).toHaveLength(count);
  expect(forms.filter((form) => form.sent !== sent)).toEqual([]);
});
