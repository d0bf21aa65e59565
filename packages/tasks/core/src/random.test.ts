import { expect, test } from "vitest";
import { problemId, randomStream, splitOf } from "./index.ts";

const firstWords = (seed, name) =>
  Array.from({ length: 2000 }, (_, i) => randomStream(seed, name)(i).uint32());

test("neighbouring seeds and names share nothing", () => {
  const words = [...firstWords(42, "a"), ...firstWords(43, "a"), ...firstWords(42, "b")];
  expect(new Set(words).size).toBe(words.length);
  expect(firstWords(42, "a")).toEqual(words.slice(0, 2000));
});

test("the first draws of successive indices are jointly uniform", () => {
  const stream = randomStream(0, "dice");
  const counts = Array(36).fill(0);
  for (let i = 0; i < 36_000; i++) {
    const random = stream(i);
    counts[random.int(0, 5) * 6 + random.int(0, 5)]++;
  }
  const chiSquare = counts.reduce((sum, count) => sum + (count - 1000) ** 2 / 1000, 0);
  expect(chiSquare).toBeLessThan(66.6); // 35 degrees of freedom, p = 0.001
});

test("bigInt reaches both ends of a range past 2^53", () => {
  const random = randomStream(0, "big")(0);
  const drawn = new Set(Array.from({ length: 100 }, () => random.bigInt(2n ** 70n, 2n ** 70n + 2n)));
  expect(drawn).toEqual(new Set([2n ** 70n, 2n ** 70n + 1n, 2n ** 70n + 2n]));
});

test("similar problems get distinct ids, split 90 / 5 / 5", () => {
  const ids = Array.from({ length: 200_000 }, (_, i) =>
    problemId("pair", `${i % 500} ${Math.floor(i / 500)}`),
  );
  expect(new Set(ids).size).toBe(ids.length);
  const share = (split) => ids.filter((id) => splitOf(id) === split).length / ids.length;
  expect(share("validation")).toBeCloseTo(0.05, 2);
  expect(share("test")).toBeCloseTo(0.05, 2);
});

test("ids never change", () => {
  expect(problemId("countdown", "6 13 19=12")).toMatchInlineSnapshot(`"e2d4439b24d19d00"`);
});
