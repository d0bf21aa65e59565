import { productVersion } from "@crosstrain/files";
import { Command } from "commander";
import { addAdvise } from "./commands/advise.ts";
import { addBuild } from "./commands/build.ts";
import { addBundle } from "./commands/bundle.ts";
import { addCheck } from "./commands/check.ts";
import { addCompare } from "./commands/compare.ts";
import { addEval } from "./commands/eval.ts";
import { addExport } from "./commands/export.ts";
import { addImport } from "./commands/import.ts";
import { addMix } from "./commands/mix.ts";
import { addPack } from "./commands/pack.ts";
import { addPublish } from "./commands/publish.ts";
import { addReport } from "./commands/report.ts";
import { addSample } from "./commands/sample.ts";
import { addScore } from "./commands/score.ts";
import { addStudy } from "./commands/study.ts";
import { addTheory } from "./commands/theory.ts";
import { addVerify } from "./commands/verify.ts";
import { addRequirementOption } from "./plugin-option.ts";

const COMMANDS = [
  addBuild,
  addVerify,
  addSample,
  addCheck,
  addBundle,
  addImport,
  addScore,
  addEval,
  addStudy,
  addCompare,
  addMix,
  addPack,
  addExport,
  addAdvise,
  addTheory,
  addReport,
  addPublish,
];

/** Each command imports its package when it runs, so that none pays for the others at start-up. */
export function createProgram(): Command {
  const program = new Command("crosstrain")
    .description("Will adding task A help my model on task B?")
    .version(productVersion())
    .addHelpText("after", "\nExit status: 0 success, 1 a failed check, 2 bad input.")
    .exitOverride();
  for (const add of COMMANDS) add(program);
  addRequirementOption(program);
  return program;
}
