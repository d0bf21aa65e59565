/** Runs a Python module that keeps to the trainer's protocol (docs/models.md): a spec in, events and files out. */
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FailureError, InputError } from "@crosstrain/core";
import type { EnvironmentName } from "@crosstrain/environments";
import { checkSchema, complainAt, writeAtomic } from "@crosstrain/files";
import { z } from "zod";
import { readCurves } from "../curves.ts";
import { runForked } from "./python-fork-server.ts";
import type { Machine } from "./machine.ts";
import type { StageJob, StageOutcome } from "../stage-kind.ts";
import { type Ending, runSupervised } from "./supervised-process.ts";

export interface PythonModule {
  environment: EnvironmentName;
  name: string;
  /** Libraries that are slow to import. Its stages on a CPU are then forks of one process that has them. */
  preload?: string[];
}

export type PythonJob = Pick<StageJob<unknown>, "folder" | "machine" | "slot" | "signal" | "onStep">;

/** `key` is the path of the spec's key at fault, if one is. `detail` is the message without the file's name or that key. */
const faultSchema = z.object({
  code: z.string(),
  message: z.string(),
  key: z.array(z.union([z.string(), z.number()])).default([]),
  detail: z.string().optional(),
});

export type SpecFault = Required<z.infer<typeof faultSchema>>;

const eventSchema = z.discriminatedUnion("event", [
  z.object({
    event: z.enum(["start", "progress"]),
    step: z.number(),
    steps: z.number(),
    secondsLeft: z.number().nullish(),
  }),
  faultSchema.extend({ event: z.literal("error"), spec: z.string().optional() }),
]);

const resultSchema = z.object({
  device: z.string(),
  seconds: z.number(),
  cpuSeconds: z.number().optional(),
  steps: z.int().default(0),
  rollouts: z.int().default(0),
  tokens: z.int().default(0),
  keptStep: z.int().nullish(),
  warnings: z.array(z.string()).default([]),
  spec: z.record(z.string(), z.unknown()).default({}),
});

/** torchrun exits 1 whatever its ranks did, so the code decides whose fault it is. */
const WORK_FAILURES = new Set(["nan_loss", "out_of_memory", "system", "stopped"]);

/** Libraries and launchers print lines of their own. */
function parseEvent(line: string): z.infer<typeof eventSchema> | undefined {
  try {
    return eventSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function explainCrash({ status, signal, complaint }: Ending): string {
  if (signal === "SIGKILL" || status === 137) {
    return "The trainer was killed, as happens when memory runs out. Use fewer --jobs or a smaller batch.";
  }
  return `The trainer ended with ${signal ?? `status ${status}`}.\n${complaint}`;
}

function launchCommand(executable: string, { launcher, ranks }: Machine): string[] {
  if (launcher) return ["/bin/sh", "-c", `${launcher} "$@"`, "launcher"];
  if (ranks === 1) return [executable];
  return [executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node", String(ranks)];
}

/** The objection to each of the specs, from one process. */
async function faultsOf(
  module: PythonModule,
  specs: object[],
  machine: Machine,
): Promise<(SpecFault | undefined)[]> {
  const { executable, env } = await machine.python(module.environment);
  const folder = await mkdtemp(join(tmpdir(), "crosstrain-"));
  try {
    const files = specs.map((_, index) => join(folder, `spec-${index}.json`));
    await Promise.all(files.map((file, index) => writeFile(file, JSON.stringify(specs[index]))));
    const faults = new Map<string | undefined, SpecFault>();
    const ending = await runSupervised([executable, "-m", module.name, "--check", ...files], {
      env,
      onLine(line) {
        const event = parseEvent(line);
        if (event?.event !== "error") return;
        const { code, message, key, detail = message } = event;
        faults.set(event.spec, { code, message, key, detail });
      },
    });
    if (ending.status !== 0 && faults.size === 0) throw new FailureError(explainCrash(ending));
    return files.map((file) => faults.get(file) ?? faults.get(undefined));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

interface CheckRound {
  specs: object[];
  started: boolean;
  faults: Promise<(SpecFault | undefined)[]>;
}

/** For each machine and module, the last round of checks. */
const lastRounds = new WeakMap<Machine, Map<string, CheckRound>>();

/** Specs that come while a round runs share the next one, since a process takes seconds to start. */
function joinRound(module: PythonModule, spec: object, machine: Machine): CheckRound {
  const rounds = lastRounds.get(machine) ?? new Map<string, CheckRound>();
  lastRounds.set(machine, rounds);
  const key = `${module.environment} ${module.name}`;
  const last = rounds.get(key);
  if (last && !last.started) {
    last.specs.push(spec);
    return last;
  }
  const round: CheckRound = {
    specs: [spec],
    started: false,
    faults: Promise.allSettled([last?.faults, machine.python(module.environment)]).then(() => {
      round.started = true;
      return faultsOf(module, round.specs, machine);
    }),
  };
  rounds.set(key, round);
  return round;
}

/** The module's objection to a spec's keys and values, if it has one. It trains nothing. */
export async function checkSpec(
  module: PythonModule,
  spec: object,
  machine: Machine,
): Promise<SpecFault | undefined> {
  const round = joinRound(module, spec, machine);
  const place = round.specs.length - 1;
  return (await round.faults)[place];
}

/** Runs or resumes a spec in the job's folder. The outcome's `settings` are the whole spec, defaults included. */
export async function runPythonStage(
  module: PythonModule,
  spec: object,
  { folder, machine, slot, signal, onStep }: PythonJob,
  { distributed }: { distributed: boolean },
): Promise<StageOutcome> {
  const { executable, env } = await machine.python(module.environment);
  const specFile = join(folder, "spec.json");
  const logFile = join(folder, "stage.log");
  await writeAtomic(specFile, `${JSON.stringify(spec, null, 2)}\n`);

  let reported: Error | undefined;
  const began = performance.now();
  const start = distributed ? launchCommand(executable, machine) : [executable];
  const options = {
    // TRL would report each trainer that it starts to the Hub.
    env: { HF_HUB_DISABLE_TELEMETRY: "1", ...env, ...machine.variables(slot) },
    logFile,
    signal,
    onLine(line: string) {
      const event = parseEvent(line);
      if (event?.event === "error") {
        reported ??= new (WORK_FAILURES.has(event.code) ? FailureError : InputError)(event.message);
      } else if (event) {
        onStep({ step: event.step, steps: event.steps, secondsLeft: event.secondsLeft ?? undefined });
      }
    },
  };
  // Neither CUDA nor macOS's system libraries survive a fork.
  const forks = start.length === 1 && machine.device !== "cuda" && process.platform === "linux";
  const ending = await (forks && module.preload
    ? runForked({ command: [executable, module.name, ...module.preload], specFile, ...options })
    : runSupervised([...start, "-m", module.name, specFile], options));
  if (ending.status !== 0) {
    throw reported ?? new FailureError(`${explainCrash(ending)}\nIts log is ${logFile}.`);
  }

  const resultFile = join(folder, "result.json");
  const text = await readFile(resultFile, "utf8").catch(() => {
    throw new FailureError(
      `The stage ended without writing ${resultFile}. Every machine must share that folder.`,
    );
  });
  const result = checkSchema(resultSchema, JSON.parse(text), complainAt(resultFile));
  return {
    device: result.device,
    // The module counts earlier attempts, but not the time that it takes to load.
    wallSeconds: Math.max(result.seconds, Math.round(performance.now() - began) / 1000),
    cpuSeconds: result.cpuSeconds,
    compute: { steps: result.steps, rollouts: result.rollouts, tokens: result.tokens },
    settings: result.spec,
    curves: await readCurves(join(folder, "metrics.jsonl")),
    warnings: result.warnings,
    keptStep: result.keptStep ?? undefined,
  };
}
