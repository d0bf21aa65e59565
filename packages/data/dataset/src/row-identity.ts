import { createHash } from "node:crypto";
import { problemKey, type ProblemRow, wholeText } from "@crosstrain/core";
import { type DatasetRow, isProblemRow } from "./columns.ts";

export const promptOf = (row: ProblemRow): string => row.prompt.at(-1)?.content ?? "";

export const rowId = (row: DatasetRow): string => (isProblemRow(row) ? row.extra_info.id : row.id);

/** What a split holds only once: a problem in one view, or a corpus text. */
export const rowKey = (row: DatasetRow): string =>
  isProblemRow(row) ? problemKey(row.data_source, row.extra_info.id) : wholeText(row);

function valuesOf(row: DatasetRow): string {
  // Tokens follow from the text, and each row's are checked against it.
  if (!isProblemRow(row)) return `${row.id}\0${row.source}\0${row.text}\0`;
  const { reward_model: reward, extra_info: extra } = row;
  const prompt = row.prompt.flatMap(({ role, content }) => [role, content]);
  const values = [row.data_source, ...prompt, row.ability, reward.style, reward.ground_truth];
  return [...values, extra.id, extra.split, extra.index, extra.level, extra.size, row.solution, ""].join(
    "\0",
  );
}

/** The SHA-256 of a split's values, the same for every format and shard size. */
export class SplitHash {
  private readonly hash = createHash("sha256");
  private pending = "";

  add(row: DatasetRow): void {
    this.pending += valuesOf(row);
    if (row.horizon) this.pending += `${row.horizon.rest}\0${row.horizon.tokens}\0`;
    if (this.pending.length < 2 ** 16) return;
    this.hash.update(this.pending);
    this.pending = "";
  }

  digest(): string {
    return this.hash.update(this.pending).digest("hex");
  }
}
