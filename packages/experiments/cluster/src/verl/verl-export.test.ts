/** The scripts and the folder. `verl.slow.test.ts` gives the configurations to verl itself. */
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { productPath } from "@crosstrain/files";
import { buildSmokeData, writeStudy } from "@crosstrain/study/test-support";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { collectVerlResults } from "./verl-collect.ts";
import { exportVerl } from "./verl-export.ts";

const data = await buildSmokeData();
const AWKWARD = `it's "$(touch made)" \`touch made\`; touch made`;

const studyWith = (changes = {}) =>
  writeStudy(data, {
    defaults: { grpo: { steps: 3, prompts: 2, samples: 4 } },
    bases: { base: { kind: "model", model: "owner/model" } },
    stages: {
      [AWKWARD]: { kind: "grpo", train: "countdown-trace-easy" },
      sat: { kind: "grpo", train: "sat-trace-easy" },
    },
    conditions: { first: ["base", AWKWARD], [AWKWARD]: ["base", AWKWARD, "sat"] },
    ...changes,
  });

/** What verl's trainer and its merger leave behind. */
const LEAVE_FILES = `
case $1 in *check_stage.py) printf %s "$OVERRIDE";; esac
[ "$2" = verl.model_merger ] || exit 0
mkdir -p "$7" "$9/lora_adapter"
for file in model-00001-of-00002.safetensors lora_adapter/adapter_model.safetensors; do echo weights >"$9/$file"; done
`;

/** Runs a script with programs that only note their arguments. */
function launch(script: string, args: string[] = [], variables = {}) {
  const bin = tempFolder();
  const recorder = `#!/bin/sh\n(IFS='|'; printf '%s\\n' "$*") >>'${bin}/calls'\n`;
  writeFileSync(join(bin, "ray"), recorder, { mode: 0o755 });
  writeFileSync(join(bin, "verl-python"), recorder + LEAVE_FILES, { mode: 0o755 });
  writeFileSync(join(bin, "calls"), "");
  const env = {
    PATH: `${bin}:${process.env.PATH}`,
    HOME: process.env.HOME,
    CROSSTRAIN_PYTHON: "verl-python",
    ...variables,
  };
  const run = spawnSync(script, args, { cwd: bin, env, encoding: "utf8" });
  const calls = readFileSync(join(bin, "calls"), "utf8").split("\n").filter(Boolean);
  return { ...run, calls: calls.map((call) => call.split("|")) };
}

test("a condition's script chains its stages, runs a shared one once, and keeps names as text", async () => {
  const out = join(tempFolder(), "a folder's $name");
  const { conditions } = await exportVerl({ study: studyWith(), out });
  expect(conditions).toMatchObject([
    { steps: 3, rollouts: 24 },
    { steps: 6, rollouts: 48 },
  ]);

  const curriculum = launch(join(out, conditions[1].script), ["trainer.x=a b"]);
  expect([curriculum.status, curriculum.stdout]).toEqual([0, `${AWKWARD}\n`]);
  const modules = curriculum.calls.filter(([flag]) => flag === "-m");
  expect(modules.map(([, module]) => module.split(".").at(-1))).toEqual([
    "main_ppo",
    "model_merger",
    "main_ppo",
    "model_merger",
    "main_ppo",
  ]);
  expect(modules[0].at(-1)).toBe("trainer.x=a b");
  const adapter = `${modules[1].at(-1).slice(out.length)}/lora_adapter`;
  expect(readFileSync(join(modules[2][3], "config.yaml"), "utf8")).toContain(adapter);

  expect(launch(join(out, "all.sh")).calls.filter(([flag]) => flag === "-m")).toHaveLength(1);
  expect(readdirSync(out, { recursive: true }).filter((path) => /(^|\/)made$/.test(path))).toEqual([]);
});

test.each([
  [{}, []],
  [{ CROSSTRAIN_KEEP_CHECKPOINTS: "1" }, ["checkpoints", "merged/model-00001-of-00002.safetensors"]],
])("with %j, a finished stage keeps its adapter and %j", async (variables, kept) => {
  const out = tempFolder();
  const { conditions } = await exportVerl({ study: studyWith(), out });
  const stage = launch(join(out, conditions[0].script), [], variables).calls[0][1];
  const large = readdirSync(stage, { recursive: true }).filter((path) =>
    /(checkpoints|safetensors)$/.test(path),
  );
  expect(large.sort()).toEqual([...kept, "merged/lora_adapter/adapter_model.safetensors"].sort());
});

test.each([
  ["template={{ bos_token }}plain", 3],
  ["template=plain", 0],
])(
  "stages that finished with no note of their template, and now get %s, make %i runs",
  async (OVERRIDE, runs) => {
    const out = tempFolder();
    const script = join(out, (await exportVerl({ study: studyWith(), out })).conditions[0].script);
    const stages = launch(script).calls.filter(([file]) => file.endsWith("check_stage.py"));
    for (const [, stage] of stages) rmSync(join(stage, "template"));
    expect(launch(script, [], { OVERRIDE }).calls.filter(([flag]) => flag === "-m")).toHaveLength(runs);
    expect(existsSync(join(stages[0][1], "superseded/merged/lora_adapter"))).toBe(runs > 0);
    expect(launch(script, [], { OVERRIDE }).calls).toEqual([]);
  },
);

test("files are exported with their built-in scorer and without leaks, or refused if they have no answers", async () => {
  const [home, out] = [tempFolder(), tempFolder()];
  const file = (name, rows) => {
    writeFileSync(join(home, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    return join(home, name);
  };
  const sums = [3, 4, 5].map((n) => ({
    question: `What do ${n} apples and ${n} more apples make?`,
    answer: `#### ${2 * n}`,
  }));
  const design = (mine) => ({
    tasks: { mine },
    stages: { rl: { kind: "grpo", train: "mine" } },
    conditions: { rl: ["base", "rl"] },
    evaluations: { mine: { config: "mine" } },
  });
  const study = studyWith(
    design({ train: file("a.jsonl", sums), validation: file("b.jsonl", sums.slice(2)) }),
  );
  const { conditions } = await exportVerl({ study, out });
  const stage = launch(join(out, conditions[0].script)).calls[0][1];
  expect(readFileSync(join(stage, "config.yaml"), "utf8")).toContain('mine: "answer/number"');
  const { executable, env } = await pythonEnvironment("dev");
  const list =
    "import sys, pyarrow.parquet as p; print(*sorted({r['ground_truth'] for r in p.read_table(sys.argv[1])['reward_model'].to_pylist()}))";
  expect(
    spawnSync(executable, ["-c", list, join(stage, "rows.parquet")], { env, encoding: "utf8" }).stdout,
  ).toBe("6 8\n");

  const texts = {
    train: file("c.jsonl", [{ text: "One text." }]),
    validation: file("d.jsonl", [{ text: "Another." }]),
  };
  await expect(exportVerl({ study: studyWith(design(texts)), out: tempFolder() })).rejects.toThrow(
    /no checkable answer/,
  );
});

test("submit.sh hands a script to the Ray cluster that the user names, and to no other", async () => {
  const out = tempFolder();
  await exportVerl({ study: studyWith(), out });
  const submit = (variables) => launch(join(out, "submit.sh"), [join(out, "all.sh"), "a=b c"], variables);
  expect(submit({})).toMatchObject({ status: 1, stderr: expect.stringContaining("RAY_ADDRESS"), calls: [] });
  const call = submit({ RAY_ADDRESS: "named" }).calls.at(-1);
  expect([...call.slice(0, 2), ...call.slice(-3)]).toEqual([
    "job",
    "submit",
    "bash",
    join(out, "all.sh"),
    "a=b c",
  ]);
  expect(JSON.parse(call[3]).env_vars).toEqual({
    CROSSTRAIN_EXPORT: out,
    CROSSTRAIN_PLUGINS: "",
    CROSSTRAIN_PYTHON: "verl-python",
  });
});

test("a folder of other files is left alone, and an earlier export is brought up to date", async () => {
  const out = tempFolder();
  await exportVerl({ study: studyWith(), out });
  await exportVerl({ study: studyWith(), out, seeds: 2 });
  expect(existsSync(join(out, "seed-1"))).toBe(true);
  await expect(exportVerl({ study: studyWith({ name: "other" }), out })).rejects.toThrow(
    /no export of this study/,
  );
  await expect(collectVerlResults(out)).rejects.toThrow(/Seed 0 is unfinished: .* has no rollouts/);
});

test("exporting again keeps what was edited, and replaces the rest without a trace", async () => {
  const out = tempFolder();
  await exportVerl({ study: studyWith(), out });
  writeFileSync(join(out, "all.sh"), "mine");
  const notices = [];
  await exportVerl({ study: studyWith(), out, gpus: 8, onNotice: (message) => notices.push(message) });
  expect(readdirSync(out, { recursive: true }).filter((path) => path.includes(".old-"))).toEqual([
    "all.sh.old-1",
  ]);
  expect(readFileSync(join(out, "all.sh.old-1"), "utf8")).toBe("mine");
  expect(notices.join()).toContain("all.sh.old-1");
});

/** It prints each task's accuracy on the rows' own solutions. */
const SCORE_SOLUTIONS = `
import glob, pyarrow.parquet, crosstrain_rewards as rewards
rows = [row for file in glob.glob("seed-0/*/rows.parquet") for row in pyarrow.parquet.read_table(file).to_pylist()]
grade = lambda row: rewards.compute_score(row["data_source"], row["solution"], row["reward_model"]["ground_truth"])
print(sorted({f"{row['data_source']} {grade(row)['acc']:g}" for row in rows}))`;

test("a moved export scores plug-ins' tasks with its own copies", async () => {
  const home = tempFolder();
  const plugins = ["typescript-task/digit-sum.ts", "python-task/letter_count.py"].map((name) => {
    cpSync(productPath("examples", name), join(home, basename(name)));
    return join(home, basename(name));
  });
  const rows = { train: 4, validation: 1, test: 1 };
  const study = studyWith({
    tasks: { sums: { task: "mine/digit-sum", rows }, letters: { task: "mine/letter-count", rows } },
    stages: { both: { kind: "grpo", train: ["sums", "letters"] } },
    conditions: { both: ["base", "both"] },
    evaluations: { sums: { config: "sums" } },
  });
  await exportVerl({ study, plugins, out: join(home, "export") });
  const out = join(tempFolder(), "on the cluster");
  renameSync(join(home, "export"), out);
  rmSync(home, { recursive: true });
  const { executable, env } = await pythonEnvironment("dev");
  const script = ["-c", '. ./environment.sh; "$0" -c "$1"', executable, SCORE_SOLUTIONS];
  const { stdout, stderr } = spawnSync("bash", script, { cwd: out, env, encoding: "utf8" });
  expect(stdout, stderr).toBe("['mine/digit-sum 1', 'mine/letter-count 1']\n");
});

test("what verl cannot run is refused", async () => {
  const out = tempFolder();
  await expect(exportVerl({ study: studyWith(), out, gpus: 3 })).rejects.toThrow(
    /do not divide among 3 GPUs/,
  );
  await expect(exportVerl({ study: writeStudy(data), out })).rejects.toThrow(
    /kind is pretrain, and verl takes only/,
  );
  const bases = { base: { kind: "model", model: "${oc.env:HOME}" } };
  await expect(exportVerl({ study: studyWith({ bases }), out })).rejects.toThrow(/takes for a variable/);
  const defaults = { grpo: { adaptive: true } };
  await expect(exportVerl({ study: studyWith({ defaults }), out })).rejects.toThrow(/adaptive is not some/);
  expect(readdirSync(out)).toEqual([]);
});
