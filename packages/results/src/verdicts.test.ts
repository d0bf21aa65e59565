import { randomStream } from "@crosstrain/core";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { describe, expect, test } from "vitest";
import { nominalLevel } from "./alpha-spending.ts";
import { areaUnder, joinCurves, stepsTo } from "./curve-outcomes.ts";
import { seedDifferences } from "./differences.ts";
import { simulateCoverage, simulateSettling } from "./simulation.test-support.ts";
import { detectableEffect, judge, judgeLook } from "./verdicts.ts";

const RULE = { effect: 0.05, comparisons: 1 };
const gains = (...values) =>
  seedDifferences(
    new Map(values.map((gain, seed) => [seed, 0.4 + gain])),
    new Map(values.map((_, seed) => [seed, 0.4])),
  );
const world = (treatment, control = { accuracy: 0.5 }, spread = 0.08) => ({
  treatment,
  control,
  spread,
  problems: 20,
});
const normal = (random) => normalQuantile(Math.max(1e-12, random.float()), 0, 1);

test("the levels spend what the spending function allows, on sums of known variance", () => {
  const [alpha, last, trials] = [0.2, 10, 10_000];
  const bounds = Array.from({ length: last + 1 }, (_, seeds) =>
    normalQuantile(1 - nominalLevel(seeds, alpha) / 2, 0, Math.sqrt(seeds)),
  );
  const random = randomStream(0, "spending")(0);
  const crossed = Array.from({ length: trials }).filter(() => {
    let sum = 0;
    return bounds.slice(1).some((bound) => Math.abs((sum += normal(random))) > bound);
  });
  expect(nominalLevel(3, alpha)).toBeCloseTo(alpha / 3, 6);
  expect(Math.abs(crossed.length / trials - alpha * (1 - 2 / last))).toBeLessThan(0.01);
});

describe("a sequential verdict", () => {
  test.each([
    ["higher", [0.3, 0.32, 0.29]],
    ["lower", [-0.3, -0.32, -0.29]],
    ["negligible", [0.01, 0.012, 0.011]],
    ["unclear", [0.1, -0.02, 0.2]],
    ["unclear", [0.3, 0.3]],
  ])("is %s for %j", (verdict, values) => expect(judge(gains(...values), RULE).verdict).toBe(verdict));

  test("needs more when it shares its error, or must withstand a collapse", () => {
    const sample = gains(0.3, 0.36, 0.25);
    expect(judge(sample, RULE)).toMatchObject({ verdict: "higher", withstandsCollapse: false });
    expect(judge(sample, RULE).sequentialForAnySeed.low).toBeLessThan(0);
    expect(judge(sample, { ...RULE, comparisons: 8 })).toMatchObject({ verdict: "unclear", moreSeeds: 2 });
    expect(judge(sample, { ...RULE, rareCollapses: true }).moreSeeds).toBeGreaterThan(5);
  });

  test("comes after about as many more seeds as it foretold", () => {
    const seen = [0.16, 0, 0.1, 0.03, 0.12, 0.01];
    const { moreSeeds } = judge(gains(...seen), RULE);
    const after = (more) =>
      judge(gains(...Array.from({ length: 6 + more }, (_, seed) => seen[seed % 6])), RULE).verdict;
    expect([after(Math.floor(moreSeeds / 3)), after(moreSeeds + 1)]).toEqual(["unclear", "higher"]);
  });

  test.each([
    ["no effect", world({ accuracy: 0.5 }), RULE],
    ["three comparisons", world({ accuracy: 0.5 }), { ...RULE, comparisons: 3 }],
    [
      "collapses on both sides",
      world({ accuracy: 0.5, collapses: 0.2 }, { accuracy: 0.5, collapses: 0.2 }),
      RULE,
    ],
    [
      "a gain that collapses undo",
      world({ accuracy: 0.75, collapses: 1 / 3 }, undefined, 0.01),
      { ...RULE, rareCollapses: true },
    ],
  ])("is false in at most 5%% of studies with %s", (_, made, rule) => {
    expect(simulateSettling(made, rule, { budget: 10, trials: 200 }).wrong).toBeLessThanOrEqual(0.05);
  });

  test("is often false where only one side collapses, and then says that its seeds are too few", () => {
    const made = world({ accuracy: 0.75, collapses: 1 / 3 }, undefined, 0.01);
    const { wrong, unwarned } = simulateSettling(made, RULE, { budget: 10, trials: 100 });
    expect(wrong).toBeGreaterThan(0.1);
    expect(unwarned).toBeLessThanOrEqual(0.05);
  });

  test("takes few seeds for an effect that is large and steady", () => {
    const { right, meanSeeds } = simulateSettling(world({ accuracy: 0.8 }, undefined, 0.03), RULE, {
      budget: 10,
      trials: 50,
    });
    expect(right).toBe(1);
    expect(meanSeeds).toBeLessThan(5);
  });
});

test("where seeds collapse, the interval covers and the steady one does not", () => {
  const covered = simulateCoverage(
    { ...world({ accuracy: 0.7, collapses: 0.2 }, undefined, 0.01), problems: 100 },
    { seeds: 3, trials: 200 },
  );
  expect(Math.min(covered.accuracy, covered.difference)).toBeGreaterThan(0.95);
  expect(covered.steadyDifference).toBeLessThan(0.8);
});

test.each([3, 8])("the effect that %d seeds can detect is found about four times in five", (seeds) => {
  const effect = detectableEffect({ seeds, spread: 0.02, sequential: true });
  const random = randomStream(0, "power")(seeds);
  const found = Array.from({ length: 400 }).filter(() => {
    const sample = gains(...Array.from({ length: seeds }, () => effect + 0.02 * normal(random)));
    return judgeLook(sample, { ...RULE, effect: 0.001 }).verdict === "higher";
  });
  expect(Math.abs(found.length / 400 - 0.8)).toBeLessThan(0.1);
});

test("a learning curve joins its stages and its levels, and gives an area and a crossing", () => {
  const curve = joinCurves([
    { steps: 10, curves: [] },
    {
      steps: 30,
      curves: [
        { steps: [0, 20], values: [0.4, 1] },
        { steps: [0, 20], values: [0, 0.2] },
      ],
    },
  ]);
  expect(areaUnder(curve)).toBeCloseTo((10 * 0.2 + 20 * 0.4 + 10 * 0.6) / 40);
  expect([stepsTo(curve, 0.1), stepsTo(curve, 0.5), stepsTo(curve, 0.7)]).toEqual([
    10,
    expect.closeTo(25),
    undefined,
  ]);
});
