import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { productPath } from "@crosstrain/files";
import { studyResultsSchema } from "@crosstrain/results";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";

const PLUGIN = productPath("examples/python-task/letter_count.py");
const SIZES = { layers: 1, width: 32, heads: 2, context: 64 };
const ON_ONE_CORE = ["--device", "cpu", "--threads", "1"];

/** A Python task as the target, and a task of row files with its own reward as the auxiliary. */
function study(changes: object, ...flags: string[]) {
  const folder = tempFolder();
  const rows = [1, 2, 3, 4].map((n) => `{"prompt": "Say ${n}", "answer": "${n}", "solution": "${n}"}\n`);
  writeFileSync(join(folder, "train.jsonl"), rows.join(""));
  writeFileSync(
    join(folder, "say.py"),
    "def score(solution_str, ground_truth, **_):\n    return float(solution_str == ground_truth)\n",
  );
  const keys = {
    plugins: PLUGIN,
    model: { kind: "small-gpt", model: SIZES, steps: 250, batchTokens: 256 },
    method: "reinforce",
    target: { task: "mine/letter-count", level: "easy", rows: { train: 100, validation: 20, test: 20 } },
    auxiliaries: ["say"],
    shares: [0.5],
    tasks: { say: { train: "train.jsonl", reward: "say:score" } },
    defaults: { reinforce: { steps: 2, prompts: 4 }, evaluate: { samples: 4 } },
  };
  writeFileSync(join(folder, "tiny.yaml"), stringify({ ...keys, ...changes }));
  const out = join(folder, "out");
  return { out, ...runCli(["study", join(folder, "tiny.yaml"), "--out", out, ...ON_ONE_CORE, ...flags]) };
}

test("the small GPT learns a Python task, takes any reward, and can be measured outside its study", () => {
  const { out, status, stderr } = study({});
  expect(status, stderr).toBe(0);
  const text = readFileSync(join(out, "results.json"), "utf8");
  const { conditions, stages } = studyResultsSchema.parse(JSON.parse(text));
  expect(conditions[0].scores[0].accuracy.mean).toBeGreaterThan(0.1);
  const rollouts = stages
    .filter(({ kind }) => kind === "reinforce")
    .map(({ runs }) => runs[0].compute.rollouts);
  expect(rollouts).toEqual([64, 64]);
  expect(text).not.toContain(out);

  const base = readdirSync(join(out, "seed-0")).find((name) => name.startsWith("base-"));
  const file = join(out, "measured.jsonl");
  const task = ["--task", "mine/letter-count", "--plugin", PLUGIN, "--level", "easy", "--problems", "4"];
  const measured = runCli([
    "eval",
    ...task,
    "--model",
    join(out, "seed-0", base),
    "--out",
    file,
    ...ON_ONE_CORE,
  ]);
  expect(measured.status, measured.stderr).toBe(0);
  expect(readFileSync(file, "utf8")).toMatch(/"completion":"[^"]*\d.*"finish_reason":"stop"/);
});

test("a dry run refuses a prompt that the context cannot hold", () => {
  const target = {
    task: "mine/letter-count",
    level: "easy",
    settings: { length: 80 },
    rows: { train: 4, validation: 4, test: 4 },
  };
  const { status, stderr } = study({ target }, "--dry-run");
  expect(stderr).toMatch(/tiny.yaml:\d+: model cannot run. A prompt of mine\/letter-count takes \d+ tokens/);
  expect(status).toBe(2);
});
