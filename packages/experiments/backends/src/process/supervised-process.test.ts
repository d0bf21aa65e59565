import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { runSupervised } from "./supervised-process.ts";

const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim());

test("passes arguments untouched, and gives the lines, the status and the log", async () => {
  const logFile = join(tempFolder(), "log");
  const lines = [];
  const command = ["sh", "-c", 'echo "$1"; echo oops >&2; exit 3', "sh", "$(a) 'b' ; c"];
  const ending = await runSupervised(command, {
    env: process.env,
    logFile,
    onLine: (line) => lines.push(line),
  });
  expect(lines).toEqual(["$(a) 'b' ; c"]);
  expect(ending).toEqual({ status: 3, signal: null, complaint: "oops" });
  expect(readFileSync(logFile, "utf8")).toBe("oops\n");
});

test("a stopped command may tidy up first", async () => {
  const stopper = new AbortController();
  const lines = [];
  const script = "trap 'echo saved; exit 1' TERM; echo ready; while :; do sleep 0.1; done";
  const onLine = (line) => void (lines.push(line), stopper.abort());
  await runSupervised(["sh", "-c", script], { env: process.env, signal: stopper.signal, onLine });
  expect(lines).toEqual(["ready", "saved"]);
});

test("a killed runner leaves nothing behind, not even a grandchild that ignores SIGTERM", async () => {
  const script = `
    import { runSupervised } from "./packages/experiments/backends/src/process/supervised-process.ts";
    await runSupervised(["sh", "-c", "(trap '' TERM; exec sleep 100) & echo $$ $!; wait"], { env: process.env, onLine: console.log });`;
  const runner = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], {
    cwd: ROOT,
  });
  const pids = String(await once(runner.stdout, "data")).match(/\d+/g);
  expect(pids.map(isAlive)).toEqual([true, true]);
  runner.kill("SIGKILL");
  await expect.poll(() => pids.map(isAlive), { timeout: 60_000, interval: 250 }).toEqual([false, false]);
});
