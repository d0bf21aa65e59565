import { InputError, type ProblemRow, type Split, type Task } from "@crosstrain/core";
import type { ImportedProblem, ImportNote, ImportOptions } from "./options.ts";

export interface ImportRowsOptions extends ImportOptions {
  split: Split;
  /** Chooses wordings and the teacher's order of moves. Default 0. */
  seed?: number;
  onNote(note: ImportNote): void;
}

export async function* readProblems(
  task: Task,
  file: string,
  _options: ImportOptions = {},
): AsyncGenerator<ImportedProblem> {
  yield* [];
  throw new InputError(`${file}: there is no importer for ${task.id}.`);
}

export async function* importRows(
  task: Task,
  files: readonly string[],
  _options: ImportRowsOptions,
): AsyncGenerator<ProblemRow> {
  yield* [];
  throw new InputError(`${files[0]}: there is no importer for ${task.id}.`);
}
