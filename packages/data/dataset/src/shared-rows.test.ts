import { SharedTries } from "@crosstrain/core";
import { findTask } from "@crosstrain/rewards";
import { expect, test, vi } from "vitest";
import { built, rowsOf, SMALL } from "./datasets.test-support.ts";
import { sampleRows } from "./index.ts";

const options = { formats: ["arrow"], workers: 1 };

test("a config has the same files alone as beside the configs that share its rows", async () => {
  const { corpus, gcd, sat, mix } = SMALL.configs;
  const configs = {
    corpus,
    snippets: { corpus: [{ ...corpus.corpus[1], rows: { train: 90 } }] },
    // Its cap on one answer differs from the mix's, so the two keep different tries.
    gcd: { ...gcd, rows: { train: 300 } },
    sat,
    mix: { ...mix, rows: { train: 120 } },
  };
  const together = (await built({ configs }, options)).manifest.configs;
  for (const name of ["corpus", "snippets", "gcd", "sat"]) {
    const { manifest } = await built(
      { configs: { ...others(name, configs), [name]: configs[name] } },
      options,
    );
    expect(manifest.configs[name]).toEqual(together[name]);
  }
  const tiny = { gcd: { ...gcd, rows: { test: 1 } }, sat: { ...sat, rows: { test: 1 } } };
  const { manifest } = await built({ configs: { ...tiny, mix: configs.mix } }, options);
  expect(manifest.configs.mix).toEqual(together.mix);
});

/** Token ids follow from the whole recipe, so the other configs stay, in a split that shares nothing. */
function others(name, configs) {
  const rows = { test: 1 };
  return {
    other: { corpus: configs.corpus.corpus.map((part) => ({ ...part, rows })) },
    [`not-${name}`]: { ...configs.sat, rows },
  };
}

test("a row that two configs hold is solved and rechecked once, and a wrong one still stops the build", async () => {
  const gcd = findTask("omega/gcd");
  const task = { ...gcd, solve: vi.fn(gcd.solve), parse: vi.fn(gcd.parse) };
  const config = { task: gcd.id, rows: { train: 50 } };
  const recipe = { configs: { one: config, two: config } };
  const { out } = await built(recipe, { ...options, tasks: [task] });
  expect([task.solve.mock.calls.length, task.parse.mock.calls.length]).toEqual([50, 50]);
  expect(await rowsOf(out, "two")).toEqual([...sampleRows({ task: gcd.id, count: 50 })]);
  const wrong = { ...gcd, solve: () => ({ text: "\\boxed{0}" }) };
  await expect(built(recipe, { ...options, tasks: [wrong] })).rejects.toThrow("failed its own check");
});

test("a reader that lags far behind gets the same tries", () => {
  const tries = new SharedTries(2);
  const read = () => Array.from({ length: 50_000 }, (_, index) => tries.take(index, (at) => at * at));
  expect(read()).toEqual(read());
});

test("a hopeless config is refused before any row is drawn", async () => {
  const gcd = findTask("omega/gcd");
  const task = { ...gcd, generate: vi.fn(gcd.generate) };
  const large = { task: gcd.id, level: "hard", rows: { train: 90_000 } };
  const configs = { large, hopeless: { task: gcd.id, rows: { train: 80_000 } } };
  await expect(built({ configs }, { ...options, tasks: [task] })).rejects.toThrow("problems exist");
  expect(task.generate).not.toHaveBeenCalled();
});
