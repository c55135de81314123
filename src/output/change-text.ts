import { isDeepStrictEqual } from 'node:util';
import type { Change } from '../store/changes.js';
import { fieldsText, valueText } from './terminal.js';

type Versions = Pick<Change, 'fields' | 'before'>;

/** The names of the fields that differ between a changed record's two versions. */
export const changedNames = ({ fields, before }: Versions): string[] =>
  before ? Object.keys({ ...before, ...fields }).filter((name) => !isDeepStrictEqual(before[name], fields[name])) : [];

/** One line: what differs in a changed record, or all of an added or removed one. */
export function changeText({ fields, before, query }: Versions & Pick<Change, 'query'>): string {
  const changed = changedNames({ fields, before }).map(
    (name) => `${name}: ${valueText(before?.[name])} → ${valueText(fields[name])}`,
  );
  return (query ? `[${fieldsText(query)}] ` : '') + (before ? changed.join(' · ') : fieldsText(fields));
}
