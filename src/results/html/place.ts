/** A position inside a record, such as `div.meta > span:2`, or a label, such as `Price:`. Equal positions share one object. */
export class Place {
  /** The field that its values go to, once there is one. */
  field: string | undefined;
  /** Whether the element here repeats, so that its copies are not numbered. */
  repeats = false;
  private readonly children = new Map<string, Place>();
  private readonly copies: Place[] = [];

  constructor(
    readonly path = '',
    private readonly parent?: Place,
    private readonly onCreate?: (place: Place) => void,
  ) {
    onCreate?.(this);
  }

  get label(): string | undefined {
    return this.path.endsWith(':') ? this.path.slice(0, -1) : undefined;
  }

  get inList(): boolean {
    return this.repeats || (this.parent?.inList ?? false);
  }

  child(step: string): Place {
    let child = this.children.get(step);
    if (!child) {
      child = new Place(this.path ? `${this.path} > ${step}` : step, this, this.onCreate);
      this.children.set(step, child);
    }
    return child;
  }

  /** The place of the `n`th sibling with this step, from 1. */
  copy(n: number): Place {
    if (n === 1 || this.repeats) return this;
    return (this.copies[n] ??= new Place(`${this.path}:${n}`, this.parent, this.onCreate));
  }
}
