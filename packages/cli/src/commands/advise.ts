import { resolve } from "node:path";
import type { Advice } from "@crosstrain/advisor";
import { InputError } from "@crosstrain/core";
import { type Command, Option } from "commander";
import { examples, share, wholeNumber } from "../arguments.ts";
import { catalogFromFlags, pluginOption } from "../plugin-option.ts";
import { note, print, printJson, withProgress } from "../terminal.ts";
import {
  addProbeOptions,
  PROBE_NAMES,
  probeAdvice,
  type ProbeFlags,
  refuseStrayProbeFlags,
} from "./advise-probe.ts";
import { encodingOption } from "./encoding-option.ts";

interface Flags extends ProbeFlags {
  trainedOn?: string[];
  data?: string;
  rollouts?: string[];
  task?: string;
  encoding?: string;
  evidence?: string[];
  threshold?: number;
  seed?: number;
  lenient?: boolean;
  saveEvidence?: string;
}

const NAMES = `
Names:
  A task or corpus source, with a level or without: sat/trace, omega/gcd:easy, sat/snippet.
  A data file, such as data/mine.jsonl, which can be judged only by --rollouts.
  With --data, also a config, or one source within it: no-dfs, with-dfs:countdown/trace.
  With --evidence, whatever its lines call their tasks.
  ${PROBE_NAMES}`;

const DERIVING_FLAGS = ["data", "trainedOn", "rollouts", "task", "count", "seed", "lenient", "saveEvidence"];

function refuseOverwrites({ evidence = [], rollouts = [], saveEvidence, out }: Flags): void {
  const taken = new Set([...evidence, ...rollouts].map((file) => resolve(file)));
  for (const file of [saveEvidence, out]) {
    if (file === undefined) continue;
    if (taken.has(resolve(file)))
      throw new InputError(`${file} is named twice, and would be overwritten. Write to another file.`);
    taken.add(resolve(file));
  }
}

async function labelAdvice(flags: Flags): Promise<Advice> {
  const { candidate: candidates, evidence, data, json, ...options } = flags;
  const advisor = await import("@crosstrain/advisor");
  const advice = evidence
    ? await advisor.adviseFromEvidence({ ...options, candidates, files: evidence })
    : await withProgress(async (onProgress) =>
        advisor.adviseFromData({
          ...options,
          candidates,
          dataset: data,
          catalog: await catalogFromFlags(flags),
          onProgress,
        }),
      );
  if (json) {
    await printJson(advice);
  } else {
    const { printAdvice } = await import("./advise-text.ts");
    await printAdvice(advice);
    if (advice.candidates[0]!.verdict === "meets-criteria")
      await print(`\n${advisor.CRITERIA_ARE_NO_EFFECT}`);
    await print(["", ...advisor.labelRecordOf(advisor.shippedMatrix())].join("\n"));
  }
  return advice;
}

export function addAdvise(program: Command): void {
  const command = program
    .command("advise")
    .description(
      "Rank auxiliary tasks for a target, by short training runs (--probe) or by the steps of their solutions",
    )
    .requiredOption("--target <name>", "the task to improve")
    .option("--candidate <names...>", "the auxiliaries to rank (default: all the others)")
    .option(
      "--trained-on <names...>",
      "the training data that the target already has (default: none, as in RL)",
    )
    .option("--data <dir>", "take the data from this dataset folder (default: generate problems)")
    .option("--rollouts <files...>", "the base model's rollout rows on the candidates, to be scored")
    .option("--task <id>", "the task of rollout rows that name none")
    .addOption(pluginOption())
    .addOption(encodingOption())
    .addOption(
      new Option("--evidence <files...>", "read step labels and graded tries of any tasks").conflicts(
        DERIVING_FLAGS,
      ),
    )
    .option("--threshold <p>", "the pass@1 that a candidate must clear (default: 0.5)", share)
    .option(
      "-n, --count <n>",
      "rows to take of each task (default: 2000 generated, or all in --data), or with --probe, problems to measure on",
      wholeNumber(1),
    )
    .option("--seed <n>", "seed of the generated problems (default: 0)", wholeNumber(0))
    .option("--lenient", "also read unmarked final answers in the rollouts")
    .option("--save-evidence <file>", "write the derived evidence, in the form that --evidence reads")
    .option("--out <file>", "write the advice as an HTML page")
    .option("--json", "print the advice as JSON")
    .addHelpText("after", NAMES)
    .addHelpText(
      "after",
      examples(
        "crosstrain advise --probe --target omega/comp:0 --candidate omega/gcd:easy countdown/answer:1",
        "crosstrain advise --target sat/trace --trained-on sat/snippet --candidate countdown/trace omega/gcd",
        "crosstrain advise --target omega/comp --candidate omega/gcd:easy omega/gcd:hard --rollouts base.jsonl",
        "crosstrain advise --data datasets/out --target sat-trace-easy --trained-on no-dfs --candidate with-dfs",
        "crosstrain advise --target my-task --evidence evidence.jsonl --json",
      ),
    )
    .action(async (flags: Flags) => {
      refuseOverwrites(flags);
      refuseStrayProbeFlags(flags);
      const advice = await (flags.probe ? probeAdvice(flags) : labelAdvice(flags));
      for (const warning of advice.warnings) note(`Warning: ${warning}`);
      if (flags.out !== undefined) {
        const { writeReport } = await import("@crosstrain/report");
        await writeReport(advice, { html: flags.out });
        note(`Wrote ${flags.out}`);
      }
    });
  addProbeOptions(command);
}
