import { appendFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { FailureError } from "@crosstrain/core";
import type { Complain } from "@crosstrain/files";
import { runSupervised } from "../process/supervised-process.ts";
import type { StageJob, StageOutcome } from "../stage-kind.ts";
import { filledIn, type Placeholder } from "./arguments.ts";
import { checkHeldOut, type Handing, writeHeldOut } from "./handed-rows.ts";
import { type Program, refuseChangedFiles, statOf } from "./named-files.ts";

/** Within a stage's folder: `{out}`, which is the program's alone. */
export const OUT = "out";

const SCRIPT = /^[^-=\s][^=\s]*\.(?:py|sh|[cm]?[jt]s|R|jl)$/;
const LINES_SHOWN = 8;

export function outcomeOf(settings: object, device = "cpu", wallSeconds = 0): StageOutcome {
  const compute = { steps: 0, rollouts: 0, tokens: 0 };
  return { device, wallSeconds, compute, settings: { ...settings }, curves: [], warnings: [] };
}

function locate(program: string, home: string): string | undefined {
  const folders = program.includes("/") ? ["."] : (process.env.PATH ?? "").split(delimiter);
  return folders
    .map((folder) => resolve(home, folder, program))
    .find((path) => statOf(path)?.isFile() && statOf(path)!.mode & 0o111);
}

export function checkProgram(settings: Program & Handing, home: string, complain: Complain): void {
  const [program = "", script = ""] = settings.run;
  const exists = (path: string): boolean => statOf(resolve(home, path)) !== undefined;
  if (!locate(program, home)) {
    const fault = exists(program)
      ? "cannot be run as it stands. Put its interpreter before it, or make it executable and give its path"
      : "is neither on the PATH nor a path from the study's folder";
    throw complain(["run"], `starts with ${program}, which ${fault}.`);
  }
  if (SCRIPT.test(script) && !exists(script))
    throw complain(["run"], `names ${resolve(home, script)}, which does not exist.`);
  const missing = settings.files.find((path) => !exists(path));
  if (missing) throw complain(["files"], `names ${resolve(home, missing)}, which does not exist.`);
  checkHeldOut(settings, complain);
}

/** Runs in the study's folder, and in the user's own environment. */
export async function runProgram(
  settings: Program & Handing,
  values: Partial<Record<Placeholder, string>>,
  { folder, seed, data, machine, slot, signal }: StageJob<unknown>,
): Promise<StageOutcome> {
  await refuseChangedFiles(settings, data);
  const [out, logFile] = [join(folder, OUT), join(folder, "stage.log")];
  await mkdir(out, { recursive: true });
  const heldOut = await writeHeldOut(folder, settings, data);
  const [program, ...args] = filledIn(settings.run, { ...values, ...heldOut, seed: String(seed), out });
  const log = (line: string): void => {
    try {
      appendFileSync(logFile, `${line}\n`);
    } catch {
      // On a full disk, the program's own error says more than ours would.
    }
  };
  log(JSON.stringify([program, ...args]));

  const began = performance.now();
  const ending = await runSupervised([locate(program!, data.home) ?? `./${program}`, ...args], {
    cwd: data.home,
    env: {
      ...process.env,
      ...machine.variables(slot),
      ...(machine.device === "cpu" && { CUDA_VISIBLE_DEVICES: "" }),
    },
    logFile,
    signal,
    onLine: log,
  });
  // A program that is asked to stop may save its work and end well, with its training half done.
  signal.throwIfAborted();
  if (ending.status !== 0) {
    const how = ending.signal ? `was killed by ${ending.signal}` : `ended with status ${ending.status}`;
    const said = stripVTControlCharacters(ending.complaint)
      .split(/[\r\n]+/)
      .slice(-LINES_SHOWN)
      .filter(Boolean);
    const name = settings.run.slice(0, SCRIPT.test(args[0] ?? "") ? 2 : 1).join(" ");
    throw new FailureError([`${name} ${how}.`, ...said, `Its log is ${logFile}.`].join("\n"));
  }
  const device = machine.device === "cuda" ? "cuda" : "cpu";
  return outcomeOf(settings, device, Math.round(performance.now() - began) / 1000);
}
