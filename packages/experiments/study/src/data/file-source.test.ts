import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { grpoSchema, trainingRows } from "@crosstrain/backends";
import { complainAt } from "@crosstrain/files";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { prepareStudy } from "../plan/prepare-study.ts";
import { nameTask } from "../plan/study-tasks.ts";

const rows = (count, row) =>
  Array.from({ length: count }, (_, at) => `${JSON.stringify(row(at))}\n`).join("");
const sums = (name) => rows(100, (at) => ({ question: `${name} ${at} + 1`, answer: `Add.\n#### ${at + 1}` }));
const chats = rows(100, (at) => ({
  messages: [
    { role: "user", content: `Tell me of town ${at}.` },
    {
      role: "assistant",
      content: `Town ${at} lies on a river, and has a market that opens on most days of the week. It is worth a visit.`,
    },
  ],
}));

function prepare(files, study, home = tempFolder()) {
  for (const [name, content] of Object.entries({ ...files, "study.yaml": stringify(study) }))
    writeFileSync(join(home, name), content);
  return prepareStudy({ study: join(home, "study.yaml"), out: join(home, "out") });
}

const longForm = (tasks, train, evaluation) => ({
  tasks,
  bases: { base: { kind: "small-gpt", train, validate: [] } },
  conditions: { base: ["base"] },
  evaluations: { held: evaluation },
});

test.each([
  ["data/mine.jsonl", "mine"],
  ["gsm8k/train-00000-of-00001.parquet", "gsm8k-train-00000-of-00001"],
  ["2026 Données.csv", "file-2026-Donnees"],
  [{ hub: "openai/gsm8k" }, "gsm8k"],
  [{ name: "mine", train: "a.csv" }, "mine"],
  ["omega/gcd", "omega/gcd"],
])("%j is called %s", (written, name) => {
  expect(nameTask(written, complainAt("study")).name).toBe(name);
});

test("a file is split only where it is evaluated, and its answers choose the scorer", async () => {
  const study = longForm({}, ["a.jsonl", "b.jsonl"], { config: "a.jsonl", split: "test" });
  const { data, sets } = await prepare({ "a.jsonl": sums("a"), "b.jsonl": sums("b") }, study);
  expect([
    data.rowCount("a.jsonl", "train"),
    data.rowCount("a.jsonl", "test"),
    data.rowCount("b.jsonl", "train"),
  ]).toEqual([80, 20, 100]);
  expect(data.scorers.get("a.jsonl")).toBe("answer/number");
  expect(sets.get("held").evaluation.metric).toBe("accuracy");
});

test("a target with no checkable answer is measured by its loss, and never by accuracy", async () => {
  const files = { "chat.jsonl": chats };
  const { sets } = await prepare(files, longForm({}, "chat.jsonl", { config: "chat.jsonl" }));
  expect(sets.get("held").evaluation).toMatchObject({ metric: "loss", decoding: { samples: 0 } });
  await expect(
    prepare(files, longForm({}, "chat.jsonl", { config: "chat.jsonl", metric: "accuracy" })),
  ).rejects.toThrow(/chat.jsonl has no answers to check/);
});

test("a choice by loss also measures the target's answers, where it has some", async () => {
  const study = {
    model: "small-gpt",
    target: "a.jsonl",
    auxiliaries: ["b.jsonl"],
    shares: [0.5],
    outcome: "loss",
  };
  const namesWith = async (target) => [
    ...(await prepare({ "a.jsonl": target, "b.jsonl": sums("b") }, study)).sets.keys(),
  ];
  expect(await namesWith(sums("a"))).toEqual(["a", "a (test)", "a (test), accuracy"]);
  expect(await namesWith(chats)).toEqual(["a", "a (test)"]);
});

test("a changed reward gives its stages other ids, and its stored rollouts can be scored again", async () => {
  const home = tempFolder();
  const study = longForm(
    { mine: { train: "a.jsonl", validation: "b.jsonl", reward: "marks:score" } },
    "mine",
    { config: "mine" },
  );
  const stageWith = async (code) =>
    await prepare({ "a.jsonl": sums("a"), "b.jsonl": sums("b"), "marks.py": code }, study, home);
  const [one, same, other] = [await stageWith("a = 1"), await stageWith("a = 1"), await stageWith("a = 2")];
  expect(same.graph.stages.at(-1).id).toBe(one.graph.stages.at(-1).id);
  expect(other.graph.stages.at(-1).id).not.toBe(one.graph.stages.at(-1).id);
  expect(await other.data.rowsHash("mine", "validation")).toBe(await one.data.rowsHash("mine", "validation"));
});

test("a stage's rows keep to the weights, and meet a source's rows in one order in every mix", async () => {
  const study = longForm({ a: { file: "a.jsonl" }, b: { file: "b.jsonl" } }, ["a", "b", "filler"], {
    config: "a",
  });
  const { data } = await prepare({ "a.jsonl": sums("a"), "b.jsonl": sums("b") }, study);
  const promptsOf = async (train, seed = 0) =>
    (await trainingRows(grpoSchema.parse({ train, steps: 3, prompts: 4 }), data, seed)).map(
      ({ prompt }) => prompt[0].content,
    );
  const [alone, mixed] = [await promptsOf("b"), await promptsOf({ a: 1, b: 3 })];
  expect(mixed.filter((prompt) => prompt.startsWith("b"))).toEqual(alone.slice(0, 9));
  expect(await promptsOf("b", 1)).not.toEqual(alone);
  expect(await promptsOf("filler")).toSatisfy((prompts) =>
    prompts.every((prompt) => /^copy: \w+$/.test(prompt)),
  );
});

test("a horizon cuts a file's or a task's train rows, and is part of the stage's id", async () => {
  const withHorizon = (horizon) => {
    const tasks = {
      a: { file: "a.jsonl", horizon },
      gcd: { task: "omega/gcd", rows: { train: 5 }, horizon },
    };
    return prepare({ "a.jsonl": sums("a") }, longForm(tasks, ["a", "gcd"], { config: "a", split: "test" }));
  };
  const [whole, cut] = [await withHorizon(), await withHorizon(1)];
  const first = async (...place) => (await cut.data.rows(...place))[0];
  expect(await first("a", "train")).toMatchObject({
    solution: "Add.",
    horizon: { rest: expect.stringMatching(/^\n#### \d+$/) },
  });
  expect((await first("gcd", "train")).solution).toMatch(/^Apply .*\.$/);
  expect(await cut.data.rows("a", "test")).toEqual(await whole.data.rows("a", "test"));
  // RL takes its limit on a reply from these.
  expect(cut.data.lengths("a", "train", "solution")).toEqual(whole.data.lengths("a", "train", "solution"));
  expect(cut.graph.stages[0].id).not.toBe(whole.graph.stages[0].id);
  await expect(withHorizon({ through: "Subtract" })).rejects.toThrow(/tasks.a.horizon cuts no row/);
});
