import { stat } from "node:fs/promises";
import { InputError } from "@crosstrain/core";
import { readRecordBatches, readTextChunks } from "@crosstrain/files";
import { inspectRollouts } from "./inspect.ts";
import { DETAILS_KEYS, lightevalRollouts } from "./lighteval.ts";
import { lmEvalRollouts } from "./lm-eval.ts";
import type { RolloutRecords } from "./log.ts";

/** How each tool begins its files. */
const OPENINGS = {
  "lm-eval samples": /^\s*\{\s*"doc_id":[^,]*,\s*"doc":/,
  "lm-eval results": /^\s*\{\s*"results":\s*\{/,
  "lighteval results": /^\s*\{\s*"config_general":/,
  inspect: /^\s*\{\s*"version":\s*\d+,\s*"status":/,
  verl: /^\s*\{\s*"input":(?:.*"step":|[^\n]*$)/,
};

export type LogKind = keyof typeof OPENINGS | "lighteval details";

async function sniff(file: string): Promise<LogKind | undefined> {
  if (file.endsWith(".eval")) return "inspect";
  if (file.endsWith(".parquet")) {
    for await (const { schema } of readRecordBatches(file))
      return DETAILS_KEYS.every((key) => schema.names.includes(key)) ? "lighteval details" : undefined;
  } else if (/\.jsonl?(?:\.gz)?$/.test(file)) {
    for await (const head of readTextChunks(file))
      return (Object.keys(OPENINGS) as (keyof typeof OPENINGS)[]).find((kind) => OPENINGS[kind].test(head));
  }
  return undefined;
}

/** Which tool's log a file is, if any. A pipe is none, since it can be read only once. */
export async function logKindOf(file: string): Promise<LogKind | undefined> {
  if (!(await stat(file).catch(() => undefined))?.isFile()) return undefined;
  return sniff(file).catch((error: unknown) =>
    error instanceof InputError ? undefined : Promise.reject(error),
  );
}

/** The replies in a log of lm-eval, Inspect or lighteval. Nothing for any other file, whose rows need no reshaping. */
export async function loggedRollouts(file: string): Promise<RolloutRecords | undefined> {
  const kind = await logKindOf(file);
  if (kind === "lm-eval samples") return lmEvalRollouts(file);
  if (kind === "lighteval details") return lightevalRollouts(file);
  return kind === "inspect" ? inspectRollouts(file) : undefined;
}
