/** An `sft` study of SmolLM2-135M, beside a plain TRL script that trains on the very same rows. Both get one thread. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Random, randomStream } from "@crosstrain/core";
import { pythonEnvironment } from "@crosstrain/environments";
import { meanOf, measuredOf, type StudyResults } from "@crosstrain/results";
import { stringify } from "yaml";
import { cpuSecondsOf } from "./measure-command.ts";
import { showFigure } from "./measure.ts";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
const SETTINGS = { steps: 8, prompts: 8, learningRate: 0.0002 };
const [SEEDS, TEST_ROWS, MAX_NEW_TOKENS] = [[0, 1], 24, 24];
const WORDS =
  "oak fern moss reed pine birch elm ash yew rose iris lily sage mint kale corn rye oat pea fig".split(" ");

const TASKS: Record<string, [question: string, answer: (words: string[]) => string[]]> = {
  reverse: ["Write these words in reverse order", (words) => words.toReversed()],
  sort: ["Sort these words by the alphabet", (words) => words.toSorted()],
  rotate: ["Move the first of these words to the end", ([first, ...rest]) => [...rest, first!]],
};

/** From 3 to 16 words, so that rows are of uneven lengths. */
function rowOf(task: string, random: Random): object {
  const [question, answer] = TASKS[task]!;
  const words = random.shuffle([...WORDS]).slice(0, random.int(3, 16));
  return {
    prompt: [{ role: "user", content: `${question}: ${words.join(" ")}` }],
    completion: [{ role: "assistant", content: answer(words).join(" ") }],
  };
}

const folder = mkdtempSync(join(tmpdir(), "crosstrain-bench-"));
const at = (name: string): string => join(folder, name);

function writeRows(name: string, task: string, count: number): string {
  const stream = randomStream(0, name);
  const rows = Array.from({ length: count }, (_, row) => JSON.stringify(rowOf(task, stream(row))));
  writeFileSync(at(`${name}.jsonl`), rows.join("\n"));
  return at(`${name}.jsonl`);
}

const ARMS = { alone: ["reverse"], sort: ["reverse", "sort"], rotate: ["reverse", "rotate"] };
const byArm = <T>(value: (arm: string, train: string[]) => T): Record<string, T> =>
  Object.fromEntries(Object.entries(ARMS).map(([arm, train]) => [arm, value(arm, train)]));

try {
  const test = writeRows("test", "reverse", TEST_ROWS);
  const tasks = Object.keys(TASKS).map((task) => [
    task,
    { train: writeRows(task, task, 200), scorer: "exact", ...(task === "reverse" && { test }) },
  ]);
  const study = {
    seeds: SEEDS.length,
    checkpoint: "last",
    tasks: Object.fromEntries(tasks),
    bases: { base: { kind: "model", model: MODEL } },
    stages: byArm((_, train) => ({ kind: "sft", train, ...SETTINGS })),
    conditions: byArm((arm) => ["base", arm]),
    evaluations: {
      loss: { config: "reverse", split: "test", metric: "loss" },
      accuracy: { config: "reverse", split: "test", maxNewTokens: MAX_NEW_TOKENS },
    },
  };
  writeFileSync(at("study.yaml"), stringify(study));
  const command = [
    "dist/cli.js",
    "study",
    at("study.yaml"),
    "--device",
    "cpu",
    "--threads",
    "1",
    "--jobs",
    "2",
  ];
  // The packages and the model are fetched here, which is no part of a study.
  const trial = ["eval", "--task", test, "--model", MODEL, "--metric", "loss", "--out", at("trial.jsonl")];
  execFileSync(process.execPath, ["dist/cli.js", ...trial], { stdio: "ignore" });
  const ours = cpuSecondsOf([process.execPath, ...command, "--out", at("run")]);
  const { conditions } = JSON.parse(readFileSync(at("run/results.json"), "utf8")) as StudyResults;

  const runs = Object.keys(ARMS).flatMap((arm) =>
    SEEDS.map((seed) => {
      const out = at(`${arm}-${seed}`);
      const which = ["--condition", arm, "--seed", String(seed), "--out", out];
      execFileSync(process.execPath, ["dist/cli.js", "export", "mix", at("run"), ...which], {
        stdio: "ignore",
      });
      return { seed, rows: join(out, "sft.jsonl") };
    }),
  );
  writeFileSync(
    at("plan.json"),
    JSON.stringify({ model: MODEL, ...SETTINGS, maxNewTokens: MAX_NEW_TOKENS, test, runs }),
  );
  const { executable, env } = await pythonEnvironment("trl");
  const peer = cpuSecondsOf(
    [executable, "tools/benchmarks/plain_trl.py", at("plan.json"), at("peer.json")],
    env,
  );
  const figures = JSON.parse(readFileSync(at("peer.json"), "utf8")) as Record<string, number>[];

  showFigure("three arms on two seeds, ours", ours, "CPU-s");
  showFigure("the same in a plain TRL script", peer, "CPU-s");
  showFigure("", peer / ours, "times the script", "2");
  for (const [place, name] of Object.keys(study.evaluations).entries()) {
    showFigure(
      `mean ${name}, ours`,
      meanOf(conditions.map(({ scores }) => measuredOf(scores[place]!).mean)),
      "",
    );
    showFigure(`mean ${name}, the script's`, meanOf(figures.map((each) => each[name]!)), "");
  }
} finally {
  rmSync(folder, { recursive: true });
}
