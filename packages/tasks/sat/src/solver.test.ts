import { readFileSync } from "node:fs";
import { join } from "node:path";
import { randomStream } from "@crosstrain/core";
import { sharedPath } from "@crosstrain/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { satProblem } from "./problem.ts";
import { MAX_SOLVED_VARIABLES } from "./solver.ts";
import { satAnswer, satTrace } from "./search.ts";

const stream = randomStream(1, "test");

/** The verifier's reason for a view's solution, or why there is none. */
function outcome(view, clauses: number[][]): string {
  const problem = satProblem({ clauses });
  const solution = view.solve(problem, stream(0), view.levels.hard);
  return solution.unsolved ?? view.score(view.groundTruth(problem), solution.text, { strict: true }).reason;
}

function bruteForce(clauses: number[][], variables: number): string {
  for (let row = 0; row < 2 ** variables; row++) {
    const isTrue = (literal: number) => ((row >> (Math.abs(literal) - 1)) & 1) === Number(literal > 0);
    if (clauses.every((clause) => clause.some(isTrue))) return "correct";
  }
  return "unsolvable";
}

function randomClauses(index: number, variables: number, count: number): number[][] {
  const random = stream(index);
  const literal = () => random.int(1, variables) * random.pick([1, -1]);
  return Array.from({ length: count }, () => [literal(), literal(), literal()]);
}

test("both views agree with brute force, for clauses of any length", () => {
  const literal = fc.integer({ min: -7, max: 7 }).filter((value) => value !== 0);
  const formula = fc.array(fc.array(literal, { minLength: 1, maxLength: 4 }), {
    minLength: 1,
    maxLength: 14,
  });
  const property = fc.property(formula, (clauses) => {
    for (const view of [satAnswer, satTrace]) expect(outcome(view, clauses)).toBe(bruteForce(clauses, 7));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("the solver agrees with brute force where half the formulas are unsatisfiable", () => {
  const formulas = Array.from({ length: 300 }, (_, index) => randomClauses(index, 12, 58));
  const expected = formulas.map((clauses) => bruteForce(clauses, 12));
  expect(formulas.map((clauses) => outcome(satAnswer, clauses))).toEqual(expected);
  expect(new Set(expected).size).toBe(2);
});

test("eight pigeons do not fit seven holes, which takes restarts and forgetting to prove", () => {
  const holes = [1, 2, 3, 4, 5, 6, 7];
  const pigeons = [0, ...holes].map((pigeon) => holes.map((hole) => 7 * pigeon + hole));
  const apart = pigeons.flatMap((first, i) =>
    pigeons.slice(0, i).flatMap((second) => first.map((place, hole) => [-place, -second[hole]])),
  );
  expect(outcome(satAnswer, [...pigeons, ...apart])).toBe("unsolvable");
  expect(outcome(satAnswer, [...pigeons.slice(1), ...apart])).toBe("correct");
});

test("hundreds of variables get an answer, but no trace", () => {
  const clauses = randomClauses(0, 600, 2000);
  expect([outcome(satAnswer, clauses), outcome(satTrace, clauses)]).toEqual(["correct", "too_large"]);
});

test("the limit on variables is kept", () => {
  const units = (count: number) => Array.from({ length: count }, (_, index) => [index + 1]);
  expect(outcome(satAnswer, units(MAX_SOLVED_VARIABLES))).toBe("correct");
  expect(outcome(satAnswer, units(MAX_SOLVED_VARIABLES + 1))).toBe("too_large");
});

test("an empty clause is unsolvable, and repeats are dropped", () => {
  for (const view of [satAnswer, satTrace]) expect(outcome(view, [[1], []])).toBe("unsolvable");
  expect(satProblem({ clauses: JSON.parse("[[2,-1,2],[-1,2]]") })).toEqual({ clauses: [[-1, 2]] });
});

const satlib = sharedPath("data/cnf");

test.skipIf(!satlib).each([
  ["uf20-01", "correct", "too_large"],
  ["uf100-01", "correct", "too_large"],
  ["uuf50-01", "unsolvable", "unsolvable"],
])("SATLIB's %s is %s as an answer and %s as a trace", (name, answer, trace) => {
  const lines = readFileSync(join(satlib, `${name}.cnf`), "utf8").match(/^ *(?:-?[1-9]\d* +)+0/gm);
  const clauses = lines.map((line) => line.trim().split(/ +/).slice(0, -1).map(Number));
  expect([outcome(satAnswer, clauses), outcome(satTrace, clauses)]).toEqual([answer, trace]);
});
