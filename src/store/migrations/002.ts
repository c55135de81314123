import type { Migration } from './statements.js';

/** Sources get columns. Those stored before keep every field that they have shown so far. */
export const sourceColumns: Migration = () => [
  'alter table sources add column columns text',
  `update sources set columns = '{"columns":[],"showAll":true}'`,
];
