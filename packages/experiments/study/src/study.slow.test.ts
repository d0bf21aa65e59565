import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkTrainerOptions, openMachine } from "@crosstrain/backends";
import { pythonEnvironment } from "@crosstrain/environments";
import { studyResultsSchema } from "@crosstrain/results";
import { CLI, runCli, tempFolder } from "@crosstrain/testing";
import { expect, onTestFinished, test } from "vitest";
import { readStudy } from "./plan/study-file.ts";
import { buildSmokeData, writeStudy } from "./studies.test-support.ts";

const data = await buildSmokeData();
const { executable } = await pythonEnvironment("trainer");
const PATIENTLY = { timeout: 300_000, interval: 50 };
const MODEL = { layers: 1, width: 16, heads: 1, vocabulary: 64, context: 128 };

/** One base and its evaluation. */
const tinyStudy = (pretrain = {}, changes = {}) =>
  writeStudy(data, {
    device: "cpu",
    defaults: { pretrain: { model: MODEL, steps: 20, batchTokens: 256, compile: false, ...pretrain } },
    conditions: { before: ["base"] },
    ...changes,
  });

const filesNamed = (folder: string, name: RegExp) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => name.test(path))
    .map((path) => join(folder, path));

/** By their environments, since a forked stage has its server's arguments. */
const processesIn = (folder: string) =>
  spawnSync("ps", ["axeww", "-o", "args"], { encoding: "utf8" })
    .stdout.split("\n")
    .filter((line) => line.includes(folder));

function start(args: string[]) {
  const env = { ...process.env, STARTED_WITH: args.join(" ") };
  const child = spawn(process.execPath, [CLI, "study", ...args], { env });
  onTestFinished(() => void child.kill("SIGKILL"));
  let stderr = "";
  child.stdout.resume();
  child.stderr.on("data", (text) => (stderr += text));
  return { child, ended: once(child, "close").then(([status]) => ({ status, stderr })) };
}

const readResults = (out: string) =>
  studyResultsSchema.parse(JSON.parse(readFileSync(join(out, "results.json"), "utf8")));

test("the smoke study runs each stage once, learns something, and has nothing to do a second time", () => {
  const out = tempFolder();
  const planned = JSON.parse(runCli(["study", "smoke", "--out", out, "--dry-run", "--json"]).stdout);
  const first = runCli(["study", "smoke", "--out", out, "--device", "cpu"]);
  expect(first.status, first.stderr).toBe(0);
  expect(first.stdout).toMatch(/curriculum +20 +640 +\d/);
  expect(first.stderr.match(/^\[\d\/7\]/gm)).toHaveLength(7);

  const { stages, conditions } = readResults(out);
  const loss = stages[0].runs[0].curves.find(({ metric }) => metric === "validation/loss").values;
  expect(loss.at(-1)).toBeLessThan(loss[0]);
  expect(conditions[1].scores[2].accuracy.mean).toBeGreaterThan(0);
  expect(conditions[1].scores[2].reasons.reduce((sum, { rollouts }) => sum + rollouts, 0)).toBe(16 * 4);
  expect(stages.every(({ runs }) => runs[0].wallSeconds > 0 && runs[0].cpuSeconds > 0)).toBe(true);
  for (const { id, kind, compute } of stages.filter(({ kind }) => kind !== "evaluate")) {
    const forecast = planned.find((stage) => stage.id === id).tokens;
    expect(forecast / compute.tokens).toBeGreaterThan(0.5);
    // A rollout ends at its first fault, which so weak a model makes early.
    expect(forecast / compute.tokens).toBeLessThan(kind === "reinforce" ? 8 : 2);
  }
  expect(filesNamed(out, /metrics\.jsonl$/)).toHaveLength(3);
  expect(filesNamed(out, /events\.out\.tfevents/)).toHaveLength(3);
  expect(readFileSync(join(out, "results.json"), "utf8")).not.toContain(out);
  expect(existsSync(join(out, "report.html"))).toBe(true);

  const second = runCli(["study", "smoke", "--out", out, "--python", "/bin/false"]);
  expect(second.stdout).toBe(first.stdout);
});

test("a study that is stopped, then killed, then run twice at once ends with the weights of an unbroken one", async () => {
  const study = tinyStudy({ steps: 300, checkpointSeconds: 0.1 });
  const [unbroken, out] = [tempFolder(), tempFolder()];
  const argsFor = (folder: string) => [study, "--out", folder, "--threads", "1"];
  expect((await start(argsFor(unbroken)).ended).status).toBe(0);

  const checkpoint = () =>
    filesNamed(out, /\/checkpoint\.safetensors$/).map((file) => readFileSync(file, "base64"))[0];
  for (const signal of ["SIGINT", "SIGKILL"] as const) {
    const earlier = checkpoint();
    const { child, ended } = start(argsFor(out));
    await expect.poll(checkpoint, PATIENTLY).not.toBe(earlier);
    expect(processesIn(out).length).toBeGreaterThan(1);
    child.kill(signal);
    const { status, stderr } = await ended;
    if (signal === "SIGINT")
      expect([status, stderr]).toEqual([1, expect.stringContaining("again to resume")]);
    await expect.poll(() => processesIn(out), PATIENTLY).toEqual([]);
    expect(filesNamed(out, /record\.json$/)).toEqual([]);
  }

  const rivals = await Promise.all([start(argsFor(out)).ended, start(argsFor(out)).ended]);
  expect(rivals.filter(({ stderr }) => stderr.includes("[1/2]"))).toMatchObject([{ status: 0 }]);
  for (const { status, stderr } of rivals)
    if (status !== 0) expect(stderr).toContain("Another crosstrain run");
  const weights = (folder: string) => readFileSync(filesNamed(folder, /model\.safetensors$/)[0]);
  expect(weights(out).equals(weights(unbroken))).toBe(true);
  expect(readResults(out).conditions).toEqual(readResults(unbroken).conditions);
});

test("a seed on two ranks and a seed under a launcher, run at once in one folder, give one result", async () => {
  const [study, out] = [tinyStudy(), tempFolder()];
  const launcher = `'${executable}' -m torch.distributed.run --standalone --nproc-per-node 1`;
  const runs = await Promise.all([
    start([study, "--out", out, "--seed", "0", "--ranks", "2"]).ended,
    start([study, "--out", out, "--seed", "5", "--launcher", launcher]).ended,
  ]);
  expect(runs).toMatchObject([{ status: 0 }, { status: 0 }]);
  const [trained] = filesNamed(out, /seed-0\/base-\w+\/result\.json$/);
  expect(JSON.parse(readFileSync(trained, "utf8")).ranks).toBe(2);
  const { seeds, stages } = readResults(out);
  expect(seeds).toEqual([0, 5]);
  expect(stages[0].runs[0].curves).not.toEqual(stages[0].runs[1].curves);
});

const RL = {
  conditions: { after: ["base", "rl"] },
  stages: { rl: { kind: "reinforce", train: "sat-trace-easy", prompts: 1 } },
};

test.each([
  [
    "a misspelt option",
    { setps: 3 },
    {},
    [],
    /tiny.yaml:\d+: defaults.pretrain.setps is not a key. Did you mean steps/,
  ],
  ["a key of the runner's", { seed: 3 }, {}, [], /defaults.pretrain.seed is set by the runner/],
  ["no GPU", {}, {}, ["--device", "cuda"], /no NVIDIA GPU/],
  ["too small a vocabulary", { model: { ...MODEL, vocabulary: 16 } }, {}, [], /model.vocabulary is 16/],
  ["a batch that ranks cannot share", {}, {}, ["--ranks", "3"], /batchTokens must be a multiple of 384/],
  ["fewer prompts than ranks", {}, RL, ["--ranks", "2"], /stages.rl.prompts must be 2 or more/],
])("a dry run refuses %s", (_, pretrain, changes, flags, message) => {
  const env = { ...process.env, CUDA_VISIBLE_DEVICES: "" };
  const args = ["study", tinyStudy(pretrain, changes), "--out", tempFolder(), "--dry-run", ...flags];
  expect(runCli(args, { env })).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test("a NaN loss gets a clear message", () => {
  const optimizer = { headRate: 1e30, matrixRate: 1e30, embeddingRate: 1e30 };
  const { status, stderr } = runCli(["study", tinyStudy({ optimizer }), "--out", tempFolder()]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/seed 0, base: .*NaN/)]);
  expect(stderr).not.toContain("Traceback");
});

// A dry run would first build their data, which takes minutes.
test.each(["gpt2", "gpt2-cpu", "gpt2-cpu-search"])("the trainer accepts every key of %s", async (name) => {
  const machine = await openMachine({}, () => {});
  const { conditions, evaluations } = await readStudy(name);
  const stages = [...new Set(conditions.flatMap(({ stages }) => stages))];
  const checks = [
    ...stages.map(({ kindName, settings, complain }) =>
      checkTrainerOptions(kindName === "reinforce" ? "rl" : kindName, settings.options, machine, complain),
    ),
    ...evaluations.map(({ decoding, complain }) =>
      checkTrainerOptions("evaluate", decoding.options, machine, complain),
    ),
  ];
  await expect(Promise.all(checks)).resolves.toHaveLength(stages.length + evaluations.length);
});
