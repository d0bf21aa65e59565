import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_CATALOG } from "@crosstrain/catalog";
import type { ProblemRow } from "@crosstrain/core";
import { tempFolder } from "@crosstrain/testing";
import { expect } from "vitest";
import { importRows, type ImportRowsOptions, type ImportWarning } from "./index.ts";

export function save(name: string, content: string | Uint8Array): string {
  const file = join(tempFolder(), name);
  writeFileSync(file, content);
  return file;
}

/** Imports one file, and checks that each row's solution and prompt fit its ground truth. */
export async function run(
  taskId: string,
  name: string,
  content: string | Uint8Array,
  options: Partial<ImportRowsOptions> = {},
): Promise<{ rows: ProblemRow[]; notes: string[]; truths: string[] }> {
  const task = (options.catalog ?? DEFAULT_CATALOG).task(taskId);
  const notes: string[] = [];
  const rows: ProblemRow[] = [];
  const onNote = ({ line, reason, message }: ImportWarning): void =>
    void notes.push(`${line} ${reason}: ${message}`);
  for await (const row of importRows(task, [save(name, content)], {
    ...options,
    onNote,
    onWarning: onNote,
  })) {
    expect(task.score(row.reward_model.ground_truth, row.solution, {}).acc).toBe(1);
    expect(task.groundTruth(task.parse(row.prompt[0]!.content))).toBe(row.reward_model.ground_truth);
    rows.push(row);
  }
  return { rows, notes, truths: rows.map((row) => row.reward_model.ground_truth) };
}

export const lines = (...records: object[]): string =>
  records.map((record) => JSON.stringify(record)).join("\n");
export const beginning = (...starts: string[]): unknown[] =>
  starts.map((start) => expect.stringContaining(start));
