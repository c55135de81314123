import { type Lesson, Lessons } from './lessons.js';
import { ParameterRoles } from './parameters.js';
import { Rendering } from './rendering.js';
import { TrapDetector } from './traps.js';
import { Volatility } from './volatility.js';

/** All that a crawl learns about one site. */
export class SiteLessons extends Lessons {
  readonly parameters: ParameterRoles;
  readonly traps: TrapDetector;
  readonly volatility: Volatility;
  readonly rendering: Rendering;

  constructor(saved: readonly Lesson[] = []) {
    super(saved);
    this.parameters = new ParameterRoles(this);
    this.traps = new TrapDetector(this);
    this.volatility = new Volatility(this);
    this.rendering = new Rendering(this);
  }
}
