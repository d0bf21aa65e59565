import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { runCli, sharedPath, tempFolder } from "@crosstrain/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { built, fileWith, rowsOf } from "./datasets.test-support.ts";
import { importDataset, importWarnings, sampleRows, verifyDataset } from "./index.ts";

const questions = (...pairs) =>
  pairs.map(([a, b]) => `${JSON.stringify({ question: `Compute gcd(${a}, ${b}).` })}\n`).join("");
const ids = (rows) => rows.map((row) => row.extra_info.id);

test("imported rows keep their order, repeats and split, and verify only warns", async () => {
  const out = tempFolder();
  const task = "omega/gcd";
  await importDataset({
    task,
    out,
    split: "train",
    files: [fileWith("a.jsonl", questions([12, 18], [35, 21], [18, 12]))],
  });
  const manifest = await importDataset({
    task,
    out,
    split: "test",
    files: [fileWith("b.jsonl", questions([8, 20], [21, 35]))],
  });
  expect((await rowsOf(out, "omega-gcd")).map((row) => row.reward_model.ground_truth)).toEqual([
    "6",
    "7",
    "6",
  ]);
  const { train, test: held } = manifest.configs["omega-gcd"].splits;
  expect(train.repeats).toMatchObject({ count: 1, first: [{ row: 2, firstRow: 0 }] });
  expect(held.overlaps).toMatchObject({ count: 1, first: [{ row: 1, other: { split: "train", row: 1 } }] });
  expect(JSON.stringify(manifest)).not.toContain(dirname(out));
  expect(await verifyDataset(out)).toMatchObject({ ok: true, warnings: importWarnings(manifest) });
  expect(importWarnings(manifest)).toHaveLength(2);
});

test("--against finds a benchmark's problems in problems and corpora, and a recipe excludes them", async () => {
  const configs = {
    problems: { task: "countdown/answer", rows: { train: 20 } },
    corpus: { corpus: [{ source: "countdown/trace", rows: { train: 20 } }] },
  };
  const { out } = await built({ configs });
  const [, goal, state] = /^\[GOAL\] (\d+) .*?\[STATE\] ([\d ]+) /.exec(
    (await rowsOf(out, "corpus"))[4].text,
  );
  const [trained, held] = ["train", "test"].map((split) =>
    JSON.parse([...sampleRows({ task: "countdown/answer", split })][0].reward_model.ground_truth),
  );
  const lines = [held, trained].map(({ numbers, target }) => `${numbers.toReversed().join(" ")},${target}`);
  const benchmark = fileWith("benchmark.csv", ["numbers,target", ...lines, `${state},${goal}`].join("\n"));

  const { status, stdout } = runCli(["verify", out, "--against", benchmark]);
  expect(status).toBe(1);
  expect(stdout).toContain("benchmark.csv:3: in problems/train row 0");
  expect(stdout).toContain("benchmark.csv:4: in corpus/train row 4");
  expect(stdout).toContain("2 of 3 problems");

  const clean = await built({ configs, exclude: [{ task: "countdown/answer", files: benchmark }] });
  expect(await verifyDataset(clean.out, { against: { files: [benchmark] } })).toMatchObject({
    ok: true,
    rows: 40,
    against: [{ problems: 3, matches: [] }],
  });
});

test("a download is checked against its pinned hash, and fetched once", async () => {
  vi.stubEnv("CROSSTRAIN_CACHE", tempFolder());
  const content = questions([12, 18]);
  const replies = [
    [500, ""],
    [200, questions([12, 19])],
    [200, content],
  ];
  const server = createServer((_, response) => {
    const [status, body] = replies.shift() ?? [404, ""];
    response.writeHead(status).end(body);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void (server.close(), vi.unstubAllEnvs()));
  await once(server, "listening");
  const recipe = {
    inputs: {
      url: `http://127.0.0.1:${server.address().port}/data`,
      sha256: { "a.jsonl": createHash("sha256").update(content).digest("hex") },
    },
    configs: { a: { import: "omega/gcd", files: { test: "a.jsonl" } } },
  };
  await expect(built(recipe)).rejects.toThrow(/Could not download .*status 500.*--input/);
  await expect(built(recipe)).rejects.toThrow(/is pinned. It was not used/);
  const downloaded = await built(recipe);
  expect((await built(recipe)).manifest).toEqual(downloaded.manifest);
  expect((await built(recipe, { input: dirname(fileWith("a.jsonl", content)) })).manifest).toEqual(
    downloaded.manifest,
  );
  await expect(built(recipe, { input: dirname(fileWith("a.jsonl", `${content}\n`)) })).rejects.toThrow(
    /Use an unchanged copy/,
  );
});

const official = sharedPath("data/asynchow");

describe.skipIf(!official)("the official AsyncHow split", () => {
  test("keeps its prompts and sizes, and reports six labels and eight overlaps", async () => {
    const { out, manifest } = await built("asynchow-official", { input: official, formats: ["arrow"] });
    for (const [view, file] of [
      ["nl", "natural"],
      ["graph", "graph"],
    ]) {
      const sizes = ["", "-easy", "-hard"].map((level) =>
        Object.values(manifest.configs[`asynchow-${view}${level}`].splits).map(({ rows }) => rows),
      );
      expect(sizes).toEqual([
        [1373, 225],
        [802, 107],
        [571, 118],
      ]);
      const { train, test: held } = manifest.configs[`asynchow-${view}`].splits;
      expect(train.correctedLabels.first.map(({ line }) => line - 1)).toEqual([
        109, 241, 409, 1207, 1252, 1288,
      ]);
      expect([held.correctedLabels.count, held.overlaps.count]).toEqual([0, 8]);
      const given = readFileSync(join(official, `asynchow_${file}_test.jsonl`), "utf8")
        .trimEnd()
        .split("\n");
      expect((await rowsOf(out, `asynchow-${view}`, "test")).map((row) => row.prompt[0].content)).toEqual(
        given.map((line) => JSON.parse(line).question),
      );
    }
    expect(ids(await rowsOf(out, "asynchow-nl"))).toEqual(ids(await rowsOf(out, "asynchow-graph")));
    expect((await verifyDataset(out)).ok).toBe(true);
  });
});
