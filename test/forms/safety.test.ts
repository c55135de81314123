import { describe, expect, test } from 'vitest';
import { findForms, pickSearchForm } from '../../src/forms/find.js';
import { isUnsafeLink } from '../../src/forms/safety.js';
import { buildSubmission, submissionFor } from '../../src/forms/submission.js';
import { caption, elementById, list, pageWith, searchFormOn, webForm } from './pages.js';

const LISTS = list('a', 'One', 'Two') + list('b', 'One', 'Two');
const posted = (inner: string, action = '') => `<form method="post" action="${action}">${inner}</form>`;

const ROWS = `<table><thead><tr><th><th>Title<th>State</thead><tbody>${[1, 2]
  .map(
    (n) => `<tr><td><label for="r${n}">Select</label><input type="checkbox" id="r${n}" name="ids" value="${n}">
    <td><a href="/item/${n}">Item</a><td>${list(`state${n}`, 'Open', 'Shut')}`,
  )
  .join('')}</table>`;

describe('never sent, even if a selector asks for it', () => {
  test.each([
    ['a sign-in', posted('<input name="q"><input type="password" name="p"><button>Go</button>')],
    ['the first step of a sign-in', posted('<input name="u"><button>Log in</button>')],
    ['a password reset', posted('<input name="u"><button>Reset password</button>')],
    ['a newsletter', posted('<input name="f" placeholder="you@example.org"><button>OK</button>')],
    ['a newsletter sent by GET', '<form><input type="email" name="f"><button>Go</button></form>'],
    ['a search alert', posted('<input name="keyword"><input name="email"><button>Create alert</button>', '/search')],
    ['a message', posted(`${LISTS}<textarea name="t"></textarea><button>Submit</button>`)],
    ['an application', posted(`${LISTS}<input type="tel" name="t"><button>Apply</button>`)],
    ['an upload', posted('<input type="file" name="f"><button>Go</button>')],
    ['a purchase', posted(`${LISTS}<button>In den Warenkorb</button>`)],
    ['a purchase with a picture for a button', posted(`${LISTS}<input type="image" src="go.gif">`, '/cart/add')],
    ['a voucher', posted('<input name="coupon_code"><button>Apply</button>')],
    ['a booking', posted(`${LISTS}<button>Confirm</button>`)],
    ['a cancellation', posted(`${LISTS}<button>Cancel my booking</button>`)],
    ['settings', posted(`${LISTS}<button>Update</button>`)],
    ['a new tag', '<form><input name="t"><button>Add tags</button></form>'],
    ['a disguised DELETE', posted(`<input type="hidden" name="_method" value="DELETE">${LISTS}<button>OK</button>`)],
    ['a hidden command', posted(`<input type="hidden" name="action" value="save">${LISTS}<button>OK</button>`)],
    [
      "an administrator's actions",
      posted(`${list('action', '---', 'Delete selected items')}${LISTS}<button>Go</button>${ROWS}`),
    ],
    ['a scripted deletion', `<div>${LISTS}<button type="button">Delete</button></div>`],
  ])('%s', (_, body) => {
    const page = pageWith(body);
    expect(pickSearchForm(page, 'form, div')).toBeUndefined();
    expect(findForms(page).map((found) => buildSubmission(page, found, {}))).toEqual([undefined]);
  });
});

describe('in a search form', () => {
  const inputsOf = (body: string) => searchFormOn(pageWith(body)).controls.map(({ input }) => input.name);

  test('bulk actions and the fields of records are no inputs', () => {
    const body = `<form><input name="s"><input type="submit" value="Search posts">
      <select name="action2"><option value="-1">Bulk actions<option value="trash">In den Papierkorb</select>
      <input type="submit" value="Apply">${list('month', 'All', 'May')}${ROWS}</form>`;
    expect(inputsOf(body)).toEqual(['s', 'month']);
    expect(caption(searchFormOn(pageWith(body)).submit)).toBe('Search posts');
  });

  test('nor is what would keep the search or mail it', () => {
    const extras = `<label><input type="checkbox" name="keep"> Save this search</label>
      <label><input type="checkbox" name="news"> Send me the newsletter</label><input type="email" name="to">`;
    expect(inputsOf(`<form action="/search"><input name="q">${extras}<button>Search</button></form>`)).toEqual(['q']);
  });

  test('a long list may offer any word', () => {
    const words = Array.from({ length: 30 }, (_, n) => `Word ${n}`);
    expect(inputsOf(`<form>${list('command', 'Delete', ...words)}<button>Search</button></form>`)).toEqual(['command']);
  });
});

test.each([
  '<a id="x" href="/account/logout">2</a>',
  '<a id="x" href="mailto:a@shop.test">Next</a>',
  webForm('<input id="x" type="submit" name="b" value="Delete">'),
  webForm(`<a id="x" href="javascript:__doPostBack('grid','Delete$3')">3</a>`),
  posted('<input type="password" name="p"><button id="x">Next</button>'),
  posted('<input type="email" name="e"><button id="x">Next</button>'),
])('pressing %s sends nothing', (body) => {
  const page = pageWith(body);
  expect(submissionFor(page, elementById(page, 'x'))).toBeUndefined();
});

describe('links', () => {
  test.each([
    ['/logout', ''],
    ['/user/SignOut.aspx;jsessionid=1', ''],
    ['/items/7/delete/', ''],
    ['/cart/add/7', ''],
    ['/?add-to-cart=7', ''],
    ['/index.php?route=account/logout', ''],
    ['/wiki?action=watch', ''],
    ['/list.cgi?id=7;action=delete', ''],
    ['/x?id=7', 'Remove from cart'],
    ['/x', 'Выйти'],
    ['/x', '加入购物车'],
  ])('%s "%s" is unsafe', (url, text) => {
    expect(isUnsafeLink(url, text)).toBe(true);
  });

  test.each([
    ['/search?q=delete', ''],
    ['/blog/how-to-delete-a-branch', 'How to delete a branch'],
    ['/cart', 'Cart'],
    ['http://logout.test/about', 'About'],
    ['/list?action=view&page=2', 'Next'],
  ])('%s "%s" is safe', (url, text) => {
    expect(isUnsafeLink(url, text)).toBe(false);
  });
});
