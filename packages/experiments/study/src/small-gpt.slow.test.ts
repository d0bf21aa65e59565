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
    seeds: 1,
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

test("chats longer than the usual context are measured by loss, and the text that was read is exported", () => {
  const folder = tempFolder();
  const chat = (n: number) => ({
    messages: [
      { role: "system", content: "Отвечай." },
      { role: "user", content: `${n}?` },
      { role: "assistant", content: "да ".repeat(n % 10 === 0 ? 300 : 2) },
      { role: "user", content: `${n * n}!` },
      { role: "assistant", content: `Нет, не ${n}. Я не знаю.\n`.repeat(6) },
    ],
  });
  const text = Array.from({ length: 900 }, (_, n) => `${n}🙂`).join(" ");
  const lines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  writeFileSync(join(folder, "chat.jsonl"), lines(Array.from({ length: 100 }, (_, n) => chat(n))));
  writeFileSync(join(folder, "book.jsonl"), lines([{ text }]));
  const keys = {
    model: { kind: "small-gpt", model: { ...SIZES, context: undefined } },
    target: "chat.jsonl",
    auxiliaries: ["book.jsonl"],
    shares: [0.5],
    defaults: { sft: { steps: 12 } },
  };
  writeFileSync(join(folder, "chat.yaml"), stringify(keys));
  const [out, mix] = [join(folder, "out"), join(folder, "mix")];
  const run = runCli(["study", join(folder, "chat.yaml"), "--out", out, "--seeds", "1", ...ON_ONE_CORE]);
  expect(run.status, run.stderr).toBe(0);
  const { conditions } = JSON.parse(readFileSync(join(out, "results.json"), "utf8"));
  expect(conditions[1].scores[0].loss.mean).toBeLessThan(conditions[0].scores[0].loss.mean);

  const exported = runCli([
    "export",
    "mix",
    out,
    "--condition",
    "50% book",
    "--out",
    mix,
    "--format",
    "jsonl",
  ]);
  expect(exported.status, exported.stderr).toBe(0);
  const file = readdirSync(join(mix, "mix")).find((name) => name.startsWith("train"));
  const rows = readFileSync(join(mix, "mix", file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const pieces = rows.filter(({ prompt }) => prompt.length === 0).map(({ solution }) => solution);
  expect(pieces.length / rows.length).toBeCloseTo(0.5, 1);
  for (const piece of pieces)
    expect([text.includes(piece), piece.length < text.length / 4]).toEqual([true, true]);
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
