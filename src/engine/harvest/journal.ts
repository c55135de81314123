import type { Ask, Asker } from '../../discovery/plan.js';
import { type AnswerRow, answersAt, readAnswers, setAside, setAsidePlaces } from '../../store/answers.js';
import { fromJson } from '../../store/json.js';
import { queryJson } from '../../store/records.js';
import type { Store } from '../../store/store.js';
import type { AnyAnswer } from './ask.js';

/** One page of one ask. */
export interface AskedPage {
  readonly ask: Ask;
  readonly page: number;
}

const keyOf = (ask: Ask): string =>
  `${ask.repeat ?? ''}${ask.kind === 'options' ? ask.input : ''}${queryJson(ask.query)}`;
export const isControl = (ask: Ask): boolean => ask.repeat === 'control';

function wentWrong(ask: Ask, answer: AnyAnswer): boolean {
  const isQuiet = isControl(ask) && answer.kind === 'page' && answer.records.length === 0;
  return isQuiet || answer.kind === 'failed' || answer.kind === 'blocked';
}

/**
 * A planner whose answers are written down in the order in which it saw them. Planners are deterministic, so a later
 * run rebuilds one by showing it the same answers. Failures are not written down, which is how they get retried.
 */
export class Journal {
  #issued = 0;
  #position = 0;
  /** Asks that an earlier run left open. */
  readonly #reopened: AskedPage[] = [];
  /** Where the answers are that no longer fit the planner's order. They are served if it asks for them after all. */
  readonly #setAside = new Map<string, number>();

  constructor(
    private readonly store: Store,
    private readonly harvestId: number,
    private readonly planner: Asker,
  ) {}

  /** Brings the planner to where earlier runs left it. */
  async replay(onAnswer: (step: AskedPage, answer: AnyAnswer, row: AnswerRow) => void): Promise<void> {
    const misfit = await this.#replayWhileItFits(onAnswer);
    if (misfit !== undefined) await this.store.write((tx) => setAside(tx, this.harvestId, misfit));
    for (const { ask, page, position } of await setAsidePlaces(this.store.db, this.harvestId)) {
      this.#setAside.set(`${page}${ask}`, position);
      this.#position = Math.max(this.#position, position);
    }
  }

  /** Retries, other seeds or an edited template can lead the planner elsewhere. Returns the position where it left. */
  async #replayWhileItFits(onAnswer: Parameters<Journal['replay']>[0]): Promise<number | undefined> {
    for await (const rows of readAnswers(this.store.db, this.harvestId)) {
      for (const row of rows) {
        while (this.#issued < row.issued) {
          const step = this.#issue();
          if (!step) break;
          this.#reopened.push(step);
        }
        const step = this.#reopened.findLast(({ ask, page }) => page === row.page && keyOf(ask) === row.ask);
        if (!step) return row.position;
        this.#reopened.splice(this.#reopened.indexOf(step), 1);
        const answer = fromJson<AnyAnswer>(row.answer);
        if (this.planner.observe(step.ask, answer)) this.#reopened.push({ ask: step.ask, page: step.page + 1 });
        this.#position = row.position;
        onAnswer(step, answer, row);
      }
    }
    return undefined;
  }

  next(): AskedPage | undefined {
    return this.#reopened.shift() ?? this.#issue();
  }

  #issue(): AskedPage | undefined {
    const ask = this.planner.next();
    if (!ask) return undefined;
    this.#issued++;
    return { ask, page: ask.kind === 'search' ? ask.fromPage : 1 };
  }

  /** An answer that an earlier run got, if there is one. A repeat is for the site to answer. */
  async answerSetAside({ ask, page }: AskedPage): Promise<AnyAnswer | undefined> {
    const key = `${page}${keyOf(ask)}`;
    const position = this.#setAside.get(key);
    if (position === undefined || ask.repeat) return undefined;
    this.#setAside.delete(key);
    const [row] = await answersAt(this.store.db, this.harvestId, [position]);
    return row && fromJson<AnyAnswer>(row.answer);
  }

  /** Shows the planner an answer. The caller commits `entry` together with the answer's records. */
  observe(
    { ask, page }: AskedPage,
    answer: AnyAnswer,
  ): { goOn: boolean; entry?: Omit<AnswerRow, 'requests' | 'records'> } {
    const goOn = this.planner.observe(ask, answer);
    if (wentWrong(ask, answer)) return { goOn };
    const place = { harvest_id: this.harvestId, position: ++this.#position, issued: this.#issued };
    return { goOn, entry: { ...place, ask: keyOf(ask), page, answer: JSON.stringify(answer) } };
  }
}
