import type { z } from 'zod';

/** One thing that a crawl has learned about a site, as it is stored. `value` is JSON. */
export interface Lesson {
  readonly topic: string;
  readonly subject: string;
  readonly value: string;
}

export interface Ledger<Value> {
  get(subject: string): Value;
  set(subject: string, value: Value): void;
}

/** A site's lessons. It tracks what changed, so that each page can be committed with what it taught. */
export class Lessons {
  private readonly unsaved = new Map<string, Lesson>();

  constructor(private readonly saved: readonly Lesson[] = []) {}

  /** The lessons on one topic. A subject without any has the value `blank`. */
  ledger<Value>(topic: string, schema: z.ZodType<Value>, blank: Value): Ledger<Value> {
    const own = this.saved.filter((lesson) => lesson.topic === topic);
    const values = new Map(own.map(({ subject, value }) => [subject, schema.parse(JSON.parse(value))]));
    return {
      get: (subject) => values.get(subject) ?? blank,
      set: (subject, value) => {
        const json = JSON.stringify(value);
        if (json === JSON.stringify(values.get(subject) ?? blank)) return;
        values.set(subject, value);
        this.unsaved.set(`${topic} ${subject}`, { topic, subject, value: json });
      },
    };
  }

  takeUnsaved(): Lesson[] {
    const lessons = [...this.unsaved.values()];
    this.unsaved.clear();
    return lessons;
  }
}
