/** Bounds the memory that a reader who lags can cost. It then makes its tries again. */
const MAX_KEPT = 20_000;

/** The tries of one random stream, made once for all the splits that read it side by side. */
export class SharedTries {
  private readonly kept = new Map<number, { outcome: unknown; readersLeft: number }>();
  private made = 0;

  constructor(private readers: number) {}

  take<Outcome>(index: number, make: (index: number) => Outcome): Outcome {
    const kept = index < this.made ? this.kept.get(index) : undefined;
    if (kept) {
      if (--kept.readersLeft === 0) this.kept.delete(index);
      return kept.outcome as Outcome;
    }
    const outcome = make(index);
    if (index < this.made) return outcome;
    this.made = index + 1;
    if (this.readers > 1 && this.kept.size < MAX_KEPT)
      this.kept.set(index, { outcome, readersLeft: this.readers - 1 });
    return outcome;
  }

  /** A reader has all its rows. */
  leave(): void {
    this.readers--;
  }
}
