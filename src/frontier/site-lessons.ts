import { Lessons } from './lessons.js';
import { ParameterRoles } from './parameters.js';
import { Rendering } from './rendering.js';
import { TrapDetector } from './traps.js';
import { Volatility } from './volatility.js';

/** All that a crawl learns about one site. */
export class SiteLessons extends Lessons {
  readonly parameters = new ParameterRoles(this);
  readonly traps = new TrapDetector(this);
  readonly volatility = new Volatility(this);
  readonly rendering = new Rendering(this);
}
