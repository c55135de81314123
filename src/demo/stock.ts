export interface Product {
  readonly code: string;
  readonly name: string;
  readonly type: string;
  readonly region: string;
  readonly price: string;
  readonly inStock: number;
}

export const REGIONS = ['Coast', 'Highlands', 'Islands', 'Lakes', 'Lowlands', 'Valleys'];

/** Some types fit under the site's result cap, and others have to be split by region. */
const RANGES = [
  { type: 'Baking', count: 70, things: ['loaf tin', 'rolling pin', 'sieve', 'whisk'] },
  { type: 'Camping', count: 290, things: ['lantern', 'flask', 'stove', 'mallet', 'compass'] },
  { type: 'Furniture', count: 90, things: ['stool', 'bench', 'shelf', 'coat rack'] },
  { type: 'Garden', count: 330, things: ['trowel', 'rake', 'planter', 'bird bath', 'watering can'] },
  { type: 'Lighting', count: 60, things: ['desk lamp', 'candlestick', 'pendant'] },
  { type: 'Stationery', count: 45, things: ['pencil case', 'ruler', 'letter tray'] },
  { type: 'Tools', count: 260, things: ['chisel', 'hammer', 'clamp', 'plane', 'spirit level'] },
  { type: 'Toys', count: 55, things: ['spinning top', 'sailing boat', 'puzzle'] },
];
const STYLES = ['Classic', 'Compact', 'Everyday', 'Folding', 'Heritage', 'Large', 'Painted', 'Polished', 'Sturdy'];
const MATERIALS = ['ash', 'bamboo', 'beech', 'brass', 'copper', 'enamel', 'oak', 'steel', 'walnut'];

export const TYPES = RANGES.map(({ type }) => type);

/** The same made-up stock every time, in the order of its names. */
export function makeStock(): Product[] {
  // Park and Miller's generator.
  let state = 2024;
  const below = (limit: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  const pick = (words: readonly string[]): string => words[below(words.length)] ?? '';

  return RANGES.flatMap(({ type, count, things }) =>
    Array.from({ length: count }, (_, index) => ({
      code: `${type.slice(0, 3).toUpperCase()}-${1001 + index}`,
      name: `${pick(STYLES)} ${pick(MATERIALS)} ${pick(things)}`,
      type,
      region: pick(REGIONS),
      price: `€${((400 + below(9000)) / 100).toFixed(2)}`,
      inStock: 1 + below(60),
    })),
  ).sort((a, b) => a.name.localeCompare(b.name, 'en'));
}
