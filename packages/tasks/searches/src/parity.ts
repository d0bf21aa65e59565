// [STATE] a = c ; b != c [STEP] a T [EVAL] c = T ; b != c [STATE] … [STEP] c T [EVAL] b = F [STATE] b = F [STEP] b F [EVAL] T

import { DEAD, defineSearchFamily, isTruthLeaf, SOLVED, SYMBOLS } from "@crosstrain/dfs";
import { drawPairs, isSymbol, isYes, nameIn, range, repeat, yesThenNo } from "./building-blocks.ts";

/** `right` is a variable, or `T` or `F` once that variable is set. */
interface Constraint {
  left: string;
  same: boolean;
  right: string;
}

const variablesOf = (constraints: Constraint[]): string[] =>
  [...new Set(constraints.flatMap(({ left, right }) => [left, right]))].filter(isSymbol);

export const parity = defineSearchFamily({
  name: "parity",
  question:
    'Set each variable below to T or F, so that every constraint holds: "x = y" asks for the same value, and "x != y" for different values. List each variable once, followed by its value.',
  example: "a = c ; b != c",
  sharesSpelling: true,
  settings: {
    variables: range(2, 26, "How many variables the constraints draw from."),
    constraints: range(1, 100, "How many constraints a problem has, if there are that many pairs."),
  },
  levels: {
    easy: { variables: [6, 7], constraints: [4, 5] },
    hard: { variables: [7, 9], constraints: [7, 9] },
  },
  ladder: [
    { variables: [4, 4], constraints: [2, 3] },
    { variables: [6, 6], constraints: [4, 4] },
    { variables: [7, 7], constraints: [6, 6] },
    { variables: [8, 8], constraints: [8, 8] },
    { variables: [10, 10], constraints: [10, 10] },
    { variables: [12, 12], constraints: [13, 13] },
  ],
  vocabulary: ({ variables }) => [...SYMBOLS.slice(0, variables[1]), "=", "!=", ";"],

  draw(random, settings): Constraint[] {
    const count = random.within(settings.variables);
    const hidden = new Map(repeat(count, (index) => [SYMBOLS[index]!, random.chance(0.5)]));
    const pairs = drawPairs(random, count, random.within(settings.constraints));
    return pairs.map(([left, right]) => ({ left, same: hidden.get(left) === hidden.get(right), right }));
  },

  moves: (constraints) => yesThenNo(constraints[0]!.left),
  legalMoves: (constraints) => variablesOf(constraints).flatMap(yesThenNo),

  apply(constraints, move) {
    const variable = nameIn(move);
    const kept: Constraint[] = [];
    for (const constraint of constraints) {
      const { left, same, right } = constraint;
      const other = left === variable ? right : right === variable ? left : undefined;
      const needed = isYes(move) === same ? SOLVED : DEAD;
      if (other === undefined) kept.push(constraint);
      else if (!isTruthLeaf(other)) kept.push({ left: other, same: true, right: needed });
      else if (other !== needed) return false;
    }
    return kept.length === 0 || kept;
  },

  write: (constraints) =>
    constraints.map(({ left, same, right }) => `${left} ${same ? "=" : "!="} ${right}`).join(" ; "),
  size: (constraints) => constraints.length,

  read(text) {
    const constraints = text.split(" ; ").map((constraint) => {
      const [left = "", relation, right = ""] = constraint.split(" ");
      return { left, same: relation === "=", right };
    });
    const isSound = ({ left, right }: Constraint): boolean =>
      isSymbol(left) && left !== right && (isSymbol(right) || isTruthLeaf(right));
    return constraints.every(isSound) ? constraints : undefined;
  },
});
