export type Point = readonly [latitude: number, longitude: number];

/** A square of the map, from its south-west corner. Sizes and distances are in degrees. */
export interface Cell {
  readonly corner: Point;
  readonly size: number;
}

export interface Circle {
  readonly centre: Point;
  /** By each of METRICS. */
  readonly radii: readonly number[];
}

const RADIANS = Math.PI / 180;
const haversine = (degrees: number): number => Math.sin((degrees * RADIANS) / 2) ** 2;

/** The ways in which locators measure distance: on the sphere, on a flat map of the region, and in bare degrees. */
export const METRICS: readonly ((a: Point, b: Point) => number)[] = [
  ([y, x], [v, u]) =>
    (2 / RADIANS) *
    Math.asin(
      Math.min(1, Math.sqrt(haversine(y - v) + Math.cos(y * RADIANS) * Math.cos(v * RADIANS) * haversine(x - u))),
    ),
  ([y, x], [v, u]) => Math.hypot(y - v, (x - u) * Math.cos(((y + v) / 2) * RADIANS)),
  ([y, x], [v, u]) => Math.hypot(y - v, x - u),
];

export const centreOf = ({ corner: [y, x], size }: Cell): Point => [y + size / 2, x + size / 2];

export const quartersOf = ({ corner: [y, x], size }: Cell): Cell[] =>
  [y, y + size / 2].flatMap((south) =>
    [x, x + size / 2].map((west): Cell => ({ corner: [south, west], size: size / 2 })),
  );

export const WORLD: readonly Cell[] = [-180, 0].map((west) => ({ corner: [-90, west], size: 180 }));
