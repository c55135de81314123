// The sites of released.json, which holds the layout that version 0.1.0 learned for each, and what it read with it.
import { hash } from 'node:crypto';
import { cards, each, type Firm, firms } from './site.js';
import { cells, type Draw, entries, link, SKINS } from './skins.js';

const table = (row: (firm: Firm) => string): Draw => {
  return (rows) => `<table><tr><th>Name<th>Town<th>Fee${each(rows, (firm) => `<tr>${row(firm)}`)}</table>`;
};
const twinned = (rows: readonly Firm[]) => rows.flatMap((firm) => (firm === firms[30] ? [firm, firm] : firm));

/** Beside every skin, those that a layout learned today reads differently. */
export const SITES: Record<string, Draw> = {
  ...Object.fromEntries(Object.entries(SKINS).map(([name, [draw]]) => [name, draw])),
  'shared links': (rows) => cards(rows, (firm) => `/firm/${(firm === firms[21] ? firms[20]! : firm).code}`),
  'twin rows': (rows) => table(cells)(twinned(rows)),
  'a second table': (rows) =>
    `<div id="a">${table(cells)(rows.slice(0, 40))}</div><p>Old</p>${table(cells)(rows.slice(40))}`,
  'stressed words': table((firm) => cells(firm).replace(/Elm|Fir/, '<em>$&</em>')),
  'lines in a cell': table((firm) => `<td>${firm.name.replace(' ', '<br>')}<td>${firm.town}<td>${firm.fee}`),
  'a code before the name': (rows) => cards(rows.map((firm) => ({ ...firm, name: `${firm.code} - ${firm.name}` }))),
  'actions and ages': entries(
    (firm) => `<p>${firm.town.length} days ago</p><p>near ${link(firm)}</p><a href="/deed/${firm.code}">Download</a>`,
  ),
};

export const digest = (records: unknown): string => hash('sha1', JSON.stringify(records)).slice(0, 12);
