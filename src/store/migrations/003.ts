import type { Migration } from './statements.js';

/** Result pages are kept with their ETags, for conditional requests. */
export const cachedReplies: Migration = ({ bytes }) => [
  `create table replies (
    form text not null, key text not null, used_at text not null, headers text not null, body ${bytes} not null,
    primary key (form, key))`,
];
