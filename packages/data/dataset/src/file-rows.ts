/** Rows that were read from people's files, as a dataset folder holds them. No task of ours can derive them again. */
import type { ProblemRow } from "@crosstrain/core";

const UNSCORED = "file:";

/** Whether a `data_source` is that of rows from files which no task of the catalog scores. */
export const isUnscoredSource = (id: string): boolean => id.startsWith(UNSCORED);

export const isFileSource = (id: string): boolean =>
  isUnscoredSource(id) || /^answer\/(?:exact|number|choice|math)$/.test(id);

/**
 * Trainers choose a reward by `data_source`, so it names the built-in scorer, and the source's name moves to `ability`.
 * Any other row has `file:NAME` there.
 */
export function fileRow(row: ProblemRow, scorer?: string): ProblemRow {
  const isScored = scorer !== undefined && isFileSource(scorer) && row.reward_model.style !== "none";
  return { ...row, data_source: isScored ? scorer : UNSCORED + row.data_source, ability: row.data_source };
}
