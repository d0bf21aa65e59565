/** Each way that a user gets the package, into an empty folder. */
import { execFileSync, spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { beforeAll, describe, expect, test } from "vitest";

// npm tells the scripts that it runs about their own project, which would mislead a second npm.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|NX_|GIT_|FORCE_COLOR)/.test(name),
  ),
);

function run(cwd: string, command: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** The working tree as a commit would hold it. Packing in the checkout would rebuild a dist/ that is in use. */
const repository = tempFolder("file");
const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
  cwd: ROOT,
});
for (const file of String(listed).split("\0"))
  if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));

function installed(source: string, parent = tempFolder()): string {
  const project = join(parent, "my project");
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  run(project, "npm", "install", "--prefer-offline", "--no-audit", source);
  return project;
}

function expectToWork(project: string): void {
  expect(run(project, "npx", "--no", "crosstrain", "build", "--scale", "0.01")).toContain("checked rows");
  run(project, "npx", "--no", "crosstrain", "verify", "datasets/out");
  const program = `import { score } from "crosstrain";
    const acc: number = score("omega/gcd", "6", "\\\\boxed{6}").acc;
    // @ts-expect-error The types must be real ones.
    export const wrong = () => score(6);
    console.log(acc);`;
  writeFileSync(join(project, "main.mts"), program);
  const compiler = join(ROOT, "node_modules/typescript/bin/tsc");
  run(project, "node", compiler, "--strict", "--skipLibCheck", "--module", "nodenext", "main.mts");
  expect(run(project, "node", "main.mjs")).toBe("1\n");
}

test("from a git URL, the command and the typed library work", () => {
  run(repository, "git", "init", "--quiet");
  run(repository, "git", "add", ".");
  run(repository, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "All");
  const project = installed(`git+file://${repository}`);
  expectToWork(project);
  expect(run(project, "npx", "--no", "crosstrain", "study", "smoke", "--dry-run")).toContain("with-dfs");
});

describe("from a tarball", () => {
  const packed = tempFolder("file");
  let project: string;
  beforeAll(() => {
    run(repository, "npm", "ci", "--prefer-offline", "--ignore-scripts");
    run(repository, "npm", "pack", "--pack-destination", packed);
    project = installed(join(packed, readdirSync(packed)[0]), packed);
  });

  test("they work too, with the smoke study and a wheel of each Python package", async () => {
    expectToWork(project);
    run(project, "npx", "--no", "crosstrain", "study", "smoke", "--device", "cpu");
    expect(existsSync(join(project, "runs/smoke/report.html"))).toBe(true);

    const [dev, trainer] = [await pythonEnvironment("dev"), await pythonEnvironment("trainer")];
    for (const name of ["rewards-python", "trainer"]) {
      const source = `node_modules/crosstrain/packages/${name}`;
      run(project, dev.executable, "-m", "build", "--no-isolation", "--wheel", "--outdir", "wheels", source);
    }
    // That environment holds their dependencies and neither package, which spares a second download of PyTorch.
    const wheels = readdirSync(join(project, "wheels")).map((name) => join("wheels", name));
    for (const wheel of wheels) run(project, trainer.executable, "-m", "zipfile", "-e", wheel, "site");
    const checks = ["-m", "crosstrain_trainer.checks", "--device", "cpu", "--quick", "--out", "checked"];
    run(project, "env", "PYTHONPATH=site", trainer.executable, ...checks);
  });

  test.each([
    ["typescript-task", "mine/digit-sum", ["--plugin", "digit-sum.ts"]],
    ["python-task", "mine/letter-count", ["--plugin", "letter_count.py"]],
    ["reasoning-gym-task", "reasoning-gym/chain_sum", []],
  ])("the example %s goes from sample to a report", (name, task, plugin) => {
    const folder = join(project, name);
    cpSync(join(project, "node_modules/crosstrain/examples", name), folder, { recursive: true });
    const crosstrain = (...args: string[]) => run(folder, "../node_modules/.bin/crosstrain", ...args);
    const read = (file: string) => readFileSync(join(folder, file), "utf8");

    const row = JSON.parse(crosstrain("sample", task, "--json", ...plugin));
    crosstrain("build", "recipe.yaml", "--out", "data", "--scale", "0.1");
    expect(JSON.parse(crosstrain("verify", "data", "--json", ...plugin))).toMatchObject({
      ok: true,
      rows: 110,
    });
    const rollouts = [row.solution, "<answer>none</answer>"].map((completion) =>
      JSON.stringify({ ...row, completion }),
    );
    writeFileSync(join(folder, "rollouts.jsonl"), rollouts.join("\n"));
    expect(crosstrain("score", "rollouts.jsonl", ...plugin)).toContain("50.0%");

    appendFileSync(join(folder, "study.yaml"), "defaults: { sft: { steps: 10 } }\n");
    crosstrain("study", "study.yaml", "--seeds", "1", "--device", "cpu", "--threads", "1", "--out", "run");
    const { question, comparisons } = JSON.parse(read("run/results.json"));
    expect(comparisons).not.toHaveLength(0);
    crosstrain("report", "run/results.json", "--out", "report.html", ...plugin);
    expect(read("report.html")).toContain(question);
  });
});
