import { readFileSync } from "node:fs";
import { productPath } from "@crosstrain/files";
import { expect, test } from "vitest";
import { labelRecordOf } from "./record-in-words.ts";
import { judgeScreening, seedSpread } from "./screening.ts";
import { shippedMatrix } from "./transfer-matrix.ts";

const judged = (control, treatment) => {
  const mean = treatment - control;
  return judgeScreening({
    sides: { control, treatment },
    difference: { mean, low: mean - 0.05, high: mean + 0.05 },
  });
};

test("one run gets a verdict only past what seeds differ by", () => {
  expect(seedSpread()).toBeCloseTo(0.181, 3);
  expect(judged(0.3, 0.5)).toMatchObject({
    verdict: "cannot-tell",
    change: { mean: 0.2, low: -0.158, high: 0.558 },
  });
  expect([judged(0.1, 0.6).verdict, judged(0.6, 0.1).verdict]).toEqual(["helps", "hurts"]);
  expect(judged(0, 0.01).reason).toMatch(/next to none/);
  expect(judged(1, 0.99).reason).toMatch(/nearly all/);
});

test("the record of step labels counts the misses too", () => {
  const pair = (labelVerdict, mean) => ({ labelVerdict, effect: { mean } });
  const pairs = [pair("meets-criteria", 0.1), pair("meets-criteria", -0.1), pair("unrelated", 0.2)];
  expect(labelRecordOf({ ...shippedMatrix(), pairs })[0]).toMatch(
    /1 of the 2 that met.*1 of the 1 that did not/,
  );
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
