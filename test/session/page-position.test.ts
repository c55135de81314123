import { expect, test } from 'vitest';
import { holdsOldValue } from '../../src/session/page-position.js';

test.each([
  ['?page=1&region=North', {}, true],
  ['?page=1&region=North', { region: 'South' }, true],
  ['?page=1&region=North', { region: 'North', q: 'oak' }, false],
  ['?page=1', {}, false],
])('the address %s after %j lags behind: %s', (address, values, lags) => {
  expect(holdsOldValue(`http://shop.test/${address}`, ['North', '1'], values)).toBe(lags);
});
