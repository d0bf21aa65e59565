/** What a user's own reward is given. Stored results rest on these very bytes. */
import { LEVELS, type Level } from "@crosstrain/core";
import {
  decodeMessages,
  exactJson,
  type Fields,
  type FileRecord,
  levelOfCell,
  NamedColumns,
} from "@crosstrain/files";
import type { ReadRow } from "./read-row.ts";
import type { Message } from "./source.ts";

const PROMPT_NAMES = ["prompt", "question", "problem"];

/** Those that reach the reward, or give the level. */
const COLUMNS = new NamedColumns(
  [PROMPT_NAMES],
  ["answer", "ground_truth", "reward_model.ground_truth", "data_source", "level", "extra_info.level"],
);

function isStrictJson(text: string): boolean {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

export function levelOf({ value }: FileRecord): Level | undefined {
  const row = COLUMNS.respelt(value);
  const written = (row.extra_info as Fields | null | undefined)?.level ?? row.level;
  return written === undefined ? undefined : LEVELS.find((known) => known === levelOfCell(written));
}

function promptOf(record: FileRecord): { row: Fields; key?: string; cell?: unknown } {
  const row = COLUMNS.respelt(record.value);
  const key = PROMPT_NAMES.find((name) => (row[name] ?? "") !== "");
  if (key === undefined) return { row };
  return { row, key, cell: record.isTable ? decodeMessages(row[key], "prompt") : row[key] };
}

/** Whether reading added, moved and dropped nothing: the prompt is its column, and the reply any `solution`. */
export function isAsWritten(record: FileRecord, { prompt, reply }: ReadRow): boolean {
  const { row, cell } = promptOf(record);
  const written = (Array.isArray(cell) ? cell : [{ role: "user", content: cell }]) as Message[];
  const solution =
    typeof row.solution === "string" || typeof row.solution === "number" ? String(row.solution) : "";
  return (
    (solution.trim() === "" || solution === reply) &&
    written.length === prompt.length &&
    // Stored stages did not learn a prompt's earlier replies, so their seeds cannot stand beside new ones.
    prompt.every(({ role }) => role !== "assistant") &&
    prompt.every(({ role, content }, at) => written[at]?.role === role && written[at].content === content)
  );
}

/** The whole row as JSON. `answer` is added for a layout in which the reward would not find it. */
export function rowForReward(record: FileRecord, answer?: string): string {
  const { row, key, cell } = promptOf(record);
  const respelt = key === undefined ? row : { ...row, [key]: cell };
  if (answer !== undefined) return exactJson({ ...respelt, answer });
  // A line stays as it was written, so that Python reads its numbers exactly. Other rows gain the usual spellings.
  if (record.json !== undefined && (key === undefined || key in record.value) && isStrictJson(record.json))
    return record.json;
  return exactJson(record.json !== undefined || record.isTable ? respelt : record.value);
}

export function hasOwnAnswer({ value }: FileRecord): boolean {
  const row = COLUMNS.respelt(value);
  return "answer" in row || "ground_truth" in row || "reward_model" in row;
}
