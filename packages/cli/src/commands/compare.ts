import { type Command, InvalidArgumentError } from "commander";
import { examples, positiveNumber } from "../arguments.ts";
import { note, printJson } from "../terminal.ts";
import { encodingOption } from "./encoding-option.ts";
import { reportOutput } from "./report.ts";
import { printStudyTables } from "./report-tables.ts";

interface Guard {
  evaluation: string;
  tolerance?: number;
}

interface Flags {
  control: string;
  target?: string[];
  guard?: Guard[];
  minimize?: string[];
  smallestEffect?: number;
  encoding?: string;
  out?: string;
  json?: boolean;
}

/** A comma parts no list here, since lm-eval's names hold one. */
const repeated = (name: string, earlier: string[] = []): string[] => [...earlier, name];

function guard(text: string, earlier: Guard[] = []): Guard[] {
  const [, evaluation = text, given] = /^(.+)=([-+\d.,%]*)$/.exec(text) ?? [];
  const tolerance = given === undefined ? undefined : Number(given.replace(/%$/, "e-2") || "none");
  if (tolerance !== undefined && !(tolerance >= 0))
    throw new InvalidArgumentError("Give NAME or NAME=TOLERANCE, such as mmlu=0.02.");
  return [...earlier, { evaluation, tolerance }];
}

async function run(sources: string[], { target, guard: guards, out, json, ...flags }: Flags): Promise<void> {
  const { compareRuns } = await import("@crosstrain/logs");
  const results = await compareRuns({ ...flags, sources, targets: target, guards });
  await (json ? printJson(results) : printStudyTables(results));
  if (out === undefined) return;
  const { writeReport } = await import("@crosstrain/report");
  const [page] = await writeReport(results, reportOutput(out));
  note(`Wrote ${page}`);
}

export function addCompare(program: Command): void {
  program
    .command("compare")
    .description("Give a study's verdicts for runs that were made elsewhere")
    .argument(
      "<files...>",
      "tables with condition, seed and score, and perhaps evaluation and id; or patterns with {condition} and {seed} that lead to logs of lm-eval, Inspect, lighteval or verl",
    )
    .requiredOption("--control <name>", "the condition that the others are compared with")
    .option(
      "--target <name>",
      "an evaluation that decides; repeat it for a mean (default: all but the guards)",
      repeated,
    )
    .option(
      "--guard <name[=tolerance]>",
      "an evaluation that must not get worse by more than the tolerance (default: 0.05); repeatable",
      guard,
    )
    .option("--minimize <name>", "an evaluation on which lower is better; repeatable", repeated)
    .option("--smallest-effect <x>", "the smallest effect that matters, such as 0.02", positiveNumber)
    .addOption(encodingOption())
    .option("--out <path>", "write the report: an .html file, or a folder for report.html and the figures")
    .option("--json", "print the results as JSON, which report and publish read")
    .addHelpText(
      "after",
      examples(
        "crosstrain compare scores.csv --control baseline --out report.html",
        'crosstrain compare "runs/{condition}/seed-{seed}" --control baseline --target gsm8k --guard mmlu=0.02',
        "crosstrain compare scores.csv --control baseline --minimize wikitext --json > results.json",
      ),
    )
    .action(run);
}
