/** A ratio of two running sums in which recent observations count most. */
export class Rate {
  private count: number;
  private exposure: number;

  /** `memory` is what each observation leaves of those before it. The rate starts at 1, with the weight `prior`. */
  constructor(
    private readonly memory: number,
    prior = 1,
  ) {
    this.count = this.exposure = prior;
  }

  get value(): number {
    return this.count / this.exposure;
  }

  add(count: number, exposure: number): void {
    // The floor keeps a long run of zeros from reading as certainty.
    this.count = Math.max(this.count * this.memory + count, 0.5);
    this.exposure = this.exposure * this.memory + exposure;
  }
}
