/**
 * The advisor's evidence is the same for any task. A solution is a sequence of step labels:
 *
 *     {"task": "comp", "role": "reference", "steps": ["test_root", "multiply", "euclid", "euclid"]}
 *     {"task": "gcd", "role": "training", "steps": ["euclid", "euclid"]}
 *     {"task": "gcd", "role": "rollout", "id": "problem-7", "acc": 1}
 */
import {
  checkSchema,
  complainAt,
  decodeCell,
  type Fields,
  NamedColumns,
  readRecords,
  type RecordFault,
  type TextOptions,
} from "@crosstrain/files";
import { isCutOff } from "@crosstrain/rewards";
import { z } from "zod";

/** A full solution of a target (`reference`), or what a task's training data shows (`training`). */
export interface StepsEvidence {
  task: string;
  role: "reference" | "training";
  steps: readonly string[];
}

/** One graded try by the base model. Tries of one problem share an `id`. */
export interface RolloutEvidence {
  task: string;
  role: "rollout";
  id: string | number;
  acc: number | boolean;
  /** The reward, where it is not `acc`. A group whose rewards differ carries a gradient. */
  score?: number;
  /** `length` for a try that stopped at the token limit. */
  finish_reason?: string;
}

/** Says that a task's solutions have no step labels, which is not the same as sharing none. */
export interface UnlabelledEvidence {
  task: string;
  role: "unlabelled";
}

export type EvidenceLine = StepsEvidence | RolloutEvidence | UnlabelledEvidence;

const task = z.string().min(1);

// Other keys are ignored, so that users can keep notes of their own on a line.
const stepsSchema = z.object({
  task,
  role: z.enum(["reference", "training", "rollout", "unlabelled"]),
  steps: z.array(z.string()),
});

const rolloutSchema = z.object({
  task,
  role: z.literal("rollout"),
  id: z.union([z.string(), z.number()], {
    error: "must name the problem that was tried. Give text or a number.",
  }),
  acc: z.literal([0, 1, false, true]),
  score: z.number().optional(),
});

const unlabelledSchema = z.object({ task, role: z.literal("unlabelled") });

export function checkEvidenceLine(value: unknown, place: string): EvidenceLine {
  const role = (value as { role?: unknown } | null | undefined)?.role;
  if (role === "unlabelled") return checkSchema(unlabelledSchema, value, complainAt(place));
  if (role !== "rollout") return checkSchema(stepsSchema, value, complainAt(place)) as StepsEvidence;
  const line = checkSchema(rolloutSchema, value, complainAt(place));
  return isCutOff(value as Fields) ? { ...line, finish_reason: "length" } : line;
}

const SHAPE = new NamedColumns([["task"], ["role"]], ["steps", "id", "acc", "score", "finish_reason"]);

function numberOfCell(cell: unknown): unknown {
  if (typeof cell !== "string") return cell;
  const text = cell
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/^(-?\d+),(\d{1,2})$/, "$1.$2");
  if (text === "true" || text === "false") return Number(text === "true");
  return text === "" ? undefined : Number.isNaN(Number(text)) ? cell : Number(text);
}

/** Streams a file's rows, unchecked. Tables and columnar files pad the keys that a row lacks, and tables hold only text. */
export async function* readEvidenceRows(
  file: string,
  { encoding }: TextOptions,
): AsyncGenerator<{ line: number; value: Fields } | RecordFault> {
  for await (const record of readRecords(file, { shape: SHAPE, encoding })) {
    if ("fault" in record) {
      yield record;
      continue;
    }
    const value = { ...SHAPE.respelt(record.value) };
    if (value.score === null || Number.isNaN(value.score)) value.score = undefined;
    if (typeof value.id === "bigint") value.id = String(value.id);
    for (const key of ["acc", "score"]) value[key] = numberOfCell(value[key]);
    if (record.isTable) {
      for (const key of ["task", "role", "id"]) value[key] = String(value[key] ?? "").trim() || undefined;
      value.steps = decodeCell(value.steps);
    }
    yield { line: record.line, value };
  }
}
