import { best, share } from '../../collections.js';
import { movesWithClock, withoutAges } from '../../text/dates.js';
import { pattern, words } from '../../text/lexicon.js';
import { kindOf } from '../../text/values.js';
import type { Layout, LinkRule, RecordList } from '../layout.js';
import { TUNING } from '../tuning.js';
import { learnLink } from './learn-link.js';
import {
  differsBetweenViews,
  distinctness,
  field,
  fieldNames,
  type Getter,
  numbersRows,
  type Samples,
  tellingFields,
} from './samples.js';

const ID = /^(?:_?id|u?uid|guid|pk|key|objectid|dt_rowid)$/i;
const CODE_NAME = pattern`${words.code}\.?$`;
const CODE = /^[A-Z\d][A-Z\d./_-]{3,39}$/;
const FROM_QUERY = pattern`^_?(?:score|highlight\w*|formatted|ranking\w*|snippets?|matching|matched\w*|cursor|sort|${words.relevance}\w*)(?:$|\.)`;
const EXCERPT = /^(?:\.{3}|…)|\S ?(?:\.{3}|…) ?\S.*(?:\.{3}|…)$/;

type Identity = Pick<Layout, 'link' | 'identity' | 'volatile'>;

/** What makes a record the same one, and what about it changes from view to view. */
export function learnIdentity(samples: Samples, list: RecordList, drawn?: LinkRule): Identity {
  const { rows, language } = samples;
  const names = fieldNames(rows);
  const sourceOf = (name: string): string | undefined =>
    Object.entries(list.fields ?? {}).find(([, named]) => named === name)?.[0];
  /** What the site's programmers call a field. */
  const keyOf = (name: string): string => (list.kind === 'json' && sourceOf(name)) || name;
  const hasAge = (value: string): boolean =>
    /\d/.test(value) && value.length < TUNING.longestTitle && movesWithClock(value, language);
  const ages = names.filter((name) => share(rows.map(field(name)).filter(Boolean), hasAge) > TUNING.aged);
  const volatile = names.filter((name) =>
    isVolatile(samples, keyOf(name), (row) =>
      ages.includes(name) ? withoutAges(field(name)(row), language) : field(name)(row),
    ),
  );
  const stable = names.filter((name) => !volatile.includes(name) && !ages.includes(name));
  const likeness = (name: string): number =>
    Math.max(...[name, keyOf(name)].map((called) => keyLikeness(samples, called, field(name))));
  const keys = stable.filter((name) => likeness(name) > 0);
  const key = best(keys, likeness);
  const link = learnLink(samples, list.kind === 'html' && list.title ? sourceOf(list.title) : undefined, drawn);
  const hasOwnId = list.kind === 'json' && key !== undefined && ID.test(keyOf(key));
  const byLink = link?.identifies === true && !hasOwnId;
  const telling = tellingFields(rows, stable).filter((name) => byLink || name !== key);
  return {
    ...(link && { link: link.rule }),
    identity: { link: byLink, fields: key ? [key] : stable.length > 0 ? stable : names, telling },
    volatile: { fields: volatile, parameters: link?.volatile ?? [], ages },
  };
}

function isVolatile(samples: Samples, name: string, get: Getter): boolean {
  const values = samples.rows.map(get).filter(Boolean);
  const isRowNumber = !ID.test(name) && values.every((value) => /^\W?\d+\W?$/.test(value)) && numbersRows(samples, get);
  // A stored score, such as a rating, is data. One that the rows are sorted by is the query's.
  const descends = values.every((value, i) => !(parseFloat(value) > parseFloat(values[i - 1] ?? value)));
  return (
    isRowNumber ||
    differsBetweenViews(samples, get) ||
    (FROM_QUERY.test(name) && (descends || name === 'sort')) ||
    share(values, (value) => value.length < 1000 && EXCERPT.test(value)) > 0.25
  );
}

/** Above 0 for a field that is unique, and whose name or form says that it is meant to be. */
function keyLikeness({ rows, others }: Samples, name: string, get: Getter): number {
  if ([rows, ...others].some((view) => view.length > 0 && distinctness(view, get) < 1)) return 0;
  if (ID.test(name)) return 4;
  const values = rows.map(get);
  const isNoKey = (value: string): boolean => value.length > 40 || ['date', 'price'].includes(kindOf(value) ?? '');
  if (words.sharedCode.test(name) || values.some(isNoKey)) return 0;
  const isCode = (value: string): boolean =>
    CODE.test(value) && !/^\d{1,5}$|^\d+\.\d+$|^\d{3}-\d{3}-\d{4}$/.test(value);
  const hasDigits = share(values, (value) => /\d/.test(value)) > 0.5;
  return hasDigits ? 2 * Number(CODE_NAME.test(name.replace(/Id$/, ' id'))) + Number(values.every(isCode)) : 0;
}
