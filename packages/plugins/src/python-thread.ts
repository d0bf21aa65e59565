/** The thread behind `pythonBridge`: it starts Python, and passes lines both ways. It must answer every request. */
import { spawn } from "node:child_process";
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { workerData } from "node:worker_threads";
import { FailureError, InputError, messageOf } from "@crosstrain/core";
import { pythonEnvironment } from "@crosstrain/environments";
import { packageVariables } from "./package-variables.ts";
import type { BridgeData } from "./python-bridge.ts";

const { needs, port, replied } = workerData as BridgeData;

/** This thread's `process.stderr` goes through the caller's, which is asleep. */
function onNotice(message: string): void {
  writeSync(2, `${message}\n`);
}

async function startPython(): Promise<(request: string) => Promise<string>> {
  const python = await pythonEnvironment("rewards", { onNotice });
  // Python would order a set of strings differently in each process, and rows would not repeat.
  const env = {
    ...python.env,
    ...(await packageVariables(needs, python, { onNotice })),
    PYTHONHASHSEED: "0",
  };
  const child = spawn(python.executable, ["-P", "-m", "crosstrain_rewards.hosting"], {
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  // Either error ends the lines below, which reports it.
  child.on("error", () => undefined).stdin.on("error", () => undefined);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return async (request) => {
    child.stdin.write(`${request}\n`);
    const { done, value } = await lines.next();
    if (!done) return value;
    const { task, path } = JSON.parse(request) as { task?: string; path?: string };
    throw new FailureError(`Python ended while it worked for ${task ?? path ?? "reasoning-gym"}.`);
  };
}

let python: ReturnType<typeof startPython> | undefined;

port.on("message", async (request: string) => {
  const reply = await (python ??= startPython())
    .then((ask) => ask(request))
    .catch((error: unknown) =>
      JSON.stringify({ error: messageOf(error), kind: error instanceof InputError ? "input" : "failure" }),
    );
  port.postMessage(reply);
  Atomics.store(replied, 0, 1);
  Atomics.notify(replied, 0);
});
