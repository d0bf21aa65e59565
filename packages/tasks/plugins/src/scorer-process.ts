/**
 * Scores for a JavaScript plug-in: a line with its code, then a line for each request. A thread watches, and past a
 * limit replies in the scorer's place and ends the process, with all that it started.
 */
import { writeSync } from "node:fs";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { Worker } from "node:worker_threads";
import { replyToScore, type ScoreRequest } from "@crosstrain/catalog";
import type { Task } from "@crosstrain/core";
import { SMALL_THREAD } from "@crosstrain/files";
import { type PluginCode, runPlugin } from "./run-plugin.ts";

const CHANNEL = 3;

/** `busy` holds the number of the request at hand. Whoever clears it gives the reply. */
const WATCHDOG = `
const { workerData: { busy, seconds, megabytes, caller } } = require("node:worker_threads");
const usage = () => {
  const { user, system } = process.cpuUsage();
  return [performance.now() / 1e3, (user + system) / 1e6, process.memoryUsage.rss() / 1e6];
};
let watched, start;
setInterval(() => {
  if (process.ppid !== caller) process.kill(-process.pid, "SIGKILL");
  const serial = Atomics.load(busy, 0);
  if (serial === 0) return;
  if (serial !== watched) [watched, start] = [serial, usage()];
  const [clock, cpu, memory] = usage().map((now, index) => now - start[index]);
  const [stopped, cause] =
    memory > megabytes ? ["scorer_out_of_memory", megabytes + " MB"]
    : cpu > seconds ? ["scorer_out_of_time", seconds + " CPU-seconds"]
    : clock > 6 * seconds ? ["scorer_out_of_time", 6 * seconds + " seconds"]
    : [];
  if (!stopped || Atomics.compareExchange(busy, 0, serial, 0) !== serial) return;
  try {
    require("node:fs").writeSync(${CHANNEL}, JSON.stringify({ stopped, cause: "took more than " + cause }) + "\\n");
  } finally {
    process.kill(-process.pid, "SIGKILL");
  }
}, 50);
`;

const [seconds, megabytes, caller] = process.argv.slice(2).map(Number);
const busy = new Int32Array(new SharedArrayBuffer(4));
const workerData = { busy, seconds, megabytes, caller };
new Worker(WATCHDOG, { eval: true, execArgv: [], resourceLimits: SMALL_THREAD, workerData }).unref();

let tasks: Task[] | undefined;
let serial = 0;
try {
  for await (const line of createInterface({ input: new Socket({ fd: CHANNEL, writable: false }) })) {
    if (!tasks) {
      tasks = (await runPlugin(JSON.parse(line) as PluginCode)).flatMap((family) => family.tasks);
      continue;
    }
    Atomics.store(busy, 0, ++serial);
    const reply = replyToScore(tasks, JSON.parse(line) as ScoreRequest);
    if (Atomics.exchange(busy, 0, 0) === serial) writeSync(CHANNEL, `${JSON.stringify(reply)}\n`);
  }
} finally {
  process.kill(-process.pid, "SIGKILL");
}
