import { InputError, randomStream } from "@crosstrain/core";
import { describe, expect, it } from "vitest";
import { passAt1, passAtK, ProblemTallies, signalShare, wilsonInterval } from "./pass-rates.ts";

const repeat = (count: number, samples: number, correct: number) =>
  Array.from({ length: count }, () => ({ samples, correct }));

describe("passAtK", () => {
  it("is the share of all k-subsets that hold a right sample", () => {
    const subsets = Array.from({ length: 2 ** 7 }, (_, bits) => bits);
    for (let k = 1; k <= 7; k++) {
      const ofSize = subsets.filter((bits) => bits.toString(2).replaceAll("0", "").length === k);
      for (let correct = 0; correct <= 7; correct++) {
        const hits = ofSize.filter((bits) => bits & (2 ** correct - 1));
        expect(passAtK(7, correct, k)).toBeCloseTo(hits.length / ofSize.length, 12);
      }
    }
  });

  it("does not overflow", () => expect(passAtK(100_000, 1, 50_000)).toBeCloseTo(0.5, 9));

  it.each([
    [4, 5, 1],
    [4, -1, 1],
    [4, 1, 5],
    [4, 1, 0],
    [4, 1.5, 2],
    [0, 0, 1],
  ])("refuses %d samples, %d correct, k = %d", (...counts) => {
    expect(() => passAtK(...counts)).toThrow(InputError);
  });
});

it("puts Wilson's limits where the score test just rejects", () => {
  const { low, high } = wilsonInterval(81, 263);
  const z = (rate: number) => (81 / 263 - rate) / Math.sqrt((rate * (1 - rate)) / 263);
  expect(z(low)).toBeCloseTo(1.96, 3);
  expect(z(high)).toBeCloseTo(-1.96, 3);
  expect([wilsonInterval(0, 9).low, wilsonInterval(9, 9).high]).toEqual([0, 1]);
});

describe("passAt1", () => {
  it("weighs problems equally, however often each was sampled", () => {
    expect(passAt1([...repeat(1, 100, 100), ...repeat(1, 1, 0)]).value).toBe(0.5);
  });

  it("gains nothing from samples that only repeat each other", () => {
    expect(passAt1([...repeat(30, 16, 16), ...repeat(20, 16, 0)])).toEqual(
      passAt1([...repeat(30, 1, 1), ...repeat(20, 1, 0)]),
    );
  });

  it.each([
    [80, 100, 0.7082, 0.8733],
    [15, 30, 0.313, 0.687],
    [0, 30, 0, 0.1157],
    [10, 10, 0.6915, 1],
  ])(
    "comes close to Clopper and Pearson's limits for %d right of %d single samples",
    (right, count, low, high) => {
      const interval = passAt1([...repeat(right, 1, 1), ...repeat(count - right, 1, 0)]);
      expect(Math.hypot(interval.low - low, interval.high - high)).toBeLessThan(0.01);
    },
  );

  it("gains from samples of problems that are alike", () => {
    expect(passAt1(repeat(50, 16, 8)).low).toBeCloseTo(wilsonInterval(400, 800).low, 2);
  });

  it("allows for a rare kind of problem that the sample missed", () => {
    // One problem in twenty is always solved, and one study in five draws none of them among 30.
    const truth = 0.95 / 16 + 0.05;
    expect(passAt1(repeat(30, 16, 1)).high).toBeGreaterThan(truth);
  });

  it.each([
    [5, 1],
    [30, 1],
    [30, 6],
    [100, 6],
  ])("covers the true rate in 95%% or more of studies of %d problems with skew %d", (problems, skew) => {
    const stream = randomStream(0, "coverage");
    const truth = 1 / (skew + 1);
    const covering = Array.from({ length: 1000 }, (_, study) => {
      const random = stream(study);
      const tallies = Array.from({ length: problems }, () => {
        const rate = random.float() ** skew;
        return { samples: 16, correct: repeat(16, 1, 0).filter(() => random.chance(rate)).length };
      });
      return passAt1(tallies);
    }).filter(({ low, high }) => low <= truth && truth <= high);
    expect(covering.length).toBeGreaterThan(950);
  });

  it("refuses no problems at all", () => expect(() => passAt1([])).toThrow(InputError));
});

it("sees a signal wherever scores differ, even if only by the bonus", () => {
  const tallies = new ProblemTallies();
  for (const score of [1, 1.1]) tallies.add("bonus", { acc: 1, score });
  for (const acc of [0, 1]) tallies.add("mixed", { acc });
  for (const acc of [1, 1]) tallies.add("solved", { acc });
  for (const acc of [0, 1]) tallies.add(undefined, { acc });
  expect([tallies.size, signalShare(tallies)]).toEqual([5, 2 / 5]);
});
