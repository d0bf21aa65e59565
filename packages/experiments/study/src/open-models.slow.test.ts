import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { openMachine } from "@crosstrain/backends";
import { productPath } from "@crosstrain/files";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { setAsideMiswordedStages } from "./open-models-stored.ts";
import { prepareStudy } from "./plan/prepare-study.ts";
import { stageFolder } from "./run/run-folder.ts";
import { writeRecord } from "./run/stage-record.ts";
import {
  buildSmokeData,
  offlinePython,
  runPython,
  writeOwnTask,
  writeStudy,
} from "./studies.test-support.ts";

const data = await buildSmokeData();
const model = tempFolder("file");
await runPython("trl", "-c", "import support, sys; support.save_digit_model(sys.argv[1])", model);

function study(folder: string, content: object, ...flags: string[]) {
  writeFileSync(join(folder, "study.yaml"), stringify(content));
  const env = { ...process.env, HF_HUB_OFFLINE: "1" };
  return runCli(["study", "study.yaml", "--out", "out", "--device", "cpu", ...flags], { cwd: folder, env });
}

const rolloutsIn = (folder: string) =>
  readdirSync(join(folder, "out"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith("rollouts.jsonl"))
    .map((path) =>
      readFileSync(join(folder, "out", path), "utf8")
        .trim()
        .split("\n")
        .map(JSON.parse),
    );

test("the reasoning-gym example runs from its data to its report", async () => {
  const folder = tempFolder();
  cpSync(productPath("examples/reasoning-gym"), folder, { recursive: true });
  await runPython("peers", join(folder, "make_data.py"));
  const example = parse(readFileSync(join(folder, "study.yaml"), "utf8"));
  example.defaults.grpo.steps = 2;
  const run = study(folder, { ...example, model, seeds: 1 });
  expect(run.status, run.stderr).toBe(0);
  for (const condition of ["sums alone", "products \\+ sums", "products → sums", "sums → products"])
    expect(run.stdout).toMatch(new RegExp(`${condition} +2 +\\d\\d`));
  expect(rolloutsIn(folder).map(({ length }) => length)).toEqual(Array(5).fill(240));
  expect(readFileSync(join(folder, "out/report.html"), "utf8")).toContain("products + sums");
});

test("plug-ins' tasks and reasoning-gym's are fine-tuned on, trained on and measured, by `eval` too", () => {
  const folder = tempFolder();
  const plugins = ["typescript-task/digit-sum.ts", "python-task/letter_count.py"].map((name) =>
    productPath("examples", name),
  );
  const ids = { sums: "mine/digit-sum", letters: "mine/letter-count", gym: "reasoning-gym/chain_sum" };
  const rows = { train: 4, validation: 2, test: 1 };
  const train = Object.keys(ids);
  const run = study(folder, {
    plugins,
    tasks: Object.fromEntries(Object.entries(ids).map(([name, task]) => [name, { task, rows }])),
    defaults: { evaluate: { maxNewTokens: 2 } },
    bases: { base: { kind: "model", model } },
    stages: {
      tuned: { kind: "sft", train, steps: 1, prompts: 4 },
      rl: { kind: "grpo", train, steps: 2, prompts: 3, samples: 4, maxNewTokens: 2, adaptive: ["gym"] },
    },
    conditions: { trained: ["base", "tuned", "rl"] },
    evaluations: Object.fromEntries(train.map((config) => [config, { config }])),
  });
  expect(run.status, run.stderr).toBe(0);
  const [rollouts] = rolloutsIn(folder);
  expect(new Set(rollouts.map(({ data_source }) => data_source))).toEqual(new Set(Object.values(ids)));
  expect(readFileSync(join(folder, "out/report.html"), "utf8")).toContain("difficulty reached on gym");

  const seed = join(folder, "out/seed-0");
  const stage = join(
    seed,
    readdirSync(seed).find((name) => /_rl-\w+$/.test(name)),
  );
  const flags = ["--task", ids.letters, "--plugin", plugins[1], "--json"];
  const sizes = ["-n", "2", "--max-new-tokens", "2", "--device", "cpu", "--out", "a.jsonl"];
  const measured = runCli(["eval", "--model", stage, ...flags, ...sizes], { cwd: folder });
  expect(measured.stdout.match(/"rollouts":16/g), measured.stderr).toHaveLength(2);
  expect(runCli(["score", "a.jsonl", "--summary", ...flags], { cwd: folder }).stdout).toBe(measured.stdout);
});

test("stored stages are set aside just where their model was worded wrongly", async () => {
  const [home, notices] = [tempFolder(), []];
  for (const name of ["plain", "thinking"]) cpSync(model, join(home, name), { recursive: true });
  appendFileSync(
    join(home, "thinking/chat_template.jinja"),
    "{% if add_generation_prompt %}<think>{% endif %}",
  );
  const train = "sat-trace-easy";
  const file = writeStudy(data, {
    bases: Object.fromEntries(
      ["plain", "thinking"].map((name) => [name, { kind: "model", model: join(home, name) }]),
    ),
    stages: { tuned: { kind: "sft", train }, rl: { kind: "grpo", train } },
    conditions: { a: ["plain", "tuned"], b: ["thinking", "tuned", "rl"], c: ["thinking", "rl"] },
    evaluations: { sat: { config: train } },
  });
  const prepared = await prepareStudy({ study: file, out: join(home, "out") });
  const folderOf = (stage) => stageFolder(prepared.out, 0, stage);
  const { stages } = prepared.graph;
  for (const stage of stages) {
    const compute = { steps: 0, rollouts: 0, tokens: 0 };
    const run = { seed: 0, device: "cpu", wallSeconds: 1, curves: [], warnings: [], measurements: [] };
    await writeRecord(folderOf(stage), { ...run, formatVersion: 1, id: stage.id, compute, settings: {} });
  }
  const adapter = join(folderOf(stages[1]), "adapter");
  mkdirSync(adapter);
  const review = async (options) => {
    const machine = await openMachine({ device: "cpu", ...options }, () => {});
    await setAsideMiswordedStages(prepared, { machine, onNotice: (message) => notices.push(message) });
  };
  await review({});
  expect(stages.filter((stage) => !existsSync(folderOf(stage))).map(({ label }) => label)).toEqual([
    "thinking → tuned",
    "thinking → tuned → rl",
    "thinking → tuned → rl → greedy evaluation",
  ]);
  expect(readdirSync(join(prepared.out, "superseded"))).toHaveLength(3);
  expect(readdirSync(adapter)).toContain("tokenizer.json");
  await review({ python: "/no/python/is/needed/again" });
  expect(notices).toHaveLength(3);
});

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

test("a model behind `transformers serve` is evaluated on a task of ours and one of the user's", async () => {
  const [{ executable, env }, port] = [await offlinePython("trl"), await freePort()];
  // Its own entry point would first ask the package index for a newer release.
  const serve = ["-c", "from transformers.cli.transformers import app; app()", "serve", model];
  const flags = ["--host", "127.0.0.1", "--port", String(port), "--device", "cpu"];
  const server = spawn(executable, [...serve, ...flags], { env, stdio: "ignore" });
  onTestFinished(() => void server.kill("SIGKILL"));
  const url = `http://127.0.0.1:${port}`;
  await expect.poll(async () => (await fetch(`${url}/health`)).ok, { timeout: 300_000 }).toBe(true);

  const folder = tempFolder();
  const request = { generation_config: '{"do_sample": true}' };
  const run = study(folder, {
    data,
    tasks: { mine: writeOwnTask(folder) },
    defaults: { evaluate: { problems: 4, temperature: 1, samples: 16, maxNewTokens: 1 } },
    bases: { served: { kind: "endpoint", url: `${url}/v1`, model, concurrency: 4, request } },
    conditions: { served: ["served"] },
    evaluations: { mine: { config: "mine" }, sat: { config: "sat-trace-easy" } },
  });
  expect(run.status, run.stderr).toBe(0);
  const [rollouts] = rolloutsIn(folder);
  expect(rollouts).toHaveLength(2 * 4 * 16);
  expect(new Set(rollouts.map(({ completion }) => completion)).size).toBeGreaterThan(4);
  for (const { data_source, ground_truth, completion, acc } of rollouts)
    expect(acc === 1).toBe(data_source === "mine" && JSON.parse(ground_truth).answer === completion);
});

test("`advise --probe --model` fine-tunes the user's model, and measures its pass rate on each candidate", () => {
  const tasks = ["--target", "omega/gcd:0", "--candidate", "omega/gcd:1"];
  const sizes = ["--steps", "3", "-n", "4", "--max-new-tokens", "2", "--device", "cpu", "--json"];
  const env = { ...process.env, HF_HUB_OFFLINE: "1" };
  const cwd = tempFolder();
  const run = runCli(["advise", "--probe", "--model", model, ...tasks, ...sizes], { cwd, env });
  expect(run.status, run.stderr).toBe(0);
  const [{ verdict, solvability }] = JSON.parse(run.stdout).candidates;
  expect([verdict, solvability.mean]).toEqual(["cannot-tell", 0]);
  const adapters = readdirSync(cwd, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith("adapter/adapter_model.safetensors"))
    .map((path) => readFileSync(join(cwd, path), "base64"));
  expect([adapters.length, new Set(adapters).size]).toEqual([2, 2]);
});
