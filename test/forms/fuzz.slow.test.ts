import fc from 'fast-check';
import { expect, test } from 'vitest';
import { typeOf } from '../../src/forms/elements.js';
import { findForms, pickSearchForm } from '../../src/forms/find.js';
import { addressFilters } from '../../src/forms/link-filters.js';
import { findConsentChoice } from '../../src/forms/consent.js';
import { findTermsAcceptance } from '../../src/forms/terms.js';
import { buildSubmission, submissionFor } from '../../src/forms/submission.js';
import { findElements } from '../../src/page/dom.js';
import { findNext } from '../../src/extract/pager/find.js';
import { caption, list, pageWith, webForm } from './pages.js';

const words = (text: string) => fc.constantFrom(...text.split('|'));
const value = fc.oneof(
  words(
    `|q|__proto__|constructor|__VIEWSTATE|_charset_|post|submit|image|hidden|radio|checkbox|range|password|combobox|dialog|next|cookie|multipart/form-data|utf-16|gbk|?a=1|?a=2|?page=2|?a=%|?a=%ff%zz|//|http://[|#|-1|1e999|javascript:__doPostBack('a','b')`,
  ),
  fc.string({ unit: 'binary', maxLength: 5 }),
);
const attribute = fc
  .tuple(
    words(
      'name|id|type|value|role|form|for|href|action|formaction|method|enctype|accept-charset|class|disabled|checked|selected|multiple|hidden|aria-labelledby|min|step|dirname',
    ),
    value,
  )
  .map(([name, text]) => ` ${name}="${text.replaceAll('"', '')}"`);
const tag = words(
  'form|input|input|button|select|option|optgroup|textarea|label|fieldset|legend|a|a|div|table|tr|td|li|header|svg|template',
);
const soup = fc
  .array(
    fc.oneof(
      {
        weight: 4,
        arbitrary: fc
          .tuple(tag, fc.array(attribute, { maxLength: 4 }))
          .map(([name, all]) => `<${name}${all.join('')}>`),
      },
      tag.map((name) => `</${name}>`),
      words('Search|Next|1|2|3|9-0|...|Delete|I accept|terms|cookies|<form><input name=q>'),
    ),
    { maxLength: 60, size: 'max' },
  )
  .map((parts) => parts.join(''));

test('any markup is read without a fault, and yields only well-formed inputs and requests', () => {
  fc.assert(
    fc.property(soup, words('utf-8|gbk|windows-1251|utf-16le'), value, (body, charset, typed) => {
      const page = pageWith(body, '/find?a=0', charset);
      const requests = findElements(page.root).map((element) => submissionFor(page, element));
      for (const { options } of addressFilters(page, () => true)) expect(options).toBeInstanceOf(Array);
      for (const found of findForms(page)) {
        const inputs = found.controls.map(({ input }) => input);
        expect(new Set(inputs.map(({ name }) => name)).size).toBe(inputs.length);
        for (const { options, initial } of inputs.filter((input) => input.options.length > 0)) {
          expect(options.map((option) => option.value)).toContain(initial);
        }
        expect(found.controls.flatMap(({ elements }) => elements.map(typeOf))).not.toContain('password');
        requests.push(buildSubmission(page, found, Object.fromEntries(inputs.map(({ name }) => [name, typed]))));
      }
      for (const request of requests) expect(request?.url ?? 'http:').toMatch(/^https?:/);
      const pressed = [
        findNext(page, 1),
        findConsentChoice(page),
        pickSearchForm(page)?.submit,
        ...(findTermsAcceptance(page) ?? []),
      ];
      expect(pressed.map(caption)).not.toContain('Delete');
    }),
    { seed: 1, numRuns: 600 },
  );
});

const submit = (name: string, text: string) => `<input type="submit" name="${name}" value="${text}">`;
const BOXES = [
  `Name <input name="t">${list('kind', 'Any', 'Oak')}${submit('find', 'Search')}`,
  `<input name="u"><input name="p" type="password">${submit('wrong1', 'Log in')}`,
  `<input name="e" placeholder="E-mail">${submit('wrong2', 'Go')}`,
  `<input name="qty" value="1">${submit('wrong3', 'Add to basket')}`,
  `<textarea name="c"></textarea>${submit('wrong4', 'Send')}`,
  submit('wrong5', 'Delete account'),
];

test('however a page-wide form is laid out, only its finder is filled in and pressed', () => {
  const boxes = fc.shuffledSubarray(BOXES, { minLength: BOXES.length });
  const wrappers = fc.array(words('div|p|fieldset|aside|section'), {
    minLength: BOXES.length,
    maxLength: BOXES.length,
  });
  fc.assert(
    fc.property(boxes, wrappers, (order, tags) => {
      const page = pageWith(webForm(order.map((box, i) => `<${tags[i]}>${box}</${tags[i]}>`).join('')));
      const found = pickSearchForm(page);
      expect(found?.controls.map(({ input }) => input.name)).toEqual(['t', 'kind']);
      const body = (found && buildSubmission(page, found, {}))?.body?.toString();
      expect(body).toContain('find=Search');
      expect(body).not.toContain('wrong');
    }),
    { seed: 1, numRuns: 300 },
  );
});
