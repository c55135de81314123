import { plainNumbers } from '../../text/numbers.js';
import type { Json } from '../answer.js';
import { type Located, valueAt, valuesIn } from '../json/paths.js';
import { fragmentPage, isMarkup } from '../json/rows.js';
import { isList, isNested, isObject } from '../values.js';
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

function countIn(value?: Json): number | undefined {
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
  const isFilled = ({ value }: Located) => (isNested(value) ? Object.keys(value).length > 0 : value);
  const grand = named(GRAND_TOTAL)[0];
  return {
    totals: outside.filter((found) => found !== grand).flatMap((found) => claimOf(root, found, path, shown) ?? []),
    grandTotal: countIn(grand?.value),
    tooMany: named(CUT).some(({ value }) => value === true || value === 'true'),
    lines: outside.flatMap((found) => linesOf(found, url)),
    listed: isList(list) || typeof list === 'string',
    failed: named(ERROR).some(isFilled),
  };
}

function claimOf(root: Json, { path, value }: Located, listPath: readonly string[], shown: number): Claim | undefined {
  const total = countIn(value);
  // A count belongs to this list if it is beside it or above it, or in an object of paging facts that is.
  const own = path.slice(path.findIndex((key, i) => key !== listPath[i]));
  if (total === undefined || own.length > 3 || own.some((key) => /^\d+$/.test(key))) return undefined;
  const holder = valueAt(root, path.slice(0, -1));
  const siblings = isObject(holder) ? holder : {};
  const hasOtherList = Object.values(siblings).some((sibling) => isList(sibling) && sibling.some(isObject));
  if (own.length > 1 && hasOtherList && !own.some((key) => /meta|pag/i.test(key))) return undefined;
  const key = keyOf(path.at(path.at(-1) === 'value' ? -2 : -1));
  // Beside a number of records, as jqGrid sends it, `total` is the number of pages.
  if (key === 'total' && countIn(siblings.records) !== undefined) return undefined;
  const { relation, exhaustiveNbHits, numFoundExact } = siblings;
  const approximate = ESTIMATE.test(key) || relation === 'gte' || exhaustiveNbHits === false || numFoundExact === false;
  const counted = COUNT.test(key) && key !== 'size' && key !== 'rows' && (total > shown || total === 0);
  const reason = TOTAL.test(key.replace(ESTIMATE, '')) ? 'found' : counted ? 'counted' : 'bare';
  return { total, approximate, reason, wording: path.join('.') };
}

function linesOf({ path, value }: Located, url: string): Line[] {
  const isInList = path.slice(1, -1).some((key, i) => /^\d+$/.test(key) && !ERROR.test(keyOf(path[i])));
  if (typeof value !== 'string' || isInList) return [];
  if (isMarkup(value)) return linesAround(fragmentPage(value, url).root, []);
  const isSentence = value.length < 400 && /\s|[^\p{ASCII}]/u.test(value);
  return isSentence ? [{ text: plainNumbers(value), offset: -1, alert: false }] : [];
}
