import { plainNumbers } from '../../text/numbers.js';
import type { Json } from '../answer.js';
import { type Located, valueAt, valuesIn } from '../json/paths.js';
import { fragmentPage, isMarkup } from '../json/rows.js';
import { isList, isObject } from '../values.js';
import type { Claim, Claims } from './claims.js';
import { type Line, linesAround } from './lines.js';

const THINGS = '(?:count|results?|hits?|items?|records?|elements|rows|entries|match(?:es)?|found|size|docs|products)';
const TOTAL = new RegExp(
  `^(?:i?total(?:display|numberof)?${THINGS}{0,2}|(?:nb|num|numberof)(?:found|hits|matched|matches)|recordsfiltered|filtered(?:count)?|odatacount|found)$`,
);
/** These may as well count the page. */
const COUNT = new RegExp(`^(?:(?:num|nb|numberof)?${THINGS}{1,2})$`);
const GRAND_TOTAL = /^(?:recordstotal|itotalrecords|totalnotfiltered)$/;
const ESTIMATE = /^(?:estimated|approx(?:imate)?)/;
const CUT = /^(?:is)?(?:truncated|capped|limited|incompleteresults|limitreached|limitexceeded|toomany(?:results)?)$/;
const ELSEWHERE = /facet|aggregation|bucket|shard|suggest|cart|basket/i;
const ERROR = /^(?:errors?|errormessage|errmsg|validationerrors|exception)$/;

const keyOf = (key = ''): string => key.toLowerCase().replace(/[^a-z]/g, '');

function countIn(value: Json): number | undefined {
  const number = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  return typeof number === 'number' && Number.isSafeInteger(number) && number >= 0 ? number : undefined;
}

export interface JsonStatus extends Claims {
  readonly lines: Line[];
  /** The reply has its list of records, if only an empty one. */
  readonly listed: boolean;
  /** It reports an error. */
  readonly failed: boolean;
}

/** What a reply says outside the records at `path`. */
export function jsonStatus(root: Json, path: readonly string[], shown: number, url: string): JsonStatus {
  const list = valueAt(root, path);
  const outside = valuesIn(root, list).filter(
    (found) => found.value !== list && !found.path.some((key) => ELSEWHERE.test(key)),
  );
  const named = (name: RegExp): Located[] => outside.filter((found) => name.test(keyOf(found.path.at(-1))));
  const hasError = named(ERROR).some(({ value }) =>
    typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : value,
  );
  const grand = named(GRAND_TOTAL)[0];
  const totals = outside.flatMap((found) => (found === grand ? [] : (claimOf(root, found, path, shown) ?? [])));
  const grandTotal = grand && countIn(grand.value);
  return {
    totals,
    ...(grandTotal !== undefined && { grandTotal }),
    tooMany: named(CUT).some(({ value }) => value === true || value === 'true'),
    lines: outside.flatMap((found) => linesOf(found, url)),
    listed: isList(list) || typeof list === 'string',
    failed: hasError,
  };
}

function claimOf(root: Json, { path, value }: Located, listPath: readonly string[], shown: number): Claim | undefined {
  const total = countIn(value);
  // A count belongs to this list if it is beside it or above it, or in an object of paging facts that is.
  const own = path.slice(path.findIndex((key, i) => key !== listPath[i]));
  if (total === undefined || own.length > 3 || own.some((key) => /^\d+$/.test(key))) return undefined;
  const holder = valueAt(root, path.slice(0, -1));
  const siblings = isObject(holder) ? holder : {};
  if (
    own.length > 1 &&
    Object.values(siblings).some((sibling) => isList(sibling) && sibling.some(isObject) && !isPaging(own))
  )
    return undefined;
  const key = keyOf(path.at(path.at(-1) === 'value' ? -2 : -1));
  // Beside a number of records, as jqGrid sends it, `total` is the number of pages.
  if (key === 'total' && countIn(siblings.records ?? null) !== undefined) return undefined;
  const approximate =
    ESTIMATE.test(key) ||
    siblings.relation === 'gte' ||
    siblings.exhaustiveNbHits === false ||
    siblings.numFoundExact === false;
  const counted = COUNT.test(key) && key !== 'size' && key !== 'rows' && (total > shown || total === 0);
  const reason = TOTAL.test(key.replace(ESTIMATE, '')) ? 'found' : counted ? 'counted' : 'bare';
  return { total, approximate, reason, wording: path.join('.') };
}

const isPaging = (path: readonly string[]): boolean => path.some((key) => /meta|pag/i.test(key));

function linesOf({ path, value }: Located, url: string): Line[] {
  if (
    typeof value !== 'string' ||
    path.slice(0, -1).some((key, i) => /^\d+$/.test(key) && i > 0 && !ERROR.test(keyOf(path[i - 1])))
  )
    return [];
  if (isMarkup(value)) return linesAround(fragmentPage(value, url).root, []);
  const isSentence = value.length < 400 && /\s|[^\p{ASCII}]/u.test(value);
  return isSentence ? [{ text: plainNumbers(value), offset: -1, alert: false }] : [];
}
