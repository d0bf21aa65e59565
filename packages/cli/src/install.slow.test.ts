/** Each way that a user gets the package, into an empty folder. */
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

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

function installed(source: string): string {
  const project = join(tempFolder(), "my project");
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

test("from a tarball they work too, with the smoke study and a wheel of each Python package", async () => {
  const packed = tempFolder();
  run(repository, "npm", "ci", "--prefer-offline", "--ignore-scripts");
  run(repository, "npm", "pack", "--pack-destination", packed);
  const project = installed(join(packed, readdirSync(packed)[0]));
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
