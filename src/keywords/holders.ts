import type { Choice } from './reading.js';
import type { Sample } from './sample.js';

/** Visits the known records, of any scope, that hold what a choice asks for, with the fields that hold a word of it. */
export function forEachHolder(sample: Sample, choice: Choice, visit: (record: number, fields: number) => void): void {
  const { index } = sample;
  const { words, or, narrowing } = choice;
  if (words.length === 1 && !narrowing) {
    index.forEachHolder(index.termFor(words[0] ?? ''), visit);
    return;
  }
  const terms = words.map((word) => index.termFor(word)).sort((a, b) => index.frequency(a) - index.frequency(b));
  if (or !== undefined) {
    const holders = new Map<number, number>();
    for (const term of terms) {
      index.forEachHolder(term, (record, fields) => holders.set(record, fields | (holders.get(record) ?? 0)));
    }
    for (const [record, fields] of holders) visit(record, fields);
    return;
  }
  const [rarest = -1, ...others] = terms;
  index.forEachHolder(rarest, (record, fields) => {
    if (narrowing && !sample.shows(record, narrowing)) return;
    if (others.every((term) => index.fieldsWith(record, term) !== 0)) visit(record, fields);
  });
}

/** Whether a known record holds what a choice asks for. */
export function holds(sample: Sample, record: number, { words, or }: Choice): boolean {
  const held = (word: string) => sample.index.fieldsWith(record, sample.index.termFor(word)) !== 0;
  return or === undefined ? words.every(held) : words.some(held);
}
