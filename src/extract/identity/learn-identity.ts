import type { Layout, LinkRule } from '../layout.js';
import { best, share } from '../../collections.js';
import { movesWithClock } from '../../text/dates.js';
import { pattern, words } from '../../text/lexicon.js';
import { kindOf } from '../../text/values.js';
import { printOf } from '../values.js';
import { learnLink } from './learn-link.js';
import {
  type Aspect,
  differsBetweenViews,
  distinctness,
  fieldNames,
  numbersRows,
  type Samples,
  tellingFields,
} from './samples.js';

const ID = /^(?:_?id|u?uid|guid|pk|key|objectid|dt_rowid)$/i;
const CODE_NAME = pattern`${words.code}\.?$`;
const CODE = /^[A-Z\d][A-Z\d./_-]{3,39}$/;
const FROM_QUERY = pattern`^_?(?:score|highlight\w*|formatted|ranking\w*|snippets?|matching|matched\w*|cursor|sort|${words.relevance}\w*)$`;
const EXCERPT = /^(?:\.{3}|…)|\S ?(?:\.{3}|…) ?\S.*(?:\.{3}|…)$/;

const field =
  (name: string): Aspect =>
  ({ fields }) =>
    printOf(fields, name);

/** What makes a record the same one, and what about it changes from view to view. */
export function learnIdentity(
  samples: Samples,
  list: Layout['list'],
  drawn?: LinkRule,
): Pick<Layout, 'link' | 'identity' | 'volatile'> {
  const names = fieldNames(samples.rows);
  const volatile = names.filter((name) => isVolatile(samples, name));
  const stable = names.filter((name) => !volatile.includes(name));
  const key = best(
    stable.filter((name) => keyLikeness(samples, name) > 0),
    (name) => keyLikeness(samples, name),
  );
  const titlePlace =
    list.kind === 'html' ? Object.keys(list.fields).find((place) => list.fields[place] === list.title) : undefined;
  const link = learnLink(samples, titlePlace, drawn);
  const hasOwnId = list.kind === 'json' && key !== undefined && ID.test(key);
  const byLink = link?.identifies === true && !hasOwnId;
  const telling = tellingFields(samples.rows, stable).filter((name) => byLink || name !== key);
  return {
    ...(link && { link: link.rule }),
    identity: { link: byLink, fields: key ? [key] : stable.length > 0 ? stable : names, telling },
    volatile: { fields: volatile, parameters: link?.volatile ?? [] },
  };
}

function isVolatile(samples: Samples, name: string): boolean {
  const values = samples.rows.map(field(name)).filter(Boolean);
  const isRowNumber =
    !ID.test(name) && values.every((value) => /^\W?\d+\W?$/.test(value)) && numbersRows(samples, field(name));
  // A stored score, such as a rating, is data. One that the rows are sorted by is the query's.
  const descends = values.every((value, i) => !(parseFloat(value) > parseFloat(values[i - 1] ?? value)));
  return (
    isRowNumber ||
    differsBetweenViews(samples, field(name)) ||
    (FROM_QUERY.test(name) && (descends || name === 'sort')) ||
    share(values, (value) => value.length < 1000 && EXCERPT.test(value)) > 0.25 ||
    share(values, (value) => value.length < 50 && movesWithClock(value)) > 0.5
  );
}

/** Above 0 for a field that is unique, and whose name or form says that it is meant to be. */
function keyLikeness({ rows, others }: Samples, name: string): number {
  if ([rows, ...others].some((view) => view.length > 0 && distinctness(view, field(name)) < 1)) return 0;
  if (ID.test(name)) return 4;
  const values = rows.map(field(name));
  if (
    words.sharedCode.test(name) ||
    values.some((value) => value.length > 40 || ['date', 'price'].includes(kindOf(value) ?? ''))
  )
    return 0;
  const isCode = (value: string): boolean =>
    CODE.test(value) && !/^\d{1,5}$|^\d+\.\d+$|^\d{3}-\d{3}-\d{4}$/.test(value);
  const hasDigits = share(values, (value) => /\d/.test(value)) > 0.5;
  return hasDigits ? 2 * Number(CODE_NAME.test(name.replace(/Id$/, ' id'))) + Number(values.every(isCode)) : 0;
}
