import { type Input, queryKey } from '../forms/model.js';
import type { Choice, Reading } from './reading.js';
import type { Sample } from './sample.js';
import type { Split } from './splits.js';

/** The lists that can narrow a cut answer. */
export class Lists {
  /** Those that have turned out to select nothing. */
  private readonly idle = new Set<string>();
  private readonly firstPages = new Set<string>();

  constructor(private readonly lists: readonly Input[]) {}

  /** A cut answer again, under each value of each list that it leaves free. */
  splits(sample: Sample, { choice, query, records }: Reading): Split[] {
    const { words, scope, narrowing } = choice;
    return this.lists
      .filter(({ name, dependsOn }) => !Object.hasOwn(query, name) && dependsOn === undefined)
      .flatMap(({ name, options }) => {
        const showing = [...records].filter((record) => sample.listValue(record, name) !== undefined).length;
        const blind = showing < records.size / 2 ? { whole: choice, share: 1 / options.length } : undefined;
        return options.map(({ value }) => ({
          choice: { words, scope, narrowing: { ...narrowing, [name]: value } },
          blind,
        }));
      });
  }

  allSelect({ narrowing = {} }: Choice): boolean {
    return Object.keys(narrowing).every((name) => !this.idle.has(name));
  }

  /** A list selects nothing if two of its values give the same page. */
  noteFirstPage({ choice, query, records }: Reading): void {
    if (records.size < 2) return;
    for (const name of Object.keys(choice.narrowing ?? {})) {
      const page = `${queryKey({ ...query, [name]: '' })} ${[...records].join()}`;
      if (this.firstPages.has(page)) this.idle.add(name);
      this.firstPages.add(page);
    }
  }
}
