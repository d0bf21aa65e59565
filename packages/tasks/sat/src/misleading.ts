/** Formulas on which choosing well is not enough. Nearly every small random formula yields to one greedy descent. */
import type { Literal, Literals } from "./formula.ts";

/** A one-literal clause's literal, or else those with the most Jeroslow-Wang weight, which halves with a clause's length. */
function greedyChoices(clauses: readonly Literals[]): Literal[] {
  const unit = clauses.find((clause) => clause.length === 1);
  if (unit) return [unit[0]!];
  const weights = new Map<Literal, number>();
  for (const clause of clauses) {
    for (const literal of clause) weights.set(literal, (weights.get(literal) ?? 0) + 2 ** -clause.length);
  }
  const most = Math.max(...weights.values());
  return [...weights.keys()].filter((literal) => weights.get(literal) === most);
}

/** Whether the greedy rule satisfies the formula with no backtrack, under any way of breaking its ties. */
export function yieldsToGreed(clauses: readonly Literals[]): boolean {
  if (clauses.length === 0) return true;
  if (clauses.some((clause) => clause.length === 0)) return false;
  return greedyChoices(clauses).some((literal) =>
    yieldsToGreed(
      clauses
        .filter((clause) => !clause.includes(literal))
        .map((clause) => clause.filter((other) => other !== -literal)),
    ),
  );
}
