import { readFileSync } from "node:fs";
import { productPath } from "@crosstrain/files";
import { describe, expect, test } from "vitest";
import { byPromise, predictorOf } from "./prediction.ts";
import { probeRecordOf } from "./record-in-words.ts";
import { fitLine, rankCorrelation } from "./regression.ts";
import { trackRecordOf } from "./track-record.ts";
import { parseTransferMatrix, shippedMatrix } from "./transfer-matrix.ts";

const side = (accuracy, loss = 1) => ({ accuracy, likelihood: accuracy, loss });
const reading = (alone, mixed) => ({ alone: side(alone), mixed: side(mixed) });

/** The probe saw `seen` over a control at 50%, and every seed of the study found about `mean`. */
const pair = (target, heldOut, seen, mean, labelVerdict = "unrelated") => ({
  target,
  candidate: String(seen),
  heldOut,
  alone: 0.5,
  effect: { mean, low: mean - 0.1, high: mean + 0.1, bySeed: [mean - 0.01, mean, mean + 0.01] },
  reading: reading(0.5, 0.5 + seen),
  overlap: 0.5 - seen,
  labelVerdict,
});
const DESIGN = [
  pair("a", false, -0.3, -0.31),
  pair("a", false, 0, 0.02),
  pair("a", false, 0.15, 0.13),
  pair("a", false, 0.3, 0.3),
];
const matrixWith = (...heldOut) => ({ ...shippedMatrix(), pairs: [...DESIGN, ...heldOut] });

test("a line's interval is the textbook's", () => {
  // The residual variance is 0.8 on 3 degrees of freedom, and t is 3.1824.
  const { mean, high } = fitLine([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])(6);
  expect(mean).toBeCloseTo(5.8);
  expect(high - mean).toBeCloseTo(3.1824 * Math.sqrt(0.8 * (1 + 1 / 5 + 9 / 10)), 3);
  // The slope is 17/14, which leaves a variance of 5/28 on 2 degrees, and t is 4.3027.
  const fromZero = fitLine([1, 2, 3], [1, 2, 4], { throughZero: true })(2);
  expect(fromZero.mean).toBeCloseTo(17 / 7);
  expect(fromZero.mean - fromZero.low).toBeCloseTo(4.3027 * Math.sqrt((5 / 28) * (1 + 4 / 14)), 3);
});

test("rank correlation shares tied ranks, and gives a constant none", () => {
  expect(rankCorrelation([1, 2, 3, 4, 5], [5, 6, 7, 8, 7])).toBeCloseTo(8 / Math.sqrt(95));
  expect(rankCorrelation([1, 10, 1000], [3, 2, 1])).toBe(-1);
  expect(rankCorrelation([1, 1, 1], [1, 2, 3])).toBe(0);
});

describe("a prediction", () => {
  const predict = predictorOf(matrixWith());

  test.each([
    [0.5, 0.8, "helps", /50.0% to 80.0%/],
    [0.5, 0.2, "hurts", /50.0% to 20.0%/],
    [0.5, 0.52, "cannot-tell", /either way/],
    [0, 0.01, "cannot-tell", /easier target/],
    [1, 0.99, "cannot-tell", /harder target/],
  ])("from %d to %d is %s", (alone, mixed, verdict, reason) => {
    expect(predict(reading(alone, mixed))).toMatchObject({ verdict, reason: expect.stringMatching(reason) });
  });

  test("takes nothing from the held-out half", () => {
    const other = predictorOf(matrixWith(pair("b", true, 0.3, -0.5)));
    expect(other(reading(0.4, 0.6))).toEqual(predict(reading(0.4, 0.6)));
  });

  test("promises no gain from loss alone, but ranks by it", () => {
    const [worse, better] = [30, 10].map((loss) => {
      const seen = { alone: side(0, 20), mixed: side(0, loss) };
      return { ...predict(seen), reading: seen };
    });
    expect(better.change.mean).toBe(0);
    expect([worse, better].toSorted(byPromise)).toEqual([better, worse]);
  });
});

test("the record counts the held-out pairs alone, misses included", () => {
  const matrix = matrixWith(
    pair("b", true, 0.3, 0.3, "helps"),
    pair("b", true, 0.2, 0.05),
    pair("b", true, 0.1, -0.3),
    pair("b", true, -0.2, -0.2),
  );
  const { pairs, probe, labels, others, intervalsHeld, seedAgreement } = trackRecordOf(matrix);
  expect({ pairs, intervalsHeld, seedAgreement }).toEqual({
    pairs: 4,
    intervalsHeld: { right: 2, of: 4 },
    seedAgreement: 1,
  });
  expect(probe).toMatchObject({
    correlation: { mean: 0.8 },
    signs: { right: 2, of: 3 },
    agreedSigns: { right: 3, of: 4 },
    orders: { right: 5, of: 6 },
  });
  expect(probeRecordOf(matrix)[1]).toMatch(/off by 1\d\.\d points.*“cannot tell” 0 times/);
  expect(labels.signs).toEqual({ right: 3, of: 3 });
  expect(others.find(({ name }) => name === "Always helps")).toMatchObject({
    correlation: { mean: 0 },
    signs: { right: 1, of: 3 },
    orders: { right: 3, of: 6 },
  });
  expect(probeRecordOf(matrix)[0]).toMatch(/4 held-out pairs.* 0\.80 .* 2 of 3 clear/);
});

test("the matrix that ships holds its studies' own results", () => {
  const { pairs } = shippedMatrix();
  expect(pairs).toHaveLength(24);
  for (const { target, candidate, effect } of pairs) {
    const { comparisons } = JSON.parse(
      readFileSync(productPath(`datasets/results/matrix/${target}.json`), "utf8"),
    );
    const { difference } = comparisons.find(({ treatment }) => treatment === `50% ${candidate}`);
    expect(effect).toEqual({
      mean: difference.mean,
      ...difference.steady,
      bySeed: difference.bySeed.map(({ value }) => value),
    });
  }
});

test("a matrix with nothing held out is refused", () => {
  expect(() => parseTransferMatrix(matrixWith())).toThrow(/three pairs that are held out/);
});
