import { InputError } from "@crosstrain/core";
import { expect, it } from "vitest";
import { groupAdvantages } from "./advantages.ts";

it("standardises by the sample standard deviation", () => {
  const expected = [1.5, -0.5, -0.5, -0.5].map((value) => expect.closeTo(value, 4));
  expect(groupAdvantages([1, 0, 0, 0])).toEqual(expected);
});

it("groups by size or by id", () => {
  expect(groupAdvantages([1, 0, 1, 1], { groupSize: 2, normalize: false })).toEqual([0.5, -0.5, 0, 0]);
  expect(groupAdvantages([1, 0, 1, 1], { ids: ["a", "b", "a", "b"], normalize: false })).toEqual([
    0, -0.5, 0, 0.5,
  ]);
});

it("gives exact zeros where there is nothing to learn", () => {
  expect(groupAdvantages(Array(7).fill(1.1))).toEqual(Array(7).fill(0));
  expect([groupAdvantages([1]), groupAdvantages([])]).toEqual([[0], []]);
});

it("refuses rewards that are not numbers, and groups that do not fit", () => {
  expect(() => groupAdvantages([1, Number.NaN])).toThrow(/Reward 1/);
  for (const options of [
    { groupSize: 2 },
    { groupSize: 0 },
    { ids: [1] },
    { ids: [1, 2, 3], groupSize: 3 },
  ]) {
    expect(() => groupAdvantages([1, 0, 1], options)).toThrow(InputError);
  }
});
