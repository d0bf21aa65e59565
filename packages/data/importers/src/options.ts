import type { Split } from "@crosstrain/core";
import { z } from "zod";

/** What a column can hold for the families that ship. `--column ROLE=NAME` and a recipe's `columns` name the column for a role. */
export const COLUMN_ROLES = [
  "question",
  "answer",
  "split",
  "numbers",
  "target",
  "clauses",
  "plan",
  "goal",
  "step",
  "text",
  "duration",
  "unit",
  "after",
] as const;
export type ColumnRole = (typeof COLUMN_ROLES)[number];

export interface ImportOptions {
  /** The file's own name for a column, by role, such as `{ numbers: "cards" }`. Usual names need no entry. */
  columns?: Partial<Record<ColumnRole | (string & {}), string>>;
  /** Countdown: the target of rows that give none. */
  target?: number;
  /** Traces: how many backtracks a trace may take. Default: the task's own budget. */
  budget?: number;
  /** Plan tables: the unit of durations that give none, such as `minutes`. */
  unit?: string;
  /** Of text files that are not UTF-8 or UTF-16, such as `windows-1252`. */
  encoding?: string;
}

export const importOptionsSchema = z.strictObject({
  columns: z.record(z.string(), z.string().min(1)).optional(),
  target: z.int().min(0).optional(),
  budget: z.int().min(0).optional(),
  unit: z.string().min(1).optional(),
  encoding: z.string().min(1).optional(),
}) satisfies z.ZodType<ImportOptions>;

export interface ImportedProblem {
  file: string;
  /** Counts from 1. In Arrow and Parquet, the number of the row. */
  line: number;
  problem: unknown;
  /** The file's own wording, where it can serve as the row's prompt. */
  prompt?: string;
  /** The answer that the file gives, as it is written there. */
  label?: string;
  /** The split that the row itself names. */
  split?: Split;
}

/** A problem that yields no row (`skipped`), or a label that disagrees with our solver (`label`). */
export interface ImportNote {
  kind: "skipped" | "label";
  file: string;
  line: number;
  /** A short stable code, such as `unsolvable`, `too_large` or `wrong_label`. */
  reason: string;
  /** The cause in a sentence, without the file and line. */
  message: string;
}

/** A doubt that costs no row, such as a label that could not be checked. */
export type ImportWarning = Omit<ImportNote, "kind">;

/** The reasons that put the fault in the file, and not in the problem. The command exits 2 after one. */
export const IMPORT_FAULT_REASONS: readonly string[] = ["unreadable", "cycle"];
