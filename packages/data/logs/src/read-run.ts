/** One run's scores, from whatever logs and tables its folder holds. */
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InputError } from "@crosstrain/core";
import { explainSystemError, type TextOptions } from "@crosstrain/files";
import { meanOf } from "@crosstrain/results";
import { readInspect } from "./inspect.ts";
import { readLighteval } from "./lighteval.ts";
import { readLmEval } from "./lm-eval.ts";
import { type LogKind, logKindOf } from "./log-kind.ts";
import { type Log, type Measure, type OnNote, timeOf } from "./log.ts";
import { readTable, type Score } from "./table.ts";
import { readVerl } from "./verl.ts";

export interface LoggedEvaluation {
  /** A task's name for its first metric, and `TASK:METRIC` for the others. */
  name: string;
  /** In the tool's words. A table has none. */
  metric?: string;
  minimize?: boolean;
  /** A further metric of a task, or a task within a group. */
  isSecondary?: boolean;
  step?: number;
}

export interface RunScores {
  evaluations: LoggedEvaluation[];
  scores: Score[];
  /** What was left out or passed over, for the user to read. */
  notes: string[];
}

export const WHAT_IS_READ =
  "lm-eval's, Inspect's or lighteval's logs, verl's validation dumps, or a table such as scores.csv with a score column";

const TABLE_NAME = /^(?:scores|observations)\.(?:[ct]sv|jsonl?|parquet|arrow)(?:\.gz)?$/i;
/** A figure in 32 bits is this close to the mean that it stands for. */
const ROUNDING = 1e-5;

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

export type RunFiles = Map<string, LogKind | "table">;

/** A file that is named is read as a table unless it is a log. In a folder, only a table of a known name is. */
export async function findRunFiles(paths: readonly string[]): Promise<RunFiles> {
  const files: RunFiles = new Map();
  for (const path of paths) {
    const found = await stat(path).catch((error: unknown) => Promise.reject(explainSystemError(error, path)));
    if (!found.isDirectory()) {
      files.set(path, (await logKindOf(path)) ?? "table");
      continue;
    }
    for (const name of (await readdir(path, { recursive: true })).sort(inOrder)) {
      const kind = TABLE_NAME.test(basename(name)) ? "table" : await logKindOf(join(path, name));
      // Training data may begin as a dump does.
      if (kind && (kind !== "verl" || /^\d+\.jsonl/.test(basename(name)))) files.set(join(path, name), kind);
    }
  }
  return files;
}

async function readLogs(files: RunFiles, onNote: OnNote): Promise<Log[]> {
  const ofKind = (kind: LogKind): string[] => [...files.keys()].filter((file) => files.get(file) === kind);
  const logs: (Log | undefined)[] = [];
  const tools = [
    [
      readLmEval,
      ofKind("lm-eval samples"),
      ofKind("lm-eval results"),
      (file: string) => dirname(file) + timeOf(file),
    ],
    [readLighteval, ofKind("lighteval details"), ofKind("lighteval results"), timeOf],
  ] as const;
  for (const [read, samples, results, callOf] of tools) {
    for (const call of new Set([...samples, ...results].map(callOf))) {
      const isOfCall = (file: string): boolean => callOf(file) === call;
      logs.push(await read(samples.filter(isOfCall), results.find(isOfCall), onNote));
    }
  }
  for (const file of ofKind("inspect")) logs.push(await readInspect(file, onNote));
  const lastDumps = new Map(
    ofKind("verl")
      .sort(inOrder)
      .map((file) => [dirname(file), file]),
  );
  for (const file of lastDumps.values()) logs.push(await readVerl(file));
  return logs.filter((log) => log !== undefined);
}

/** The newest log of each task. */
function newestLogs(logs: Log[], onNote: OnNote): Map<string, Log> {
  const newest = new Map<string, Log>();
  const notes = new Set<string>();
  for (const log of logs.toSorted((a, b) => inOrder(b.order, a.order))) {
    for (const { task } of log.measures) {
      const later = newest.get(task) ?? log;
      newest.set(task, later);
      if (later.subject !== log.subject) {
        throw new InputError(
          `${later.file} and ${log.file} both measure ${task} in one run, for different models, settings or folders. Name only one.`,
        );
      }
      if (later !== log) notes.add(`${log.file} is passed over where ${later.file} is newer.`);
    }
  }
  for (const note of notes) onNote(note);
  return newest;
}

/** The tool's figure stands. Its problems' values take its place only where it is their mean, as F1 or perplexity is not. */
function scoresOf({ figure, values }: Measure, evaluation: string): Score[] {
  const scored = values.filter(([, value]) => Number.isFinite(value));
  const mean = scored.length > 0 ? meanOf(scored.map(([, value]) => value)) : Number.NaN;
  const isMean = figure === undefined || Math.abs(mean - figure) <= ROUNDING * Math.max(1, Math.abs(figure));
  if (isMean) return scored.map(([problem, value]) => ({ evaluation, problem, value }));
  return Number.isFinite(figure) ? [{ evaluation, value: figure }] : [];
}

/** The scores in a run's logs. Its tables are left to the caller. */
export async function readRunLogs(files: RunFiles): Promise<RunScores> {
  const run: RunScores = { evaluations: [], scores: [], notes: [] };
  const onNote: OnNote = (note) => void run.notes.push(note);
  for (const [task, { file, step, measures }] of newestLogs(await readLogs(files, onNote), onNote)) {
    for (const [index, measure] of measures.filter((each) => each.task === task).entries()) {
      const { metric, minimize, isPart } = measure;
      const name = index === 0 ? task : `${task}:${metric}`;
      const scores = scoresOf(measure, name);
      if (scores.length === 0) onNote(`${file} has no number for ${metric} on ${task}.`);
      else run.evaluations.push({ name, metric, minimize, step, isSecondary: index > 0 || isPart });
      for (const score of scores) run.scores.push(score);
    }
  }
  return run;
}

/** Reads one run's folder, or one of its files. Throws `InputError` if it holds no score. */
export async function readRunFolder(folder: string, { encoding }: TextOptions = {}): Promise<RunScores> {
  const files = await findRunFiles([folder]);
  const run = await readRunLogs(files);
  const options = {
    run: { condition: folder, seed: 0 },
    encoding,
    onNote: (note: string) => run.notes.push(note),
  };
  for (const file of [...files.keys()].filter((each) => files.get(each) === "table")) {
    await readTable(file, options, ({ evaluation, problem, value }) => {
      if (!run.evaluations.some(({ name }) => name === evaluation))
        run.evaluations.push({ name: evaluation });
      run.scores.push({ evaluation, problem, value });
    });
  }
  if (run.scores.length > 0) return run;
  throw new InputError(
    [`${folder} holds no scores. They are read from ${WHAT_IS_READ}.`, ...run.notes].join("\n"),
  );
}
