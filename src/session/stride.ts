import type { Submission } from '../forms/model.js';
import { findElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { changedSlots, type Path, slotValue, withSlots } from '../recipe/slots.js';

/** The number in a request that says which page it is for. With it, a page can be had without those before it. */
export class Stride {
  private constructor(
    private readonly path: Path,
    private readonly first: number,
    private readonly step: number,
    /** The other values that change from page to page. */
    private readonly tokens: readonly Path[],
  ) {}

  /** From the requests for page `number` and for the next, of a list with `rows` on a page. */
  static between(request: Submission, next: Submission, number: number, rows: number): Stride | undefined {
    const changed = changedSlots(request, next);
    const strides = changed.flatMap(({ path, value }) => {
      const step = Number(value) - Number(slotValue(request, path));
      const first = Number(value) - number * step;
      // Pages or records are counted, from 0 or from 1.
      const counts = (step === 1 || step === rows) && (first === 0 || first === 1);
      const others = changed.map((slot) => slot.path).filter((other) => other !== path);
      return counts ? new Stride(path, first, step, others) : [];
    });
    return strides.length === 1 ? strides[0] : undefined;
  }

  /** The request for page `number` of the list whose page `known` is asked for by `request`. */
  to(number: number, request: Submission, known: number): Submission | undefined {
    const valueFor = (page: number): number => this.first + (page - 1) * this.step;
    const held = slotValue(request, this.path);
    if (Number(held) !== valueFor(known)) return undefined;
    const value = valueFor(number);
    return withSlots(request, [{ path: this.path, value: typeof held === 'number' ? value : String(value) }]);
  }

  /** `request` with the tokens that the forms of `page` hold. Many a token serves only once. */
  renew(request: Submission, { root }: Page): Submission {
    const slots = this.tokens.flatMap((path) => {
      const { value } = findElement(root, ({ attribs }) => attribs.name === path.at(-1))?.attribs ?? {};
      return value === undefined ? [] : { path, value };
    });
    return withSlots(request, slots);
  }
}
