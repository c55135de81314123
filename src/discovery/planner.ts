import type { Query, SearchForm } from '../forms/model.js';
import type { Answer, Fields, OptionsAnswer } from '../extract/answer.js';
import { Campaign } from './campaign.js';
import { expectedPages, inputFindings, knowledgeOf, templateFindings } from './findings.js';
import { Inquiry } from './inquiry.js';
import type { Knowledge } from './knowledge.js';
import { withParents } from './opening.js';
import { failuresOf, type Outcome, outcomeOf, progressOf } from './outcome.js';
import type { Ask, Coverage, Planner, PlanSettings, PlanSummary } from './plan.js';
import { Slice } from './slice.js';
import { Scheduler } from './tasks.js';

/** Plans the harvest of one form. `known` is what an earlier harvest learned, or a person wrote. */
export function createPlanner(
  form: SearchForm,
  settings: PlanSettings,
  known: Knowledge = {},
): Planner & { knowledge(): Knowledge } {
  return new FormPlanner(new Campaign(new Inquiry(form, settings, known)));
}

class FormPlanner implements Planner {
  private readonly scheduler: Scheduler;
  private outcome: Outcome | undefined;

  constructor(private readonly campaign: Campaign) {
    this.scheduler = new Scheduler(campaign.run());
  }

  next(): Ask | undefined {
    return this.scheduler.next() ?? this.campaign.mining?.planner.next();
  }

  observe(ask: Ask, answer: Answer | OptionsAnswer): boolean {
    const { mining } = this.campaign;
    this.outcome = undefined;
    if (!mining) return this.scheduler.observe(ask, answer);
    return answer.kind !== 'options' && mining.observe(ask, answer);
  }

  coverage(): Coverage {
    return this.scheduler.finished ? this.conclude().coverage : progressOf(this.campaign);
  }

  summary(): PlanSummary {
    const { campaign } = this;
    const { cap } = campaign.inquiry;
    const { finished } = this.scheduler;
    const mined = campaign.mining?.planner.findings();
    const coverage = this.coverage();
    const gaps = finished ? this.conclude().gaps : failuresOf(campaign.inquiry);
    return {
      coverage,
      ended: mined ? mined.ended : finished ? 'finished' : undefined,
      pageSize: cap.longest > 0 ? Math.max(cap.pageSize, mined?.pageSize ?? 0) : null,
      cap: mined?.cap ?? cap.value ?? null,
      inputs: inputFindings(campaign),
      templates: templateFindings(campaign),
      keywords: mined?.keywords ?? [],
      gaps: coverage.verdict === 'complete' ? [] : [...gaps, ...(mined?.gaps ?? [])],
      surveyed: campaign.surveyed,
      expectedPages: expectedPages(campaign),
    };
  }

  lookup(fields: Fields): Query | undefined {
    const { inputs, entry, mining, roots } = this.campaign;
    let slice = new Slice(entry.base);
    for (const dimension of withParents(inputs.dimensions, inputs.lists)) {
      const parent = inputs.lists.find((list) => list === dimension)?.input.dependsOn;
      const values =
        parent === undefined || Object.hasOwn(slice.query, parent) ? dimension.pinpoint(fields) : undefined;
      if (values) slice = slice.narrow(dimension.name, values);
    }
    const word = mining?.lookup(fields);
    if (mining && word) slice = slice.narrow(mining.box.name, word);
    return roots.length === 1 && entry.allows(slice) && slice.bound.length > 0 ? slice.query : undefined;
  }

  knowledge(): Knowledge {
    return knowledgeOf(this.campaign, this.scheduler.finished);
  }

  private conclude(): Outcome {
    return (this.outcome ??= outcomeOf(this.campaign));
  }
}
