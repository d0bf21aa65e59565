import { execFileSync, spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pythonEnvironment, specOf } from "@crosstrain/environments";
import { productPath } from "@crosstrain/files";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { PYTHON_VERSIONS } from "./pack-python.ts";
import { findPortableNode } from "./portable-node.ts";

const TOOLS = ["date", "dirname", "mkdir", "mktemp", "readlink", "sleep", "timeout"];

const ON_THE_NODE = ["torch", "numpy", "pyarrow", "safetensors"];
const DIGIT_SUM = productPath("examples/typescript-task/digit-sum.ts");

const SMALL_SAT = JSON.stringify({ variables: [4, 4], clauses: [4, 6], maxTokens: 128 });

const RUN_PYTHON = 'root=$PWD/crosstrain-pack; . "$root/environment.sh"; "$CROSSTRAIN_PYTHON" -c "$0" "$@"';

/** The modules that these imports take from the interpreter's own packages, which a node may lack. */
const LIST_BORROWED = `
import importlib, sys, numpy, torch
before = set(sys.modules)
for name in sys.argv[1:]:
    importlib.import_module(name)
for name, module in list(sys.modules.items()):
    if name not in before and not name.startswith(("numpy", "torch.")) and "site-packages" in (vars(module).get("__file__") or ""):
        print(name)`;

const SCORE_A_SOLUTION = `
import sys, crosstrain_rewards as rewards
[row] = rewards.sample(sys.argv[1], 1)
print(int(rewards.compute_score(sys.argv[1], row["solution"], row["reward_model"]["ground_truth"])["acc"]))`;

const portable = await findPortableNode(process.execPath).catch((error) =>
  console.warn(`Skipping: ${error.message}`),
);

// gzip takes a tenth of xz's time, and its archive is the larger of the two.
test.skipIf(!portable)(
  "the archive is under 60 MB, and runs its checks and its plug-ins with no Node on the PATH",
  async () => {
    const { executable, version } = await pythonEnvironment("trainer");
    const folder = join(tempFolder(), "a node's disk");
    const sources = tempFolder();
    cpSync(DIGIT_SUM, join(sources, "digit-sum.ts"));
    const letterCount = readFileSync(productPath("examples/python-task/letter_count.py"), "utf8");
    writeFileSync(join(sources, "letter_count.py"), `import roman\n${letterCount}`);
    const plugins = [
      ...readdirSync(sources).map((name) => `--plugin=${join(sources, name)}`),
      "--requirement=roman==5.1",
      `--python-version=${version.split(".", 2).join(".")}`,
    ];
    const packed = runCli([
      "pack",
      "--out",
      join(folder, "gpu.tar.gz"),
      "--python",
      executable,
      "--json",
      ...plugins,
    ]);
    expect(packed.status, packed.stderr).toBe(0);
    expect(JSON.parse(packed.stdout).bytes).toBeLessThan(60e6);
    expect(readdirSync(folder)).toEqual(["gpu.tar.gz"]);
    execFileSync("tar", ["-xf", "gpu.tar.gz"], { cwd: folder });

    rmSync(sources, { recursive: true });

    const bin = join(folder, "bin");
    mkdirSync(bin);
    for (const tool of TOOLS) {
      symlinkSync(
        execFileSync("sh", ["-c", `command -v ${tool}`], { encoding: "utf8" }).trim(),
        join(bin, tool),
      );
    }
    // On a busy machine, threads that wait for each other would pass the script's time limit.
    const hardware = { CUDA_VISIBLE_DEVICES: "", OMP_NUM_THREADS: "1" };
    const env = { PATH: bin, HOME: folder, CROSSTRAIN_PYTHON: executable, ...hardware };
    const run = (program: string, ...args: string[]) =>
      spawnSync(program, args, { cwd: folder, env, encoding: "utf8" });

    const checked = run("crosstrain-pack/check-gpu.sh", "--device", "cpu", "--quick");
    expect(checked.status, checked.stderr).toBe(0);
    expect(checked.stdout).toMatch(/curriculum +20 +640/);
    const { checks } = JSON.parse(readFileSync(join(folder, "gpu-check/checks.json"), "utf8"));
    expect(new Set(checks.map(({ passed }) => passed))).toEqual(new Set([true]));
    expect(existsSync(join(folder, ".cache/crosstrain/environments"))).toBe(false);

    const base = readdirSync(folder, { recursive: true }).find((path) => /smoke-.*with-dfs-\w+$/.test(path));
    const measure = ["eval", "--task", "sat/trace", "--level", "easy", "-n", "3", "--json"];
    const measured = run("crosstrain-pack/crosstrain", ...measure, "--settings", SMALL_SAT, "--model", base);
    expect(measured.stdout, measured.stderr).toContain('"rollouts":24');

    const python = (code: string, ...args: string[]) => run("/bin/sh", "-c", RUN_PYTHON, code, ...args);
    const carried = specOf("trainer").modules.filter((name) => !ON_THE_NODE.includes(name));
    expect(python(LIST_BORROWED, ...carried)).toMatchObject({ stdout: "", stderr: "" });
    const cores = readdirSync(join(folder, "crosstrain-pack/python/pydantic_core")).join();
    for (const each of PYTHON_VERSIONS) expect(cores).toContain(`cpython-${each.replace(".", "")}-x86_64`);
    const inParquet = run(
      "crosstrain-pack/crosstrain",
      "build",
      "smoke",
      "--out",
      "data",
      "--format",
      "parquet",
    );
    expect(inParquet.status, inParquet.stderr).toBe(0);

    for (const task of ["mine/digit-sum", "mine/letter-count"]) {
      // A study file may name the plug-in of which the archive has a copy.
      const sampled = run("crosstrain-pack/crosstrain", "sample", task, "--plugin", DIGIT_SUM);
      expect(sampled.status, sampled.stderr).toBe(0);
      expect(python(SCORE_A_SOLUTION, task)).toMatchObject({ stdout: "1\n", stderr: "" });
    }
  },
);
