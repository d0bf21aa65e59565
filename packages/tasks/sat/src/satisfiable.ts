import type { Literals } from "./formula.ts";
import { solveFormula } from "./solver.ts";

/** Bit r is the variable's value in row r of the truth table of five variables. */
const COLUMNS = [0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000].map((column) => column | 0);

/** False also if the solver gives up. The default levels' truth tables fit in one word, and need no solver. */
export function isSatisfiable(clauses: readonly Literals[]): boolean {
  let models = -1;
  for (const clause of clauses) {
    let rows = 0;
    for (const literal of clause) {
      const variable = Math.abs(literal);
      if (variable > COLUMNS.length) return "model" in solveFormula(clauses);
      rows |= literal > 0 ? COLUMNS[variable - 1]! : ~COLUMNS[variable - 1]!;
    }
    models &= rows;
  }
  return models !== 0;
}
