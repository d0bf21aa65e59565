import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { CLI } from "./cli.ts";

/** `CROSSTRAIN_KILLS=20` is the full trial. Each kill waits for a lock to lapse, so the default is small. */
const KILLS = Number(process.env.CROSSTRAIN_KILLS ?? 2);

export interface KillTrial {
  /** Makes a fresh starting point, and gives the command to run on it. */
  begin(): Promise<{ args: string[]; env?: NodeJS.ProcessEnv }>;
  /** Throws if a kill has left anything lost or corrupted. */
  checkKilled(): Promise<void>;
  /** What a finished run has made. */
  outcome(): Promise<unknown>;
  /** How long the lock of a killed run lasts. */
  pauseMs: number;
}

/** True if it was killed. */
async function run(
  { args, env }: Awaited<ReturnType<KillTrial["begin"]>>,
  killAfterMs?: number,
): Promise<boolean> {
  const child = spawn(process.execPath, [CLI, ...args], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
    timeout: killAfterMs,
    killSignal: "SIGKILL",
  });
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const [status, signal] = await once(child, "close");
  if (signal === null) expect(status, stderr).toBe(0);
  return signal !== null;
}

/** Kills a command at random moments and runs it again, and holds every ending against an unbroken run's. */
export async function survivesKills({ begin, checkKilled, outcome, pauseMs }: KillTrial): Promise<void> {
  const unbroken = await begin();
  const began = performance.now();
  await run(unbroken);
  const span = performance.now() - began;
  const expected = await outcome();
  for (let kills = 0; kills < KILLS;) {
    const command = await begin();
    while (await run(command, kills < KILLS ? Math.ceil(Math.random() * span) : undefined)) {
      kills++;
      await setTimeout(pauseMs);
      await checkKilled();
    }
    expect(await outcome()).toEqual(expected);
  }
}
