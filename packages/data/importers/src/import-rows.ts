import { stat } from "node:fs/promises";
import { basename } from "node:path";
import {
  InputError,
  problemRow,
  type ProblemRow,
  randomStream,
  type Split,
  type Task,
} from "@crosstrain/core";
import { displayName, STANDARD_INPUT } from "@crosstrain/files";
import { isTrace, type Kind, kindOf } from "./families.ts";
import { doubtOn, doubtOnUnsolvable, type LabelDoubt } from "./labels.ts";
import type { ImportNote } from "./options.ts";
import { readProblems, type ReadProblemsOptions } from "./read-problems.ts";
import { splitNamedIn } from "./row.ts";

export interface ImportRowsOptions extends ReadProblemsOptions {
  /** Chooses wordings and the teacher's order of moves. Default 0. */
  seed?: number;
  onNote(note: ImportNote): void;
}

function whyUnsolved({ task, importer }: Kind, reason: string): string {
  if (reason === "unsolvable") return "The problem has no solution.";
  if (reason !== "too_large") return importer.whyUnsolved?.[reason] ?? "Our solver gives no solution.";
  return isTrace(task)
    ? "The problem is too large for a trace within the budget and the length limit."
    : "The problem is too large for our solver.";
}

function splitOfName(file: string): Split {
  return splitNamedIn(basename(file)) ?? "train";
}

async function splitOfFile(task: Task, file: string, options: ReadProblemsOptions): Promise<Split> {
  // A pipe can be read only once.
  const isPipe = file === STANDARD_INPUT || (await stat(file).catch(() => undefined))?.isFIFO();
  if (isPipe) throw new InputError(`${displayName(file)} has no name to take a split from. Give --split.`);
  let found: Split | undefined;
  for await (const { line, split = splitOfName(file) } of readProblems(task, file, {
    ...options,
    onNote() {},
  })) {
    found ??= split;
    if (split !== found) {
      throw new InputError(
        `${file}:${line}: this row is for ${split} and earlier ones for ${found}. Give each split its own file, or choose one with --split.`,
      );
    }
  }
  return found ?? splitOfName(file);
}

/**
 * Sorts files by the split that their rows get when none is chosen. Throws `InputError` for a file whose rows
 * name several, since filing them together would put test problems into training data.
 */
export async function filesBySplit(
  task: Task,
  files: readonly string[],
  options: ReadProblemsOptions = {},
): Promise<Map<Split, string[]>> {
  const groups = new Map<Split, string[]>();
  for (const file of files) {
    const split = await splitOfFile(task, file, options);
    groups.set(split, [...(groups.get(split) ?? []), file]);
  }
  return groups;
}

/** Streams other people's problems as rows labelled by our own solver, in order and with their repeats. */
export async function* importRows(
  task: Task,
  files: readonly string[],
  options: ImportRowsOptions,
): AsyncGenerator<ProblemRow> {
  const { budget, seed = 0, onNote, onWarning } = options;
  const kind = kindOf(task, options.catalog);
  const randomAt = randomStream(seed, `import/${task.problemKind}`);
  const counts = { train: 0, validation: 0, test: 0 };
  for (const path of files) {
    const named = splitOfName(path);
    for await (const { file, line, problem, prompt, label, ...row } of readProblems(task, path, options)) {
      const split = options.split ?? row.split ?? named;
      const index = counts[split];
      const level = task.levelOf?.(problem) ?? "easy";
      const posed = budget === undefined ? problem : kind.importer.withBudget!(problem, budget);
      const made = problemRow(task, posed, {
        random: randomAt(index),
        settings: task.levels[level],
        split,
        index,
        level,
        prompt,
      });
      let doubt: LabelDoubt | undefined;
      if ("unsolved" in made) {
        onNote({
          kind: "skipped",
          file,
          line,
          reason: made.unsolved,
          message: whyUnsolved(kind, made.unsolved),
        });
        if (label !== undefined && made.unsolved === "unsolvable")
          doubt = doubtOnUnsolvable(kind, problem, label);
      } else if (label !== undefined) doubt = doubtOn(kind, problem, label);
      if (doubt?.verdict === "wrong")
        onNote({ kind: "label", file, line, reason: "wrong_label", message: doubt.message });
      else if (doubt) onWarning?.({ file, line, reason: "unread_label", message: doubt.message });
      if ("unsolved" in made) continue;
      counts[split]++;
      yield made.row;
    }
  }
}
