import type { Unsolved } from "@crosstrain/core";
import type { Operator } from "./moves.ts";
import type { CountdownProblem } from "./problem.ts";
import { givenTerm, type Term } from "./term.ts";

/** Enough to settle any six numbers. */
const MAX_STEPS = 12_000_000;

/** Tries every expression. Only differences of zero or more are needed, as the target is not negative. */
class FractionSearch {
  private steps = 0;
  /** Some expression went untried, for lack of time or of exact digits. */
  incomplete = false;

  constructor(private readonly target: number) {}

  from(terms: Term[]): Term | undefined {
    for (let i = 1; i < terms.length; i++) {
      for (let j = 0; j < i; j++) {
        const rest = terms.filter((_, index) => index !== i && index !== j);
        const found = this.fromPair(terms[i]!, terms[j]!, rest);
        if (found) return found;
      }
    }
    return undefined;
  }

  private fromPair(a: Term, b: Term, rest: Term[]): Term | undefined {
    const first = a.numerator * b.denominator;
    const second = b.numerator * a.denominator;
    const common = a.denominator * b.denominator;
    if (this.steps > MAX_STEPS || Math.max(first, second) > Number.MAX_SAFE_INTEGER) {
      this.incomplete = true;
      return undefined;
    }
    return (
      this.after(a, "+", b, first + second, common, rest) ??
      (first >= second
        ? this.after(a, "-", b, first - second, common, rest)
        : this.after(b, "-", a, second - first, common, rest)) ??
      this.after(a, "*", b, a.numerator * b.numerator, common, rest) ??
      this.after(a, "/", b, first, second, rest) ??
      this.after(b, "/", a, second, first, rest)
    );
  }

  private after(
    left: Term,
    operator: Operator,
    right: Term,
    numerator: number,
    denominator: number,
    rest: Term[],
  ): Term | undefined {
    this.steps++;
    if (Math.max(numerator, denominator) > Number.MAX_SAFE_INTEGER) {
      this.incomplete = true;
      return undefined;
    }
    if (denominator === 0 || (rest.length === 0 && numerator !== this.target * denominator)) return undefined;
    const term = { numerator, denominator, step: { left, operator, right } };
    return rest.length === 0 ? term : this.from([...rest, term]);
  }
}

export function solveWithFractions({ numbers, target }: CountdownProblem): Term | Unsolved {
  const search = new FractionSearch(target);
  return search.from(numbers.map(givenTerm)) ?? { unsolved: search.incomplete ? "too_large" : "unsolvable" };
}
