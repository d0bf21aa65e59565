import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sampleRows } from "@crosstrain/catalog";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { prepareStudy } from "../plan/prepare-study.ts";
import { planStages } from "../plan/stage-graph.ts";
import { usesOf } from "../plan/study-tasks.ts";
import { stageFolder } from "../run/run-folder.ts";
import { openData } from "./open-data.ts";

const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const boxes = (from, to, word = (text) => text) =>
  Array.from({ length: to - from }, (_, at) => ({
    prompt: word(`Shelf of box ${from + at}?`),
    completion: String(at % 10),
  }));

function writeStudy(files, study) {
  const home = tempFolder();
  for (const [name, content] of Object.entries({ ...files, "study.yaml": stringify(study) }))
    writeFileSync(join(home, name), typeof content === "string" ? content : lines(content));
  const notices = [];
  const options = {
    study: join(home, "study.yaml"),
    out: join(home, "out"),
    onNotice: (text) => notices.push(text),
  };
  return { notices, prepare: () => prepareStudy(options) };
}

const withExtra = (extra) =>
  writeStudy(
    { "train.jsonl": boxes(100, 120), "held.jsonl": boxes(0, 10), "extra.jsonl": extra },
    {
      tasks: { target: { train: "train.jsonl", validation: "held.jsonl" } },
      bases: {
        alone: { kind: "small-gpt", train: "target" },
        mixed: { kind: "small-gpt", train: ["target", "extra.jsonl"] },
      },
      conditions: { alone: ["alone"], mixed: ["mixed"] },
      evaluations: { held: { config: "target" } },
    },
  );

test("another source loses its copies of held-out problems, and the study records them", async () => {
  const { prepare, notices } = withExtra([
    ...boxes(200, 205),
    ...boxes(0, 4, (text) => ` ${text.toUpperCase()}\n`),
  ]);
  const { data, contamination } = await prepare();
  expect((await data.rows("extra.jsonl", "train")).map(({ prompt }) => prompt[0].content)).toEqual(
    boxes(200, 205).map(({ prompt }) => prompt),
  );
  expect(contamination.sources).toMatchObject([
    { source: "target", rows: 20, removed: 0 },
    { source: "extra.jsonl", rows: 9, removed: 4, matches: [{ evaluation: "held", rows: 4 }] },
  ]);
  expect(contamination.sources[1].examples[0].heldOut).toBe("Shelf of box 0?");
  expect(notices).toContain(
    "Left out 4 of the 9 train rows of extra.jsonl, which match held-out problems of held.",
  );
  expect((await prepare()).contamination).toEqual(contamination);
});

test("a source with nothing left is refused", async () => {
  await expect(withExtra(boxes(0, 10)).prepare()).rejects.toThrow(
    /names extra.jsonl, and all 10 of its train rows match/,
  );
});

test("a folder that trained on a leak says so, and keeps its other stages", async () => {
  const { prepare, notices } = withExtra(boxes(5, 15));
  const { study, out, data, graph } = await prepare();
  const unchecked = await openData(study, usesOf(study), { out, catalog: data.catalog, onNotice() {} });
  const leaking = await planStages(study, unchecked, new Map());
  for (const stage of leaking.stages) mkdirSync(stageFolder(out, 0, stage), { recursive: true });
  expect((await prepare()).contamination.retrained).toEqual(["mixed"]);
  expect(notices.at(-1)).toMatch(/rest on a leak, so these stages must be trained again: mixed\.$/);
  expect(graph.conditions[0].training[0].id).toBe(leaking.conditions[0].training[0].id);
});

test("generated rows lose the problems of a benchmark file, in whatever wording", async () => {
  const borrowed = [...sampleRows({ task: "omega/gcd", level: "easy", count: 5 })];
  const { prepare } = writeStudy(
    {
      "bench.jsonl": borrowed.map(({ prompt, reward_model }) => ({
        prompt,
        answer: reward_model.ground_truth,
      })),
    },
    {
      tasks: {
        gcd: { task: "omega/gcd", level: "easy", rows: { train: 20 } },
        bench: { test: "bench.jsonl" },
      },
      bases: { base: { kind: "small-gpt", train: "gcd", validate: [] } },
      conditions: { base: ["base"] },
      evaluations: { bench: { config: "bench", split: "test" } },
    },
  );
  const { data } = await prepare();
  const kept = (await data.rows("gcd", "train")).map(({ extra_info }) => extra_info.id);
  expect(kept).toHaveLength(15);
  expect(borrowed.filter(({ extra_info }) => kept.includes(extra_info.id))).toEqual([]);
});

test("RL that draws its problems is given the held-out ones of a file", async () => {
  const { prepare } = writeStudy(
    { "held.jsonl": boxes(0, 2) },
    {
      tasks: { gcd: { task: "omega/gcd", level: "easy", rows: { train: 5 } }, held: { test: "held.jsonl" } },
      bases: { base: { kind: "model", model: "owner/model" } },
      stages: { rl: { kind: "grpo", train: "gcd", adaptive: true } },
      conditions: { rl: ["base", "rl"] },
      evaluations: { held: { config: "held", split: "test" } },
    },
  );
  const [[, problems]] = JSON.parse(readFileSync((await prepare()).heldOutFile, "utf8"));
  expect(problems.map(({ turns }) => turns[0].content)).toEqual(["Shelf of box 0?", "Shelf of box 1?"]);
});
