import type { Input } from '../../forms/model.js';
import type { Context } from '../context.js';
import { looksDated, looksLikeOperator, pairScore } from '../looks.js';
import { TUNING } from '../tuning.js';
import type { Dimension } from './dimension.js';
import { Keyword } from './keyword.js';
import { List } from './list.js';
import { SortOrder } from './sort-order.js';
import { PlaceSearch } from './place.js';
import { Prefix } from './prefix.js';
import { Range } from './range.js';

const isExact = (input: Input): boolean => input.kind !== 'text' || looksDated(input);
const isTyped = ({ kind }: Input): boolean => kind === 'text' || kind === 'number' || kind === 'date';

/** The dimensions that an input may be. Of several, its answers show which it is. Earlier kinds are tried first. */
const KINDS: readonly ((input: Input, context: Context) => Dimension | false)[] = [
  (input, context) => input.kind === 'list' && new List(input, context),
  (input, context) => input.kind === 'list' && new SortOrder(input, context),
  (input, context) => input.kind === 'place' && new PlaceSearch(input, context),
  (input, context) => isTyped(input) && isExact(input) && new Range([input, input], context),
  (input, context) => !isExact(input) && new Prefix(input, context),
  (input, context) => !isExact(input) && new Keyword(input, context),
];

/** A form's inputs as dimensions. Pinned ones are left out, but for the bounds of a range. */
export function dimensionsOf(context: Context): Dimension[] {
  const ranges = rangesOf(context);
  const single = context.form.inputs.filter(
    (input, i, all) =>
      !context.isPinned(input.name) &&
      !looksLikeOperator(input, all[i + 1]) &&
      !ranges.some(({ pair }) => pair.includes(input)),
  );
  const dimensions = KINDS.flatMap((make) => single.flatMap((input) => make(input, context) || []));
  const typed = dimensions.filter(({ input }) => isTyped(input));
  return [...dimensions.filter((each) => !typed.includes(each)), ...ranges, ...typed];
}

/** Neighbouring inputs that look like the two ends of a range. */
function rangesOf(context: Context): Range[] {
  const typed = context.form.inputs.filter(isTyped);
  const scoreAt = (at: number): number => {
    const [lower, upper] = typed.slice(at);
    if (!lower || lower.kind !== upper?.kind) return 0;
    const known = context.roleOf(lower.name) === 'from' && context.roleOf(upper.name) === 'to';
    return known ? Infinity : pairScore(lower, upper);
  };
  const ranges: Range[] = [];
  for (let at = 0; at < typed.length; at++) {
    const [lower, upper] = typed.slice(at);
    if (!lower || !upper || scoreAt(at) < Math.max(TUNING.range.pairScore, scoreAt(at + 1))) continue;
    ranges.push(new Range([lower, upper], context));
    at++;
  }
  return ranges;
}
