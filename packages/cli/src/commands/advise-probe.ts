/** `advise --probe`: its flags, and its advice as text. */
import type { ProbeAdvice } from "@crosstrain/advisor";
import { counted, InputError, percent } from "@crosstrain/core";
import type { ProbeOptions } from "@crosstrain/probe";
import { type Command, Option } from "commander";
import { oneOf, wholeNumber } from "../arguments.ts";
import type { PluginFlags } from "../plugin-option.ts";
import { withStopSignal } from "../stop-signal.ts";
import { print, printJson, printTable } from "../terminal.ts";
import { rateText } from "./rate-text.ts";
import { statusLine } from "./status-line.ts";

export interface ProbeFlags
  extends
    PluginFlags,
    Pick<
      ProbeOptions,
      "model" | "steps" | "count" | "maxNewTokens" | "runs" | "device" | "jobs" | "threads" | "python"
    > {
  target: string;
  candidate?: string[];
  probe?: boolean;
  out?: string;
  json?: boolean;
}

export const PROBE_NAMES = `With --probe, a file of rows, or a task, with a level or difficulty or without: omega/gcd:easy, omega/gcd:2.
  Or a study's keys for one: "{ task: omega/comp, difficulty: 0, rows: { train: 1000 } }".`;

const LABEL_FLAGS = [
  "data",
  "trainedOn",
  "rollouts",
  "task",
  "encoding",
  "evidence",
  "threshold",
  "seed",
  "lenient",
  "saveEvidence",
];

function probeOnlyOptions(): Option[] {
  const counting = (flags: string, description: string): Option =>
    new Option(flags, description).argParser(wholeNumber(1));
  return [
    new Option("--model <id>", "probe with this Hugging Face model or folder (default: small-gpt)"),
    counting("--steps <n>", "steps of each run (default: 2000, or 100 with --model)"),
    counting("--max-new-tokens <n>", "the longest reply of --model (default: 256)"),
    new Option("--runs <dir>", "where to keep the probe's work (default: runs/probe)"),
    new Option("--device <device>", "auto, cpu or cuda").argParser(oneOf(["auto", "cpu", "cuda"])),
    counting("--jobs <n>", "runs to train side by side"),
    counting("--threads <n>", "CPU threads of each run"),
    new Option("--python <path>", "use this interpreter, and install nothing"),
  ];
}

export function addProbeOptions(command: Command): void {
  command.optionsGroup("Probing:");
  command.addOption(
    new Option("--probe", "train once with each candidate: the screening round of crosstrain mix").conflicts(
      LABEL_FLAGS,
    ),
  );
  for (const option of probeOnlyOptions()) command.addOption(option);
  command.optionsGroup("");
}

export function refuseStrayProbeFlags(flags: ProbeFlags): void {
  const stray = probeOnlyOptions().find((option) => option.attributeName() in flags);
  if (stray && !flags.probe) throw new InputError(`${stray.long} is for a probe. Add --probe.`);
}

async function printProbeAdvice(advice: ProbeAdvice): Promise<void> {
  const { signedAmount, signedInterval } = await import("@crosstrain/results");
  const { confirmingCommand, nextStepInWords, predictionInWords } = await import("@crosstrain/advisor");
  const { target, candidates, record } = advice;
  const { alone } = candidates[0]!.reading;
  const hasModel = candidates.some(({ solvability }) => solvability);
  await print(`${predictionInWords(advice)}\n`);
  await printTable(
    ["Candidate", "Verdict", "Change (95% interval)", "Accuracy", ...(hasModel ? ["Its own pass@1"] : [])],
    candidates.map(({ task, verdict, change, reading: { mixed }, solvability }) => [
      task,
      verdict.replace("-", " "),
      `${signedAmount(change.mean)} (${signedInterval(change)})`,
      percent(mixed.accuracy),
      ...(solvability ? [rateText(solvability)] : []),
    ]),
  );
  await print(
    [
      `\nAccuracy is on ${counted(target.problems, "validation problem")}. ` +
        `The target alone reached ${percent(alone.accuracy)}.`,
      ...candidates.map(({ task, reason }) => `${task}: ${reason}`),
      "",
      ...record,
      "",
      nextStepInWords(advice),
      `To find the best mix from these runs on, and confirm it: ${confirmingCommand(advice)}`,
    ].join("\n"),
  );
}

export async function probeAdvice(flags: ProbeFlags): Promise<ProbeAdvice> {
  const {
    candidate: candidates = [],
    plugin: plugins,
    requirement: requirements,
    out,
    json,
    probe: _,
    ...options
  } = flags;
  if (out !== undefined) (await import("@crosstrain/report")).checkPageName(out);
  const { adviseByProbe } = await import("@crosstrain/probe");
  const { clear, ...reporters } = statusLine();
  const advice = await withStopSignal("Stopped. The same command resumes the probe.", (signal) =>
    adviseByProbe({ ...options, ...reporters, candidates, plugins, requirements, signal }).finally(clear),
  );
  await (json ? printJson(advice) : printProbeAdvice(advice));
  return advice;
}
