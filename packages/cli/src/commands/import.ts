import { statSync } from "node:fs";
import type { Catalog } from "@crosstrain/catalog";
import { InputError, type Split, SPLITS } from "@crosstrain/core";
import type { DatasetFormat } from "@crosstrain/dataset";
import type { ImportNote, ImportOptions } from "@crosstrain/importers";
import type { Command } from "commander";
import { columnChoice, examples, formatList, oneOf, wholeNumber } from "../arguments.ts";
import { printDataset } from "../dataset-summary.ts";
import { catalogFromFlags, type PluginFlags, pluginOption } from "../plugin-option.ts";
import { note, printJson, printTable, withProgress } from "../terminal.ts";
import { encodingOption } from "./encoding-option.ts";
import { RepeatedNotes } from "./repeated-notes.ts";

interface Flags extends Omit<ImportOptions, "columns">, PluginFlags {
  column?: Record<string, string>;
  split?: Split;
  seed?: number;
  json?: boolean;
  out?: string;
  config?: string;
  credit?: string;
  format?: DatasetFormat[];
}

interface Request extends Flags {
  task: string;
  files: string[];
  options: ImportOptions;
  catalog: Catalog;
  onWarning(warning: Note): void;
}

type Note = Omit<ImportNote, "kind">;

/** The problems that yielded no row: how many for each reason, and the first of each that is known. */
type Skipped = Map<string, { count: number; first?: Note }>;

function tally(skipped: Skipped, reason: string, count: number, first?: Note): void {
  const before = skipped.get(reason);
  skipped.set(reason, { count: count + (before?.count ?? 0), first: before?.first ?? first });
}

function describe({ file, line, reason, message }: Note): string {
  return `${file}:${line}: ${message} [${reason}]`;
}

function showNote(found: Note): void {
  note(describe(found));
}

async function toRows({
  task,
  files,
  options,
  split,
  seed,
  json,
  catalog,
  onWarning,
}: Request): Promise<Skipped> {
  const { importRows } = await import("@crosstrain/importers");
  const skipped: Skipped = new Map();
  let corrected = 0;
  const onNote = (found: ImportNote): void => {
    showNote(found);
    if (found.kind === "label") corrected++;
    else tally(skipped, found.reason, 1, found);
  };
  const counts = new Map<Split, { easy: number; hard: number }>();
  let rows = 0;
  for await (const row of importRows(catalog.task(task), files, {
    ...options,
    catalog,
    split,
    seed,
    onNote,
    onWarning,
  })) {
    const levels = counts.get(row.extra_info.split) ?? { easy: 0, hard: 0 };
    counts.set(row.extra_info.split, levels);
    levels[row.extra_info.level === "easy" ? "easy" : "hard"]++;
    rows++;
    if (json) await printJson(row);
  }
  if (!json && rows > 0) {
    await printTable(
      ["split", "easy", "hard"],
      [...counts].map(([name, { easy, hard }]) => [name, easy, hard]),
    );
  }
  const reasons = [...skipped].map(([reason, { count }]) => `${count} ${reason}`);
  note(
    `${rows} row(s)${reasons.length > 0 ? `; skipped ${reasons.join(", ")}` : ""}` +
      `${corrected > 0 ? `; ${corrected} label(s) disagree with our solver` : ""}.`,
  );
  if (!json) note("Nothing was written. Add --json for the rows, or --out DIR for a dataset.");
  return skipped;
}

async function toDataset(out: string, request: Request): Promise<Skipped> {
  const { task, files, options, seed, credit, format, catalog, config = task.replaceAll("/", "-") } = request;
  const [{ importDataset }, { filesBySplit, readProblems }] = await Promise.all([
    import("@crosstrain/dataset"),
    import("@crosstrain/importers"),
  ]);
  // A manifest keeps no warnings, so they come from a first reading. A pipe allows only one.
  const reading = { ...options, catalog, split: request.split, onWarning: request.onWarning, onNote() {} };
  for (const file of request.split ? files : []) {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    for await (const problem of readProblems(catalog.task(task), file, reading)) void problem;
  }
  const groups = request.split
    ? [[request.split, files] as const]
    : await filesBySplit(catalog.task(task), files, reading);
  const skipped: Skipped = new Map();
  let manifest;
  for (const [split, group] of groups) {
    manifest = await withProgress((onProgress) =>
      importDataset({
        task,
        files: group,
        split,
        out,
        config,
        options,
        credit,
        formats: format,
        seed,
        catalog,
        onProgress,
      }),
    );
    const { first, reasons } = manifest.configs[config]!.splits[split]!.skipped;
    first.forEach(showNote);
    for (const [reason, count] of Object.entries(reasons)) {
      tally(
        skipped,
        reason,
        count,
        first.find((found) => found.reason === reason),
      );
    }
  }
  await (request.json ? printJson(manifest) : printDataset(manifest!, out));
  return skipped;
}

async function runImport(task: string, files: string[], flags: Flags): Promise<void> {
  const { column: columns, target, budget, unit, encoding, out } = flags;
  const needsOut = (["config", "credit", "format"] as const).find((flag) => flags[flag] !== undefined);
  if (needsOut && out === undefined)
    throw new InputError(`--${needsOut} is for a dataset folder. Add --out DIR.`);
  const warnings = new RepeatedNotes();
  const request: Request = {
    ...flags,
    task,
    files,
    options: { columns, target, budget, unit, encoding },
    catalog: await catalogFromFlags(flags),
    onWarning: (found) =>
      warnings.add(`${found.reason} ${found.file}`, `line ${found.line}`, describe(found)),
  };
  const skipped = await (out === undefined ? toRows(request) : toDataset(out, request));
  warnings.finish();
  const { IMPORT_FAULT_REASONS } = await import("@crosstrain/importers");
  const faults = IMPORT_FAULT_REASONS.flatMap((reason) => skipped.get(reason) ?? []);
  if (faults.length === 0) return;
  const count = faults.reduce((sum, fault) => sum + fault.count, 0);
  const { first } = faults[0]!;
  throw new InputError(
    `${count} problem(s) must be mended${first ? `, such as ${first.file}:${first.line}: ${first.message}` : "."}`,
  );
}

export function addImport(program: Command): void {
  program
    .command("import")
    .summary("turn other people's problem files into rows, labelled by our solvers")
    .description(
      "Reads CSV, TSV, JSON, JSON Lines, Parquet, Arrow or DIMACS, plain or gzipped. Every problem that yields no row, and " +
        "every label that disagrees with our solver, is reported. A row that cannot be read costs no other, and the exit code is 2.",
    )
    .argument("<task>", "such as countdown/answer, sat/trace, omega/gcd or asynchow/nl")
    .argument("<files...>", "the files, or - for standard input")
    .option(
      "--split <split>",
      `${SPLITS.join(", ")} (default: what the row or the file's name says, or train)`,
      oneOf(SPLITS),
    )
    .option("--json", "print problem rows as JSON Lines; with --out, the manifest")
    .option("--out <dir>", "write a dataset; one already there keeps its other configs and splits")
    .option(
      "--column <role=name>",
      "name a column, such as numbers=cards or after=needs; may be repeated",
      columnChoice,
    )
    .option("--target <n>", "Countdown: the target of rows that give none", wholeNumber(0))
    .option(
      "--budget <n>",
      "traces: the most backtracks (default: 19 for Countdown, 12 for SAT)",
      wholeNumber(0),
    )
    .option("--unit <unit>", "plan tables: the unit of durations that give none")
    .addOption(encodingOption())
    .addOption(pluginOption())
    .option("--seed <n>", "chooses wordings and the teacher's moves (default: 0)", wholeNumber(0))
    .option("--config <name>", "with --out: the config's name (default: the task's, with - for /)")
    .option("--credit <text>", "with --out: whose data this is and its licence, for the card")
    .option("--format <list>", "with --out: any of arrow,parquet,jsonl,csv", formatList)
    .addHelpText(
      "after",
      examples(
        "crosstrain import asynchow/nl asynchow_natural_test.jsonl --json",
        "crosstrain import countdown/answer 24.csv --target 24 --split test --out benchmarks",
        "crosstrain import countdown/trace games.tsv --column numbers=hand --column target=aim",
        "crosstrain import sat/answer uf20/*.cnf --json",
        "crosstrain import asynchow/graph steps.csv --unit minutes --json",
      ),
    )
    .action(runImport);
}
