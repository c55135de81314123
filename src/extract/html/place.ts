import { kindOf } from '../../text/values.js';
import type { Cut } from './cuts.js';

/** What has been learned about a place. */
export interface Known {
  /** The field that its values go to. */
  field?: string;
  /** The element here repeats and gives a list, so its copies are not numbered. */
  readonly repeats?: boolean;
  /** The element here has a fixed number of copies, whose values are of these kinds. */
  readonly kinds?: readonly string[];
  /** How the text here is taken apart. */
  readonly cut?: Cut;
  /** What the link here says in every record. */
  readonly caption?: string;
  /** Tag → the steps that are steady, where any other class on that tag comes from the data. */
  readonly varying?: Readonly<Record<string, readonly string[]>>;
}

/**
 * The number of the copy that holds `value`: `next`, unless only `left` copies remain of the usual `kinds`. The value's
 * own kind then shows which are missing.
 */
export function copyFor(value: string, next: number, left: number, kinds: readonly string[] = []): number {
  const found = kinds.indexOf(kindOf(value) ?? 'text', next - 1) + 1;
  return found >= next && found <= kinds.length - left + 1 ? found : next;
}

/**
 * A position inside a record, such as `div.meta > span:2`, or a label, such as `Price:`.
 * Equal positions share one object, so reading a record builds no strings.
 */
export class Place {
  readonly known: Known;
  readonly inList: boolean;
  readonly label: string | undefined;
  private readonly children = new Map<string, Place>();
  private readonly copies: Place[] = [];

  constructor(
    private readonly lookUp: (path: string) => Known = () => ({}),
    readonly path = '',
    private readonly parent?: Place,
  ) {
    this.known = lookUp(path);
    this.inList = this.known.repeats === true || parent?.inList === true;
    this.label = path.endsWith(':') ? path.slice(0, -1) : undefined;
  }

  child(step: string): Place {
    let child = this.children.get(step);
    if (!child) {
      child = new Place(this.lookUp, this.path ? `${this.path} > ${step}` : step, this);
      this.children.set(step, child);
    }
    return child;
  }

  /** The place of the `n`th sibling with this step, from 1. */
  copy(n: number): Place {
    if (n === 1 || this.known.repeats) return this;
    return (this.copies[n] ??= new Place(this.lookUp, `${this.path}:${n}`, this.parent));
  }
}
