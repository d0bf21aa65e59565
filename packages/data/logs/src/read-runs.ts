/** The runs that some tables and patterns name, as observations. */
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { InputError, quote } from "@crosstrain/core";
import { STANDARD_INPUT, type TextOptions } from "@crosstrain/files";
import type { Observation } from "@crosstrain/results";
import { listed } from "./log.ts";
import { findRunFiles, type LoggedEvaluation, readRunLogs, type RunFiles, WHAT_IS_READ } from "./read-run.ts";
import { matchPattern } from "./run-pattern.ts";
import { readTable, type Run } from "./table.ts";

export interface Runs {
  conditions: string[];
  evaluations: LoggedEvaluation[];
  observations: Observation[];
  notes: string[];
}

interface NamedRun {
  run: Partial<Run>;
  paths: string[];
}

/** Paths that fit a pattern with the same condition and seed are one run. */
async function namedRuns(sources: readonly string[], notes: string[]): Promise<NamedRun[]> {
  const runs = new Map<string, NamedRun>();
  for (const source of sources) {
    for (const { path, run } of await matchPattern(source, (note) => notes.push(note))) {
      const key = JSON.stringify([run.condition ?? resolve(path), run.seed]);
      runs.set(key, { run, paths: [...(runs.get(key)?.paths ?? []), path] });
    }
  }
  return [...runs.values()];
}

/** Two spellings of a name would split its runs in two. */
function refuseLookalikes(names: Iterable<string>): void {
  const spellings = new Map<string, string>();
  for (const name of names) {
    const plain = stripVTControlCharacters(name)
      .normalize("NFKC")
      .toLowerCase()
      .replace(/\p{C}|\.$/gu, "");
    const other = spellings.get(plain);
    if (other !== undefined)
      throw new InputError(
        `${quote(other)} and ${quote(name)} look like one name. Spell them alike, or further apart.`,
      );
    spellings.set(plain, name);
  }
}

export async function readRuns(sources: readonly string[], { encoding }: TextOptions = {}): Promise<Runs> {
  const notes: string[] = [];
  const observations: Observation[] = [];
  const conditions = new Set<string>();
  const evaluations = new Map<string, LoggedEvaluation>();
  const lastSteps = new Map<number, string>();
  const add = (observation: Observation): void => {
    const { condition, evaluation: name } = observation;
    conditions.add(condition);
    if (!evaluations.has(name)) evaluations.set(name, { name });
    observations.push(observation);
  };

  async function addLogs(
    files: RunFiles,
    { condition, seed = 0 }: Partial<Run>,
    path: string,
  ): Promise<void> {
    if (condition === undefined) {
      throw new InputError(
        `The log ${path} does not say which condition and seed it belongs to. Name the runs by a pattern, such as "runs/{condition}/seed-{seed}".`,
      );
    }
    const run = await readRunLogs(files);
    notes.push(...run.notes);
    for (const evaluation of run.evaluations) {
      const { name, metric, step } = evaluation;
      const { metric: earlier = metric, minimize } = evaluations.get(name) ?? {};
      if (earlier !== metric)
        throw new InputError(`${path} measures ${name} by ${metric}, and an earlier run by ${earlier}.`);
      evaluations.set(name, { ...evaluation, minimize: evaluation.minimize ?? minimize });
      if (step !== undefined) lastSteps.set(step, `${step} (${path})`);
    }
    for (const score of run.scores) add({ condition, seed, ...score });
  }

  for (const { run, paths } of await namedRuns(sources, notes)) {
    const before = observations.length;
    const files: RunFiles =
      paths[0] === STANDARD_INPUT ? new Map([[STANDARD_INPUT, "table"]]) : await findRunFiles(paths);
    const tables = [...files.keys()].filter((file) => files.get(file) === "table");
    if (tables.length < files.size) await addLogs(files, run, paths[0]!);
    for (const file of tables)
      await readTable(file, { run, encoding, onNote: (note) => notes.push(note) }, add);
    if (observations.length === before) notes.push(`${listed(paths)} holds no scores.`);
  }
  if (observations.length === 0)
    throw new InputError([...notes.slice(0, 5), `Scores are read from ${WHAT_IS_READ}.`].join("\n"));
  if (lastSteps.size > 1)
    notes.push(`The runs' last dumps are of different steps: ${listed(lastSteps.values())}.`);
  refuseLookalikes(conditions);
  refuseLookalikes(evaluations.keys());
  return { conditions: [...conditions], evaluations: [...evaluations.values()], observations, notes };
}
