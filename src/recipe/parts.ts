// A template is made of parts, each of which is either learned or written by the user.
import { hash } from 'node:crypto';

type Tree = Readonly<Record<string, unknown>>;

/** The keys that hold parts, and are not parts themselves. */
const HOLDERS = new Set(['site', 'site.layout', 'plan', 'plan.inputs']);

const isTree = (value: unknown): value is Tree => typeof value === 'object' && value !== null && !Array.isArray(value);

/** A template's parts by their names, such as `site.pager` and `plan.inputs.region`. */
export function partsOf(template: Tree, within = ''): Map<string, unknown> {
  return new Map(
    Object.entries(template).flatMap(([key, value]): [string, unknown][] => {
      if (HOLDERS.has(within + key) && isTree(value)) return [...partsOf(value, `${within}${key}.`)];
      return within === '' || value === undefined ? [] : [[within + key, value]];
    }),
  );
}

/** The template that has just these parts. */
export function fromParts(parts: Iterable<readonly [string, unknown]>): Tree {
  const root: Record<string, unknown> = {};
  for (const [name, value] of parts) {
    const holder = [...HOLDERS].findLast((each) => name.startsWith(`${each}.`)) ?? '';
    const node = holder.split('.').reduce((tree, key) => (tree[key] ??= {}) as Record<string, unknown>, root);
    node[name.slice(holder.length + 1)] = value;
  }
  return root;
}

export const checksumOf = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 12);
