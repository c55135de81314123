import { findElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Fields } from './answer.js';
import { partsOf } from './html/parts.js';
import { Place } from './html/place.js';

/** The fields on a record's own page. */
export function readDetail(page: Page): Fields {
  const body = findElement(page.root, ({ name }) => name === 'body');
  const parts = body ? partsOf([body], { root: new Place(), labels: new Set(), stems: [] }).values : [];
  return Object.fromEntries(parts.flatMap(({ place, value }) => (place.label ? [[place.label, value]] : [])));
}
