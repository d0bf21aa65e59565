import { randomStream } from "@crosstrain/core";
import { expect, test } from "vitest";
import { problemDifferences } from "./differences.ts";
import { estimateOf, estimateShare, mapBySeed } from "./estimates.ts";
import { steadyInterval } from "./figures-in-words.ts";

const shares = (tallies) => mapBySeed(tallies, ({ samples, correct }) => correct / samples);
const difference = (treatment, control) => estimateOf(problemDifferences(shares(treatment), shares(control)));

const solving = (correct: number, problems = 100) =>
  Array.from({ length: problems }, (_, place) => ({ samples: 1, correct: Number(place < correct) }));
const bySeed = (...rows) => new Map(rows.map((row, seed) => [seed, row]));

test("one seed gives the interval over problems, and says that it counts only problems", () => {
  expect(estimateShare(bySeed(solving(80)))).toEqual({
    mean: 0.8,
    low: expect.closeTo(0.7082, 3),
    high: expect.closeTo(0.8733, 3),
    counts: "problems",
    bySeed: [{ seed: 0, value: 0.8 }],
  });
});

test("seeds that agree do not make the problems count three times", () => {
  const one = estimateShare(bySeed(solving(80)));
  const three = estimateShare(bySeed(solving(80), solving(80), solving(80)));
  expect(three).toMatchObject({ steady: { low: one.low, high: one.high }, counts: "seeds-and-problems" });
});

test("with very many problems, what is left is Student's interval over the seeds", () => {
  const {
    mean,
    steady: { low, high },
  } = estimateShare(bySeed(...[4, 5, 6].map((tenths) => solving(tenths * 3000, 30_000))));
  const margin = (4.3027 * 0.1) / Math.sqrt(3);
  expect(mean).toBe(0.5);
  expect(low).toBeCloseTo(0.5 - margin, 3);
  expect(high).toBeCloseTo(0.5 + margin, 3);
});

test("models that never disagree, or always do, still get an interval", () => {
  const same = difference(bySeed(solving(50)), bySeed(solving(50)));
  expect(same).toMatchObject({ mean: 0, low: -0.02764, high: 0.02764 });
  const apart = difference(bySeed(solving(100)), bySeed(solving(0)));
  expect(apart).toMatchObject({ mean: 1, high: 1 });
  expect(apart.low).toBeLessThan(0.97);
});

test("pairing finds a gain that the two separate intervals hide", () => {
  const [better, worse] = [bySeed(solving(60)), bySeed(solving(50))];
  expect(estimateShare(better).low).toBeLessThan(estimateShare(worse).high);
  expect(difference(better, worse).low).toBeGreaterThan(0);
});

test.each([
  { seeds: 1, seedSpread: 0 },
  { seeds: 2, seedSpread: 0.2 },
  { seeds: 3, seedSpread: 0 },
  { seeds: 3, seedSpread: 0.2 },
  { seeds: 8, seedSpread: 0.1 },
])("intervals hold the truth in about 95% of simulated studies or more: %o", ({ seeds, seedSpread }) => {
  const trials = 200;
  const covered = { share: 0, difference: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const random = randomStream(seeds, "coverage")(trial);
    const noise = (width: number) => (random.float() - random.float()) * width;
    const difficulties = Array.from({ length: 100 }, () => noise(0.2));
    const condition = (truth: number) =>
      bySeed(
        ...Array.from({ length: seeds }, () => {
          const luck = noise(seedSpread);
          return difficulties.map((ease) => ({
            samples: 1,
            correct: Number(random.chance(truth + luck + ease)),
          }));
        }),
      );
    const [treatment, control] = [condition(0.6), condition(0.45)];
    const share = steadyInterval(estimateShare(treatment));
    const gain = steadyInterval(difference(treatment, control));
    covered.share += Number(share.low <= 0.6 && share.high >= 0.6);
    covered.difference += Number(gain.low <= 0.15 && gain.high >= 0.15);
  }
  expect(covered.share / trials).toBeGreaterThan(0.92);
  expect(covered.difference / trials).toBeGreaterThan(0.92);
});

test("three seeds that agree leave room for a collapse, and thirty leave little", () => {
  const estimate = (seeds) =>
    estimateShare(bySeed(...Array.from({ length: seeds }, () => solving(900, 1000))));
  expect(estimate(3).steady.low).toBeGreaterThan(0.87);
  // All of three seeds come through in one study in forty, when 71% of seeds collapse.
  expect(estimate(3).low).toBeCloseTo(0.9 * 0.025 ** (1 / 3), 1);
  expect(estimate(30).low).toBeGreaterThan(0.78);
});
