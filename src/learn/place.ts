import { median } from '../collections.js';
import type { BoundInput, Recipe } from '../recipe/recipe.js';
import { type Slot, slotsIn, slotsOf, spell } from '../recipe/slots.js';
import type { Received } from '../session/pages.js';
import { TUNING } from './tuning.js';

const AXES = [
  /^(?:.*[_.])?lat(?:itude)?$|[a-z]Lat(?:itude)?$/i,
  /^(?:.*[_.])?(?:lng|lon|long|longitude)$|[a-z](?:Lng|Lon|Longitude)$/i,
];
const DEGREES = /^-?\d{1,3}\.\d+$/;

/**
 * The input for a locator: its request holds a point, and its records give theirs. It stands in for the box that the
 * page turned into that point.
 */
export function findPlace({ inputs, sample }: Recipe, { request, records }: Received): BoundInput | undefined {
  const rows = records.map(
    ({ fields }) => new Map(slotsIn(fields).map(({ path, value }) => [path.join('.'), Number(value)])),
  );
  const [latitude, longitude] = AXES.map((axis) => [...(rows[0]?.keys() ?? [])].find((field) => axis.test(field)));
  if (!request || latitude === undefined || longitude === undefined) return undefined;
  const centre = [latitude, longitude].map((field) => median(rows.map((row) => row.get(field) ?? 0)));
  const isNear = (text: string, axis: number): boolean =>
    DEGREES.test(text) && Math.abs(Number(text) - (centre[axis] ?? 0)) < TUNING.nearDegrees;

  const slots = slotsOf(request);
  const joined = slots.find(
    ({ value }) => spell(value).split(',').length === 2 && spell(value).split(',').every(isNear),
  );
  const nearest = (axis: number): Slot[] => {
    const near = slots.filter(({ value }) => isNear(spell(value), axis));
    return near.length > 1 ? near.filter(({ path }) => AXES[axis]?.test(path.at(-1) ?? '')) : near;
  };
  const point = joined ? [joined] : [...nearest(0), ...nearest(1)];
  if (!joined && point.length !== 2) return undefined;
  const parts = inputs.filter(({ name, kind }) => kind === 'text' && sample[name]);
  return {
    name: parts[0]?.name ?? 'place',
    label: parts[0]?.label ?? 'Place',
    kind: 'place',
    initial: point.map(({ value }) => spell(value)).join(','),
    options: [],
    required: true,
    coordinates: [latitude, longitude],
    binding: {
      kind: 'point',
      parts,
      with: Object.fromEntries(parts.map(({ name }) => [name, sample[name] ?? ''])),
      slots: point.map(({ path }) => [...path]),
      format: typeof point[0]?.value,
    },
  };
}
