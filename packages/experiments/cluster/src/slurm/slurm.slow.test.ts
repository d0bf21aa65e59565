import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { productPath } from "@crosstrain/files";
import { jobsOfSeeds, prepareStudy, runStudy } from "@crosstrain/study";
import { buildSmokeData, writeStudy } from "@crosstrain/study/test-support";
import { runCli, tempFolder } from "@crosstrain/testing";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { type OneNodeSlurm, startSlurm, whyNoSlurm } from "./one-node-slurm.test-support.ts";
import { slurmExecutor, StillQueued } from "./slurm-executor.ts";

const AWKWARD = `it's "$(touch made)" \`touch made\`; %j`;

/** It adds a number's digits rightly for half of all seeds. */
const SERVE_SUMS = `
require("http").createServer(async (request, response) => {
  const { messages, seed, model } = await require("stream/consumers").json(request);
  const sum = (messages[0].content.match(/\\d/g) ?? []).reduce((total, digit) => total + Number(digit), 0);
  const content = "<answer>" + (sum + ((seed >> model.length) & 1)) + "</answer>";
  response.end(JSON.stringify({ choices: [{ message: { content } }] }));
}).listen(8000, "127.0.0.1", () => console.log("listening"));`;

const data = await buildSmokeData();
const home = tempFolder("file");
const obstacle = whyNoSlurm();
if (obstacle) console.warn(`Skipping the tests on Slurm, since ${obstacle}.`);

const tinyStudy = (changes = {}) =>
  writeStudy(data, {
    device: "cpu",
    slurm: { cpus: 1, time: "0:20:00" },
    bases: {
      [AWKWARD]: {
        kind: "pretrain",
        corpus: "with-dfs",
        model: { layers: 1, width: 16, heads: 1, vocabulary: 64, context: 128 },
        steps: 1000,
        batchTokens: 256,
        checkpointSeconds: 0.1,
        compile: false,
      },
    },
    stages: {},
    conditions: { only: [AWKWARD] },
    evaluations: { sat: { config: "sat-trace-easy", compile: false } },
    ...changes,
  });

const filesIn = (folder, name) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => name.test(path))
    .sort()
    .map((path) => join(folder, path));

async function until(isMet) {
  while (!isMet()) await setTimeout(25);
}

/** The executor alone, with no check of the stages and so no Python. */
async function runJobs(study, out, { wait = true, ...options } = {}) {
  const prepared = await prepareStudy({ study, out });
  const jobs = await jobsOfSeeds(prepared, [0]);
  return slurmExecutor({ wait }).run(prepared, jobs, { options, onNotice: () => {} });
}

describe.skipIf(obstacle)("on a real Slurm", () => {
  let slurm: OneNodeSlurm;
  const queue = (format) =>
    slurm.run("squeue", "--noheader", "--sort=i", `--format=${format}`).match(/.+/g) ?? [];
  beforeAll(async () => {
    slurm = await startSlurm(home);
    vi.stubEnv("PATH", slurm.PATH);
  });
  afterAll(() => slurm?.stop());

  test("a search for a mix makes its runs and its confirmation as jobs", async () => {
    const folder = tempFolder();
    const write = (name, text) => writeFileSync(join(folder, name), text);
    for (const word of ["own", "kin", "held"])
      write(`${word}.jsonl`, JSON.stringify({ prompt: word, completion: "7" }));
    write(
      "train.sh",
      `printf "evaluation,score\\ndev,%s\\nfinal,$SLURM_JOB_ID" $(grep -c kin "$1") > "$2/scores.csv"`,
    );
    const keys = {
      model: "any",
      command: { run: "sh train.sh {train} {out} {seed} {model}", rows: 10 },
      target: { name: "own", train: "own.jsonl", test: "held.jsonl" },
      candidates: ["kin.jsonl"],
      scores: { validation: "dev", test: "final" },
      budget: { searchRuns: 2, seeds: 1 },
      slurm: { cpus: 1 },
    };
    write("mix.yaml", stringify(keys));
    const { status, stdout, stderr } = runCli(["mix", "mix.yaml", "--executor", "slurm", "--json"], {
      cwd: folder,
    });
    expect(status, stderr).toBe(0);
    const { search, conditions } = JSON.parse(stdout);
    expect(search.runs.map(({ measured }) => measured)).toEqual([0, 5]);
    expect(new Set(conditions.map(({ scores }) => scores[1].value.mean)).size).toBe(conditions.length);
  });

  test("a job that runs out of time and is then killed resumes, and ends as a local run does", async () => {
    const study = tinyStudy();
    const out = join(tempFolder(), AWKWARD);
    mkdirSync(out);
    const left = runCli(["study", study, "--out", out, "--executor", "slurm", "--no-wait"], { cwd: out });
    expect([left.status, left.stderr]).toEqual([0, expect.stringContaining("Slurm holds 2 jobs")]);
    const [first] = queue("%i");
    expect(queue("%l %C %E")).toEqual(["20:00 1 (null)", `20:00 1 afterok:${first}(unfulfilled)`]);

    const stage = () => filesIn(out, /spec\.json$/)[0]?.replace("spec.json", "checkpoint.safetensors") ?? "";
    await until(() => existsSync(stage()));
    const checkpoint = stage();
    // What Slurm sends before the time limit. No command is watching, so the job has to look after itself.
    slurm.run("scancel", "--batch", "--signal=USR1", first);

    const notices = [];
    const onNotice = (message) => notices.push(message);
    const collecting = runStudy({ study, out, executor: slurmExecutor(), onNotice });
    const [log] = filesIn(out, /^slurm.*\.log$/);
    await until(() => readFileSync(log, "utf8").includes("after 1 restarts"));
    const savedAt = statSync(checkpoint).mtimeMs;
    await until(() => statSync(checkpoint).mtimeMs > savedAt && notices.join().includes("Slurm holds"));
    slurm.run("scancel", "--batch", "--signal=KILL", first);
    const listening = slurm.run("ss", "-ltnpH").trim().split("\n");
    expect(listening.map((line) => line.split(/ +/)[3]).sort()).toEqual(["127.0.0.1:6817", "127.0.0.1:6818"]);

    const local = tempFolder();
    const [expected, collected] = await Promise.all([
      runStudy({ study, out: local, threads: 1 }),
      collecting,
    ]);
    expect(notices.join("\n")).toContain(`job ${first} was cut short`);
    expect(readFileSync(log, "utf8").match(/^Job \d+ starts/gm)).toHaveLength(3);
    const outcome = (folder) =>
      filesIn(folder, /(model\.safetensors|rollouts\.jsonl)$/).map((file) => readFileSync(file, "base64"));
    expect(outcome(out)).toHaveLength(3);
    expect(outcome(out)).toEqual(outcome(local));
    expect(collected.results.conditions).toEqual(expected.results.conditions);
    expect(filesIn(out, /(^|\/)made$/)).toEqual([]);
  });

  test("seeds are added round by round, on a plug-in's task that the flag names", async () => {
    const server = slurm.start(process.execPath, "-e", SERVE_SUMS);
    onTestFinished(() => void server.kill());
    await once(server.stdout, "data");
    const study = join(tempFolder(), "served.yaml");
    const served = (model) => ({ kind: "endpoint", url: "http://127.0.0.1:8000/v1", model });
    const content = {
      device: "cpu",
      slurm: { cpus: 1 },
      smallestEffect: 0.001,
      budget: { seeds: 4 },
      tasks: { sums: { task: "mine/digit-sum", rows: { train: 1, validation: 8, test: 1 } } },
      bases: { one: served("one"), other: served("other") },
      conditions: { one: ["one"], other: ["other"] },
      evaluations: { sums: { config: "sums" } },
      comparisons: [{ treatment: "one", control: "other" }],
    };
    writeFileSync(study, stringify(content));
    const plugin = productPath("examples/typescript-task/digit-sum.ts");
    const flags = ["--out", tempFolder(), "--executor", "slurm", "--plugin", plugin, "--json"];
    const { stdout, stderr } = runCli(["study", study, ...flags]);
    expect(stderr).toMatch(/Slurm holds 12 jobs.*Adding seed 3.*Slurm holds 4 jobs.*budget of 4 seeds/s);
    const { seeds, conditions } = JSON.parse(stdout);
    expect(seeds).toEqual([0, 1, 2, 3]);
    expect(conditions[0].scores[0].accuracy.mean).toBeGreaterThan(0);
  });

  test("running again submits nothing twice, and --cancel ends the jobs of one folder only", async () => {
    const study = tinyStudy({ slurm: { options: ["--hold"] } });
    const [out, other] = [tempFolder(), tempFolder()];
    for (const folder of [other, out, out])
      await expect(runJobs(study, folder, { wait: false })).rejects.toThrow(StillQueued);
    const held = queue("%i");
    expect(held).toHaveLength(4);

    const cancel = (folder) => runCli(["study", study, "--out", folder, "--executor", "slurm", "--cancel"]);
    expect(cancel(out).stderr).toContain("Cancelled 2 jobs");
    expect(queue("%i")).toEqual(held.slice(0, 2));
    cancel(other);
  });

  test("a stage that fails is not tried again, gives its own message, and takes its followers with it", async () => {
    const out = tempFolder();
    const failures = await runJobs(tinyStudy(), out, { python: "/no/such/python" });
    expect(failures.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^seed 0, it's .*\/no\/such\/python.*Its log is /s),
    ]);
    expect(queue("%i")).toEqual([]);
  });

  test("what the cluster would refuse is refused before any job is submitted", () => {
    const study = tinyStudy({ slurm: { kinds: { evaluate: { partition: "none" } } } });
    const refused = runCli(["study", study, "--out", tempFolder(), "--executor", "slurm", "--dry-run"]);
    expect([refused.status, refused.stderr]).toEqual([
      2,
      expect.stringMatching(/evaluation.*invalid partition/is),
    ]);
  });
});
