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
import { splitNamedIn } from "./cells.ts";
import { familyOf, isTrace } from "./families.ts";
import { disagreement, disagreementOnUnsolvable } from "./labels.ts";
import type { ImportNote, ImportOptions } from "./options.ts";
import { readProblems } from "./read-problems.ts";

export interface ImportRowsOptions extends ImportOptions {
  /** Default: the split that the row names, else the one in the file's name, else `train`. */
  split?: Split;
  /** Chooses wordings and the teacher's order of moves. Default 0. */
  seed?: number;
  onNote(note: ImportNote): void;
}

const WHY_UNSOLVED: Readonly<Record<string, string>> = {
  unsolvable: "The problem has no solution.",
  needs_fractions:
    "Every solution passes through a fraction, which a trace cannot write. countdown/answer takes it.",
  irrational_root: "The largest root is irrational, so it has no form n/m.",
};

function whyUnsolved(task: Task, reason: string): string {
  if (reason !== "too_large") return WHY_UNSOLVED[reason] ?? "Our solver gives no solution.";
  return isTrace(task)
    ? "The problem is too large for a trace within the budget and the length limit."
    : "The problem is too large for our solver.";
}

function splitOfName(file: string): Split {
  return splitNamedIn(basename(file)) ?? "train";
}

async function splitOfFile(task: Task, file: string, options: ImportOptions): Promise<Split> {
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
  options: ImportOptions = {},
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
  const { budget, seed = 0, onNote } = options;
  const { withBudget } = familyOf(task);
  const randomAt = randomStream(seed, `import/${task.problemKind}`);
  const counts = { train: 0, validation: 0, test: 0 };
  for (const path of files) {
    const named = splitOfName(path);
    for await (const { file, line, problem, prompt, label, ...row } of readProblems(task, path, options)) {
      const split = options.split ?? row.split ?? named;
      const index = counts[split];
      const level = task.levelOf?.(problem) ?? "easy";
      const posed = budget !== undefined && withBudget ? withBudget(problem, budget) : problem;
      const made = problemRow(task, posed, {
        random: randomAt(index),
        settings: task.levels[level],
        split,
        index,
        level,
        prompt,
      });
      let message: string | undefined;
      if ("unsolved" in made) {
        onNote({
          kind: "skipped",
          file,
          line,
          reason: made.unsolved,
          message: whyUnsolved(task, made.unsolved),
        });
        if (label !== undefined && made.unsolved === "unsolvable")
          message = disagreementOnUnsolvable(task, label);
      } else if (label !== undefined) message = disagreement(task, problem, label);
      if (message !== undefined) onNote({ kind: "label", file, line, reason: "wrong_label", message });
      if ("unsolved" in made) continue;
      counts[split]++;
      yield made.row;
    }
  }
}
