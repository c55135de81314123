// Loaded into a worker, so that a test's site can tell which process asks, over HTTP or from its browser.
import { RequestHeaders } from '../../../dist/web/request-headers.js';

const { value: unsigned } = Object.getOwnPropertyDescriptor(RequestHeaders.prototype, 'for');
RequestHeaders.prototype.for = function (...args) {
  return { ...unsigned.apply(this, args), 'x-worker': String(process.pid) };
};
