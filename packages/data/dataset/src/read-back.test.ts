import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { built, SMALL } from "./datasets.test-support.ts";
import { DATASET_FORMATS, readRows, sampleRows } from "./index.ts";
import { findTask } from "@crosstrain/rewards";

/** Text that a spreadsheet would run, a CSV reader split, or a byte count get wrong. */
const gcd = findTask("omega/gcd");
const awkward = {
  ...gcd,
  id: "test/awkward",
  solve: (...args) => ({ text: `=1+1; "é😀",\n${gcd.solve(...args).text}` }),
};

test("pyarrow, datasets and tokenizers read back every value of every format", async () => {
  const recipe = {
    ...SMALL,
    configs: { ...SMALL.configs, awkward: { task: awkward.id, rows: { train: 5 } } },
  };
  const { out } = await built(recipe, { formats: DATASET_FORMATS, tasks: [awkward] });
  const corpus = [];
  for await (const row of readRows(out, { config: "corpus", split: "train" }))
    corpus.push({ ...row, tokens: Array.from(row.tokens) });
  const expected = {
    corpus,
    plans: [...sampleRows({ task: "asynchow/nl", count: 40 })],
    awkward: [...sampleRows({ task: awkward.id, count: 5, tasks: [awkward] })],
  };

  const { executable, env } = await pythonEnvironment("dev");
  const script = join(import.meta.dirname, "../tests/read_back.py");
  const printed = execFileSync(executable, [script, out, tempFolder(), ...Object.keys(expected)], {
    env: { ...env, HF_HUB_OFFLINE: "1", HF_DATASETS_DISABLE_PROGRESS_BARS: "1" },
    maxBuffer: 2 ** 26,
  });
  const found = JSON.parse(printed);

  for (const [config, rows] of Object.entries(expected)) {
    for (const format of DATASET_FORMATS) {
      for (const reader of ["pyarrow", "datasets"])
        expect(found.rows[`${config} ${format} ${reader}`], `${format} ${reader}`).toEqual(rows);
    }
  }
  expect(found.schemas["corpus arrow"].tokens).toBe("list<item: uint16>");
  expect(found.schemas["corpus parquet"].tokens).toMatch(/^list<\w+: uint16>$/);
  expect(found.byName).toEqual({ splits: Object.keys(SMALL.configs.plans.rows), train: expected.plans });
  expect(found.concatenated).toBe(40 * 3 + 20 + 5);
  expect(found.encoded).toEqual(corpus.map(({ tokens }) => tokens));
  expect(found.decoded).toEqual(corpus.map(({ text }) => text));
});
