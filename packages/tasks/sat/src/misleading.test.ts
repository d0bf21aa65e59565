import { randomStream } from "@crosstrain/core";
import { expect, test } from "vitest";
import { yieldsToGreed } from "./misleading.ts";
import { satTrace } from "./search.ts";

const clausesOf = (text) => text.split(" & ").map((clause) => clause.split(" ").map(Number));

// 1 is the heaviest literal, and leaves 2 both true and false. Only -1 satisfies the formula.
const TRAP = "-1 2 & -1 -2 & 1 3 & 1 4 & 1 5";

test.each([
  [TRAP, false],
  [`${TRAP} & -1 6`, true, "-1 weighs as much, and one way to break a tie is enough"],
  [`${TRAP} & 1 6 & 1 7 & 1 8 & -1`, true, "a one-literal clause comes before any weight"],
  ["-1 2 & -1 -2 & 1 3 4 & 1 5 6 & 1 7 8", true, "a longer clause weighs half"],
])("whether %s yields to greed is %s", (formula, yields) => {
  expect(yieldsToGreed(clausesOf(formula))).toBe(yields);
});

test("`misleading` keeps just the formulas that defeat greed, and the teacher solves them", () => {
  const stream = randomStream(1, "test");
  const settings = { ...satTrace.levels.hard, variables: [4, 4], clauses: [11, 12] };
  const draw = (misleading) =>
    Array.from({ length: 2000 }, (_, i) => satTrace.generate(stream(i), { ...settings, misleading })).filter(
      Boolean,
    );
  const kept = draw(true);
  expect(kept).toEqual(draw(false).filter(({ clauses }) => !yieldsToGreed(clauses)));
  expect(kept.length).toBeGreaterThan(10);
  for (const problem of kept) {
    const { text } = satTrace.solve(problem, stream(0), settings);
    expect(satTrace.score(satTrace.groundTruth(problem), text, { strict: true }).acc).toBe(1);
  }
});
