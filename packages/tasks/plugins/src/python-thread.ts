/** The thread behind `hostBridge`: it starts the host, and passes lines both ways. It must answer every request. */
import { spawn } from "node:child_process";
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Duplex, Readable, Writable } from "node:stream";
import { workerData } from "node:worker_threads";
import { FailureError, InputError, messageOf, quote } from "@crosstrain/core";
import { pythonEnvironment } from "@crosstrain/environments";
import { productPath } from "@crosstrain/files";
import type { BridgeData, PythonHost } from "./host-bridge.ts";
import { packageVariables, WATCH_FILES } from "./package-variables.ts";
import type { PluginCode } from "./run-plugin.ts";

type Ask = (request: string) => Promise<string>;

const { host, port, replied } = workerData as BridgeData;

/** This thread's `process.stderr` goes through the caller's, which is asleep. */
function onNotice(message: string): void {
  writeSync(2, `${message}\n`);
}

/** Gives undefined once the process has ended, which is how its streams' errors are reported too. */
function converse(input: Writable, output: Readable): (request: string) => Promise<string | undefined> {
  const reader = createInterface({ input: output }).on("error", () => undefined);
  input.on("error", () => undefined);
  const lines = reader[Symbol.asyncIterator]();
  return async (request) => {
    input.write(`${request}\n`);
    return (await lines.next().catch(() => undefined))?.value as string | undefined;
  };
}

async function startPython({ needs, environment }: PythonHost): Promise<Ask> {
  const python = environment ?? (await pythonEnvironment("rewards", { onNotice }));
  // Python would order a set of strings differently in each process, and rows would not repeat.
  const env = {
    ...python.env,
    ...(await packageVariables(needs, python, { onNotice })),
    ...WATCH_FILES,
    PYTHONHASHSEED: "0",
  };
  const child = spawn(python.executable, ["-P", "-m", "crosstrain_rewards.hosting"], {
    env,
    stdio: ["pipe", "pipe", "inherit"],
  }).on("error", () => undefined);
  const ask = converse(child.stdin, child.stdout);
  return async (request) => {
    const reply = await ask(request);
    if (reply === undefined) throw new FailureError("The Python that hosts tasks and scorers ended.");
    return reply;
  };
}

/** The defaults are those of `crosstrain_rewards.hosting.watchdog`. */
function limit(name: string, fallback: number): string {
  const value = process.env[name] || String(fallback);
  if (Number(value) > 0) return value;
  throw new InputError(`${name} must be a number above 0, not ${quote(value)}.`);
}

function startJavaScript(plugin: PluginCode): Ask {
  const limits = [limit("CROSSTRAIN_SCORER_SECONDS", 5), limit("CROSSTRAIN_SCORER_MEGABYTES", 1000)];
  const start = (): ReturnType<typeof converse> => {
    const script = productPath("dist/scorer-process.js");
    const channel = spawn(process.execPath, [script, ...limits, String(process.pid)], {
      detached: true,
      stdio: ["ignore", 2, 2, "pipe"],
    }).on("error", () => undefined).stdio[3] as Duplex;
    channel.write(`${JSON.stringify(plugin)}\n`);
    return converse(channel, channel);
  };
  let ask: ReturnType<typeof converse> | undefined;
  return async (request) => {
    const reply =
      (await (ask ??= start())(request)) ??
      JSON.stringify({ stopped: "scorer_crashed", cause: "ended its process" });
    if (reply.startsWith('{"stopped"')) {
      ask = undefined;
      const { task, cause } = { ...JSON.parse(request), ...JSON.parse(reply) } as Record<string, string>;
      onNotice(`The scorer of ${task} ${cause} on a reply, and was stopped.`);
    }
    return reply;
  };
}

const start = async (): Promise<Ask> => ("code" in host ? startJavaScript(host) : startPython(host));
let started: Promise<Ask> | undefined;

port.on("message", async (request: string) => {
  const reply = await (started ??= start())
    .then((ask) => ask(request))
    .catch((error: unknown) =>
      JSON.stringify({ error: messageOf(error), kind: error instanceof InputError ? "input" : "failure" }),
    );
  port.postMessage(reply);
  Atomics.store(replied, 0, 1);
  Atomics.notify(replied, 0);
});
