// Scores the search-form and next-page choices on labelled pages, with a third of the sites counted apart.
// Usage: node test/bench/labelled-pages.mjs FORMS.jsonl.br PAGINATION.jsonl.br
import { createHash } from 'node:crypto';
import { findForms } from '../../dist/forms/find.js';
import { parsePage } from '../../dist/page/page.js';
import { findNext } from '../../dist/extract/pager/find.js';
import { readJsonLines } from './corpus.mjs';

const siteOf = (url) => new URL(url).hostname.replace(/^www\./, '');
const partOf = (url) => (createHash('sha256').update(siteOf(url)).digest().readUInt8() % 3 === 0 ? 'aside' : 'tuning');

function judgeForms(page, labels) {
  const forms = findForms(page);
  return labels.map(({ index, type }) => {
    const claimed = forms.some((form) => form.index === index && form.search);
    return { right: claimed && type === 'search', claimed, wanted: type === 'search' };
  });
}

/** Only pages with a next link, or with no pager at all, have one right answer. */
function judgeNext(page, labels) {
  const wanted = labels.filter(({ type }) => type === 'next').map(({ href }) => href.trim());
  const next = findNext(page)?.attribs.href?.trim();
  if (wanted.length === 0 && labels.length > 0) return [];
  return [{ right: wanted.includes(next), claimed: Boolean(next), wanted: wanted.length > 0 }];
}

function score(task, file, judge) {
  const cases = readJsonLines(file).flatMap(({ url, html, labels }) =>
    judge(parsePage(html, 'file:///saved.html'), labels).map((verdict) => ({ ...verdict, part: partOf(url) })),
  );
  return ['tuning', 'aside', 'all'].map((part) => {
    const count = (kind) => cases.filter((one) => one[kind] && (part === 'all' || one.part === part)).length;
    const [right, claimed, wanted] = [count('right'), count('claimed'), count('wanted')];
    return { task, part, right, claimed, wanted, f1: ((2 * right) / (claimed + wanted)).toFixed(3) };
  });
}

const [forms, pagination] = process.argv.slice(2);
console.table([...score('search form', forms, judgeForms), ...score('next page', pagination, judgeNext)]);
