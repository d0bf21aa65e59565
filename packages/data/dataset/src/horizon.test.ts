import { wholeText } from "@crosstrain/core";
import { expect, test } from "vitest";
import { built, fileWith, rowsOf } from "./datasets.test-support.ts";
import { verifyDataset } from "./index.ts";

const rows = { train: 12, test: 3 };
const comp = { task: "omega/comp", rows };
const traces = { source: "countdown/trace", level: "hard", rows };
const moves = (text) => text.split("[STEP]").length - 1;

test("a horizon cuts train rows alone, in every kind of config and format, and they still verify", async () => {
  const notes = ["one\r\ntwo\r\n\r\nthree\r\nfour", "one\ntwo\n"].map((text) => JSON.stringify({ text }));
  const { out } = await built({
    formats: ["arrow", "parquet", "jsonl", "csv"],
    configs: {
      whole: comp,
      two: { ...comp, horizon: 2 },
      roots: { ...comp, horizon: { through: "Apply Euclid" } },
      short: { ...comp, horizon: { tokens: 5 } },
      gcd: { task: "omega/gcd", rows },
      mixed: { mix: { two: 1, gcd: 1 }, rows: { train: 4, test: 2 } },
      search: { task: "sat/trace", level: "hard", rows, horizon: 2 },
      notes: { train: fileWith("notes.jsonl", notes.join("\n")), horizon: 2 },
      corpus: {
        corpus: [
          { ...traces, horizon: 2 },
          { source: "sat/snippet", rows, horizon: { tokens: 7 } },
        ],
      },
    },
  });
  const solutions = async (...place) => (await rowsOf(out, ...place)).map(({ solution }) => solution);
  const whole = await solutions("whole");
  expect(await solutions("two")).toEqual(whole.map((text) => text.split("\n").slice(0, 2).join("\n")));
  expect((await rowsOf(out, "two")).map(wholeText)).toEqual(whole);
  expect(await solutions("two", "test")).toEqual(await solutions("whole", "test"));
  for (const text of await solutions("roots"))
    expect(text).toMatch(/\nApply Euclid's algorithm to \d+ and \d+\.$/);
  expect((await rowsOf(out, "short"))[0]).toMatchObject({
    solution: whole[0],
    horizon: { rest: "", tokens: 5 },
  });
  const isCutIn = async (split) =>
    (await rowsOf(out, "mixed", split)).map(({ horizon }) => horizon.rest !== "");
  expect([(await isCutIn("train")).sort(), await isCutIn("test")]).toEqual([
    [false, false, true, true],
    [false, false],
  ]);
  // The prompt holds the first move's marker.
  expect(Math.max(...(await solutions("search")).map(moves))).toBe(1);
  expect(await solutions("notes")).toEqual([
    expect.stringMatching(/^one\r?\ntwo$/),
    expect.stringMatching(/^one\ntwo/),
  ]);
  for (const { source, text, tokens } of await rowsOf(out, "corpus")) {
    expect(source === "sat/snippet" ? tokens.length : moves(text)).toBe(source === "sat/snippet" ? 7 : 2);
    expect(text).not.toContain("[END]");
  }
  expect(await verifyDataset(out)).toMatchObject({ ok: true });

  const copy = await built({ configs: { one: { dataset: out, config: "two", horizon: 1 } } });
  const again = await rowsOf(copy.out, "one");
  expect([again[0].solution, again.map(wholeText)]).toEqual([whole[0].split("\n")[0], whole]);
});

test.each([
  [{ through: "Euclide" }, /horizon cuts no row: no solution has "Euclide"/],
  [{ steps: 2, tokens: 3 }, /horizon is no horizon/],
  [0, /horizon/],
])("the horizon %j is refused", async (horizon, message) => {
  await expect(built({ configs: { comp: { ...comp, horizon } } })).rejects.toThrow(message);
});
