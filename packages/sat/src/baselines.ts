import type { Random } from "@crosstrain/core";
import { type Literal, variablesOf } from "./formula.ts";
import type { SatProblem } from "./problem.ts";
import { firstLiteral, SatSpace, type SatState } from "./space.ts";

/** Ways to set variables with no look-ahead and no second try. */
const POLICIES: Record<string, (state: SatState, random: Random) => Literal> = {
  random_choices(state, random) {
    const variable = random.pick(variablesOf(state.clauses.map((clause) => clause.literals)));
    return random.chance(0.5) ? variable : -variable;
  },
  first_literal: firstLiteral,
};

/** The baselines of a view, from its way of writing one descent. */
export function baselinesFor(
  write: (space: SatSpace, choose: (state: SatState) => Literal) => string,
): Record<string, { write(problem: SatProblem, random: Random): string }> {
  return Object.fromEntries(
    Object.entries(POLICIES).map(([name, policy]) => [
      name,
      { write: (problem, random) => write(new SatSpace(problem.clauses), (state) => policy(state, random)) },
    ]),
  );
}
