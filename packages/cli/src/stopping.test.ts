import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withFolderLock } from "@crosstrain/files";
import { CLI, runCli, tempFolder } from "@crosstrain/testing";
import { expect, onTestFinished, test, vi } from "vitest";

const onLinux = test.skipIf(process.platform !== "linux");

function fileWith(name: string, content: string): string {
  const file = join(tempFolder(), name);
  writeFileSync(file, content);
  return file;
}

const tiny = () => fileWith("tiny.yaml", "configs: {gcd: {task: omega/gcd, rows: {train: 5}}}");

/** Starts a command on a task whose generator never returns, and waits until it is stuck there. */
async function stuck(...args: string[]) {
  const plugin = fileWith(
    "stuck.mjs",
    `export default [{
      id: "test/stuck", problemKind: "stuck", ability: "other", settings: {}, levels: { easy: {}, hard: {} }, baselines: {},
      generate() { console.error("stuck"); for (;;); },
      canonical: String, size: Number, prompt: String, parse: Number, groundTruth: String,
      solve: () => ({ text: "" }), score: () => ({}),
    }];`,
  );
  const child = spawn(process.execPath, [CLI, ...args], {
    env: { ...process.env, CROSSTRAIN_PLUGINS: plugin },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  let said = "";
  child.stderr.on("data", (chunk) => (said += chunk));
  await vi.waitUntil(() => said.includes("stuck\n") || child.stderr.closed, { timeout: 120_000 });
  expect(said).toMatch(/^stuck$/m);
  return child;
}

const STUCK_DATA = "{configs: {a: {task: test/stuck, rows: {train: 1, test: 1}}}}";

test("a busy build keeps its lock fresh, stops on a signal, and is followed at once by the next", async () => {
  const out = tempFolder();
  const child = await stuck("build", fileWith("stuck.yaml", STUCK_DATA), "--out", out);
  const lock = join(out, ".crosstrain-lock");
  utimesSync(lock, 0, 0);
  const take = () => withFolderLock(out, async () => "taken", { waitSeconds: 0, writesAlone: true });
  await expect(take()).rejects.toThrow(/Another crosstrain run/);
  // That is for runs on other machines, which cannot ask after the process.
  await vi.waitFor(() => expect(statSync(lock).mtimeMs).toBeGreaterThan(0), {
    timeout: 20_000,
    interval: 200,
  });

  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  await expect(withFolderLock(out, async () => 0, { waitSeconds: 0 })).rejects.toThrow(/Another/);
  expect(await take()).toBe("taken");
  expect(existsSync(lock)).toBe(false);
});

const stuckStudy = () =>
  fileWith(
    "study.yaml",
    `name: stuck
data: ${JSON.stringify(fileWith("stuck.yaml", STUCK_DATA))}
bases: {base: {kind: model, model: ${JSON.stringify(tempFolder())}}}
conditions: {base: [base]}
evaluations: {a: {config: a}}`,
  );

test("a command that tidies up on a signal still ends when it is too busy to", async () => {
  const child = await stuck("study", stuckStudy(), "--out", tempFolder());
  const [said, ended] = [once(child.stderr, "data"), once(child, "exit")];
  child.kill("SIGTERM");
  expect(String(await said)).toContain("Stopped");
  expect(await ended).not.toEqual([0, null]);
});

test("a supervised command does not outlive its supervisor", async () => {
  const child = await stuck("study", stuckStudy(), "--out", tempFolder());
  child.kill("SIGKILL");
  // The busy process holds this pipe too.
  await once(child.stderr, "close");
});

onLinux("a full standard output gets a message", () => {
  const { status, stderr } = runCli(["sample", "omega/gcd", "--json"], {
    stdio: ["ignore", openSync("/dev/full", "w"), "pipe"],
  });
  expect([status, stderr]).toEqual([
    1,
    "crosstrain: No room left to write standard output. Free some disk space and run again.\n",
  ]);
});

onLinux("Parquet is written under a cap on virtual memory", () => {
  const out = tempFolder();
  const command = [process.execPath, CLI, "build", tiny(), "--format", "parquet", "--out", out];
  const { status, stderr } = spawnSync("/bin/sh", ["-c", 'ulimit -v 8000000; exec "$@"', "sh", ...command], {
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([0, ""]);
  expect(readdirSync(join(out, "gcd"))).toEqual(["train-00000-of-00001.parquet"]);
});
