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
import { pythonEnvironment } from "@crosstrain/environments";
import { productPath } from "@crosstrain/files";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { findPortableNode } from "./portable-node.ts";

const TOOLS = ["date", "dirname", "mkdir", "mktemp", "readlink", "sleep", "timeout"];

const SCORE_A_SOLUTION = `
import sys, crosstrain_rewards as rewards
[row] = rewards.sample(sys.argv[1], 1)
print(int(rewards.compute_score(sys.argv[1], row["solution"], row["reward_model"]["ground_truth"])["acc"]))`;

const portable = await findPortableNode(process.execPath).catch((error) =>
  console.warn(`Skipping: ${error.message}`),
);

// gzip takes a tenth of xz's time, and its archive is the larger of the two.
test.skipIf(!portable)(
  "the archive is under 55 MB, and runs its checks and its plug-ins with no Node on the PATH",
  async () => {
    const { executable, version } = await pythonEnvironment("trainer");
    const folder = join(tempFolder(), "a node's disk");
    const sources = tempFolder();
    cpSync(productPath("examples/typescript-task/digit-sum.ts"), join(sources, "digit-sum.ts"));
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
    expect(JSON.parse(packed.stdout).bytes).toBeLessThan(55e6);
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
    const env = { PATH: bin, HOME: folder, CROSSTRAIN_PYTHON: executable, CUDA_VISIBLE_DEVICES: "" };
    const run = (program: string, ...args: string[]) =>
      spawnSync(program, args, { cwd: folder, env, encoding: "utf8" });

    const checked = run("crosstrain-pack/check-gpu.sh", "--device", "cpu", "--quick");
    expect(checked.status, checked.stderr).toBe(0);
    expect(checked.stdout).toMatch(/curriculum +20 +640/);
    const { checks } = JSON.parse(readFileSync(join(folder, "gpu-check/checks.json"), "utf8"));
    expect(new Set(checks.map(({ passed }) => passed))).toEqual(new Set([true]));
    expect(existsSync(join(folder, ".cache/crosstrain"))).toBe(false);

    const whichEngine = `root=crosstrain-pack; . $root/environment.sh; "$CROSSTRAIN_PYTHON" -c 'import _quickjs as q; print(q.__file__)'`;
    expect(run("/bin/sh", "-c", whichEngine).stdout).toContain("crosstrain-pack/python/_quickjs");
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
      const sampled = run("crosstrain-pack/crosstrain", "sample", task, "--settings", "{}");
      expect(sampled.status, sampled.stderr).toBe(0);
      const inPython = `root=$PWD/crosstrain-pack; . "$root/environment.sh"; "$CROSSTRAIN_PYTHON" -c "$0" ${task}`;
      expect(run("/bin/sh", "-c", inPython, SCORE_A_SOLUTION)).toMatchObject({ stdout: "1\n", stderr: "" });
    }
  },
);
