import { randomStream } from "@crosstrain/core";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { describe, expect, test } from "vitest";
import { areaUnder, joinCurves, stepsTo } from "./curve-outcomes.ts";
import { betterSign } from "./outcomes.ts";
import { seedSample } from "./samples.ts";
import { straysAllowed } from "./sign-test.ts";
import { simulateSettling, trialsOf } from "./simulation.test-support.ts";
import { followsTarget } from "./validation-curves.ts";
import { detectableEffect, judge, seedsForVerdict, verdictAt } from "./verdicts.ts";

const gains = (values) => ({
  ...seedSample([...values.keys()], values),
  sides: { treatment: values.map((gain) => 0.4 + gain), control: values.map(() => 0.4) },
});
const judged = (values, comparisons = 1) => judge({ effect: 0.05 }, gains(values), comparisons);
const twice = (...values) => [...values, ...values];
const world = (treatment, control = { accuracy: 0.5 }, spread = 0.08) => ({
  treatment,
  control,
  spread,
  problems: 20,
});

test.each([0.05, 0.0125])("of all the ways that 16 coins can fall, under %d ever cross a limit", (alpha) => {
  const limits = Array.from({ length: 17 }, (_, seeds) => straysAllowed(seeds, alpha));
  let crossed = 0;
  for (let coins = 0; coins < 2 ** 16; coins++) {
    let heads = 0;
    const crosses = (limit, place) => Math.min((heads += (coins >> place) & 1), place + 1 - heads) <= limit;
    crossed += Number(limits.slice(1).some(crosses));
  }
  expect(crossed / 2 ** 16).toBeLessThanOrEqual(alpha);
  expect(crossed / 2 ** 16).toBeGreaterThan(0.75 * alpha);
});

describe("a verdict", () => {
  test.each([
    ["higher", twice(0.3, 0.32, 0.29)],
    ["lower", twice(-0.3, -0.32, -0.29)],
    ["negligible", twice(0.01, 0.012, 0.011)],
    ["unclear", twice(0.1, -0.02, 0.2)],
    ["unclear", [0.3, 0.3, 0.3, 0.3, 0.3]],
    ["unclear", [0, 0, 0]],
  ])("is %s for %j", (verdict, values) => expect(judged(values).verdict).toBe(verdict));

  test("from too few seeds gives the lean, the seeds still needed and the interval's real confidence", () => {
    expect(judged([0.3, 0.36, 0.25])).toMatchObject({
      lean: "higher",
      tooFewSeeds: true,
      moreSeeds: 3,
      difference: { median: 0.3, low: 0.25, high: 0.36, confidence: 0.75 },
    });
    expect(judged(twice(0.3, 0.36, 0.25), 4)).toMatchObject({ verdict: "unclear", moreSeeds: 2 });
    expect([1, 2, 4, 8].map((count) => seedsForVerdict(count))).toEqual([6, 7, 8, 9]);
  });

  test("stands after one collapse in ten, and counts it", () => {
    expect(judged([...Array(9).fill(0.2), -0.4])).toMatchObject({
      verdict: "higher",
      collapsed: { treatment: 1, control: 0 },
      difference: { median: 0.2, mean: 0.14 },
    });
  });

  test("comes after as many more seeds as it foretold", () => {
    const seen = [0.16, 0.08, 0.1, 0.03, 0.12, 0.06, 0.09, -0.01];
    const { moreSeeds } = judged(seen);
    const after = (more) => judged(Array.from({ length: 8 + more }, (_, seed) => seen[seed % 8])).verdict;
    expect([after(moreSeeds - 1), after(moreSeeds)]).toEqual(["unclear", "higher"]);
  });

  const often = { accuracy: 0.5, collapses: 0.2 };
  test.each([
    ["no effect", [world({ accuracy: 0.5 })]],
    ["three comparisons", Array(3).fill(world({ accuracy: 0.5 }))],
    ["seeds that do not pair", [{ ...world({ accuracy: 0.5 }), isUnpaired: true }]],
    ["collapses on both sides", [world(often, often)]],
    ["a gain that most runs lose", [world({ accuracy: 0.8, collapses: 0.55 }, undefined, 0.01)]],
  ])("is false in at most 5%% of studies with %s", (_, worlds) => {
    const sources = worlds.map((each) => trialsOf(each, 10));
    expect(simulateSettling(sources, { effect: 0.05, budget: 10 }, 200).wrong).toBeLessThanOrEqual(0.05);
  });

  test("takes at most eight seeds on average for a gain of ten points", () => {
    const source = trialsOf({ ...world({ accuracy: 0.6 }, undefined, 0.03), problems: 100 }, 20);
    const { right, meanSeeds } = simulateSettling([source], { effect: 0.05, budget: 20 }, 30);
    expect([right, meanSeeds <= 8]).toEqual([1, true]);
  });
});

test.each([6, 15])("the effect that %d seeds can detect is found about four times in five", (seeds) => {
  const effect = detectableEffect({ seeds, spread: 0.02 });
  const random = randomStream(0, "power")(seeds);
  const draw = () => normalQuantile(Math.max(1e-12, random.float()), effect, 0.02);
  const found = Array.from({ length: 400 }).filter(
    () => verdictAt(gains(Array.from({ length: seeds }, draw)), 0.05) === "higher",
  );
  expect(Math.abs(found.length / 400 - 0.8)).toBeLessThan(0.06);
});

test.each([
  ["train/loss", -1],
  ["validation/bitsPerByte/mine", -1],
  ["validation/profit-and-loss/easy/accuracy", 1],
  ["validation/accuracy/loss", 1],
  ["train/reward", 1],
])("the area under %s is better in the direction %d", (metric, sign) => {
  expect(betterSign({ kind: "area", metric })).toBe(sign);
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

test.each([
  ["validation/mine//accuracy", true],
  ["validation/mine/easy/accuracy", true],
  ["validation/accuracy/mine", true],
  ["validation/mine/other//accuracy", false],
  ["validation/bitsPerByte/mine", false],
  ["validation/my-config/easy/accuracy", true],
  ["validation/other-config/easy/accuracy", false],
])("whether %s follows accuracy on the task mine is %s", (curve, follows) => {
  expect(followsTarget(curve, { task: "mine", config: "my-config" })).toBe(follows);
});
