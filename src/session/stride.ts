import type { Submission } from '../forms/model.js';
import { changedSlots, type Path, slotValue, withSlots } from '../recipe/slots.js';

/** The number in a request that says which page it is for. With it, a page can be had without those before it. */
export class Stride {
  private constructor(
    private readonly path: Path,
    private readonly second: number,
    private readonly step: number,
  ) {}

  /** From the requests for page `number` and for the next, of a list with `rows` on a page. */
  static between(request: Submission, next: Submission, number: number, rows: number): Stride | undefined {
    const strides = changedSlots(request, next).flatMap(({ path, value }) => {
      const step = Number(value) - Number(slotValue(request, path));
      const first = Number(value) - number * step;
      // Pages or records are counted, from 0 or from 1.
      const counts = (step === 1 || step === rows) && (first === 0 || first === 1);
      return counts ? new Stride(path, first + step, step) : [];
    });
    return strides.length === 1 ? strides[0] : undefined;
  }

  /** The request for page `number` of the list whose second page `second` asks for. */
  to(number: number, second: Submission): Submission | undefined {
    const held = slotValue(second, this.path);
    if (Number(held) !== this.second) return undefined;
    const value = this.second + (number - 2) * this.step;
    return withSlots(second, [{ path: this.path, value: typeof held === 'number' ? value : String(value) }]);
  }
}
