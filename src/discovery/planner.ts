import type { FoundRecord } from '../extract/answer.js';
import type { SearchForm } from '../forms/model.js';
import { lookupOf } from './absence.js';
import { Context } from './context.js';
import { expectedPages, inputFindings, keywordFindings, knowledgeOf, minedBox, templateFindings } from './findings.js';
import { Harvest } from './harvest.js';
import type { Knowledge } from './knowledge.js';
import { type Outcome, outcomeOf, progressOf } from './outcome.js';
import type { Coverage, Lookup, Planner, PlanSettings, PlanSummary, StoredRecords } from './plan.js';
import { Scheduler } from './tasks.js';

/**
 * Plans the harvest of one form. `known` is what an earlier harvest learned, or a person wrote. Given the `stored`
 * records, it looks only for new ones where the site allows that.
 */
export const createPlanner = (
  form: SearchForm,
  settings: PlanSettings,
  known: Knowledge = {},
  stored?: StoredRecords,
) => new FormPlanner(new Harvest(new Context(form, settings, known)), stored);

class FormPlanner extends Scheduler implements Planner {
  private final: Outcome | undefined;

  constructor(
    private readonly harvest: Harvest,
    stored?: StoredRecords,
  ) {
    super(harvest.run(stored));
  }

  coverage(): Coverage {
    return this.outcome().coverage;
  }

  summary(): PlanSummary {
    const { harvest, finished } = this;
    const { limits } = harvest.context;
    const outcome = this.outcome();
    const atGoal = minedBox(harvest)?.stoppedAtGoal && outcome.coverage.verdict !== 'complete';
    return {
      ...outcome,
      ended: finished ? (atGoal ? 'coverage' : 'finished') : undefined,
      ...(harvest.onlyNew && { onlyNew: true }),
      pageSize: limits.longest > 0 ? limits.pageSize : null,
      cap: limits.cap ?? null,
      inputs: inputFindings(harvest),
      templates: templateFindings(harvest),
      keywords: keywordFindings(harvest),
      surveyed: finished || harvest.stage !== 'surveying',
      expectedPages: expectedPages(harvest),
    };
  }

  /** `now` dates the slices' counts. Without it they are not renewed. */
  knowledge(now?: string): Knowledge {
    return knowledgeOf(this.harvest, this.finished, now);
  }

  lookup(record: Pick<FoundRecord, 'id' | 'fields'>): Lookup | undefined {
    return lookupOf(record, this.harvest);
  }

  private outcome(): Outcome {
    const { harvest } = this;
    if (this.finished) return (this.final ??= outcomeOf(harvest, true));
    return harvest.stage === 'finishing' ? outcomeOf(harvest, false) : progressOf(harvest);
  }
}
