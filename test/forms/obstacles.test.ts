import { describe, expect, test } from 'vitest';
import { findConsentChoice } from '../../src/forms/consent.js';
import { findTermsAcceptance } from '../../src/forms/terms.js';
import { caption, list, pageWith } from './pages.js';

const buttons = (captions: string) =>
  captions
    .split('|')
    .map((text) => `<button>${text}</button>`)
    .join('');
const FINDER = `<form>${list('a', '1') + list('b', '1')}<button>Search</button></form>`;
const consentOn = (body: string) => caption(findConsentChoice(pageWith(body)));
const termsOn = (body: string) =>
  findTermsAcceptance(pageWith(body))?.map((element) => element.attribs.id ?? caption(element));

describe('a consent banner', () => {
  test.each([
    ['Accept all|Only necessary|Reject all', 'Reject all'],
    ['Accept all|Accept essential cookies', 'Accept essential cookies'],
    ['Allow all, even non-essential|Necessary only', 'Necessary only'],
    ['Agree and close|×', '×'],
    ['Alle akzeptieren|Ablehnen', 'Ablehnen'],
    ['Tout accepter|Continuer sans accepter', 'Continuer sans accepter'],
    ['Reject and subscribe|Close', 'Close'],
    ['Got it', 'Got it'],
    ['Accept all|Manage settings', undefined],
  ])('with %s is answered by %s', (captions, expected) => {
    expect(consentOn(`${FINDER}<div role="dialog"><p>We use cookies.</p><div>${buttons(captions)}</div></div>`)).toBe(
      expected,
    );
  });

  test('is known by its name in any language', () => {
    expect(consentOn(`${FINDER}<div id="cookie-bar">Tunatumia vidakuzi. <a href="/ok">OK</a></div>`)).toBe('OK');
  });

  test('is no terms page, though it links to the terms', () => {
    const body = `<div role="dialog">We use cookies: see our <a href="/t">terms</a>. ${buttons('I agree')}</div>`;
    expect([consentOn(body), termsOn(body)]).toEqual(['I agree', undefined]);
  });

  test.each([
    '<main><h1>Chocolate cookies</h1><button>Close</button></main>',
    '<div>Ann invites you.<button>Decline</button></div><p>We use cookies.</p>',
    '<div hidden id="cookies"><button>Reject</button></div>',
    '<form>Cookies must be on. <input name="u"><button>OK</button></form>',
    '<div>Browsers may <a href="/help">reject cookies</a>.</div>',
  ])('is not %s', (body) => {
    expect(consentOn(body)).toBeUndefined();
  });
});

describe('terms', () => {
  const TEXT = '<h1>Terms of use</h1><p>By going on you consent to them.</p>';

  test.each([
    [`<div>${TEXT}${buttons('I do not agree|I agree')}</div>`, ['I agree']],
    [`<div>${TEXT}<a href="/find?ok=1">Accept</a></div>`, ['Accept']],
    [
      `<form>${TEXT}<label><input type="checkbox" id="t"> I accept</label><button>Continue</button></form>`,
      ['t', 'Continue'],
    ],
    [
      `<form>${TEXT}<label><input type="checkbox" id="t"> I have read the terms</label><button>I agree</button></form>`,
      ['t', 'I agree'],
    ],
    [
      `<div>${TEXT}<p>${'A long clause. '.repeat(60)} We set cookies.</p>${buttons('Decline|Accept')}</div>`,
      ['Accept'],
    ],
    [
      `<header><form><input name="q"></form></header><div>Nutzungsbedingungen ${buttons('Ich stimme zu')}</div>`,
      ['Ich stimme zu'],
    ],
    [`${FINDER}<div role="dialog">${TEXT}${buttons('I accept')}</div>`, ['I accept']],
    [
      '<form><input name="q"><label><input type="checkbox" id="t"> I agree to the terms</label><button>Search</button></form>',
      ['t'],
    ],
  ])('in %s are found, and never answered as a banner', (body, steps) => {
    expect([termsOn(body), consentOn(body)]).toEqual([steps, undefined]);
  });

  test.each([
    `${FINDER}<footer><a href="/terms">Terms</a> <a href="/use">Acceptable use</a></footer>`,
    '<form><input type="email"><label><input type="checkbox"> I accept the terms</label><button>Continue</button></form>',
    `<div>${TEXT}<button>Accept and buy</button></div>`,
    '<form><input name="q"><label><input type="checkbox" checked> I agree to the terms</label><button>Search</button></form>',
  ])('do not stand in the way in %s', (body) => {
    expect(termsOn(body)).toBeUndefined();
  });
});
