import { hashHex, InputError, type RolloutRow } from "@crosstrain/core";
import { lastMessageText } from "./chat.ts";

type Json = Readonly<Record<string, unknown>>;

/** A rollout row, with what its file says of how it was made. */
export interface Rollout extends RolloutRow {
  mode?: "greedy" | "sampled";
  /** It stopped at the token limit. */
  cutOff?: true;
  /** The file holds no completion for it, as after a request that failed. `completion` is then empty. */
  failed?: true;
}

/** The names that each part of a rollout goes by, ours first. A dot leads into an object. */
export const ROLLOUT_KEYS = {
  task: ["data_source", "task"],
  groundTruth: ["ground_truth", "gts", "reward_model.ground_truth", "answer", "label"],
  completion: ["completion", "output", "response", "generation"],
  id: ["id", "extra_info.id", "problem_id", "question_id", "prompt_id"],
  uid: ["uid"],
  prompt: ["prompt", "input", "question", "problem"],
  level: ["level", "extra_info.level"],
  mode: ["mode"],
  greedy: ["greedy"],
  samples: ["do_sample"],
  temperature: ["temperature"],
  finish: [
    "finish_reason",
    "finish_reason.type",
    "stop_reason",
    "done_reason",
    "status",
    "meta_info.finish_reason",
    "incomplete_details.reason",
  ],
  cutOff: ["truncated", "is_truncated", "cut_off", "clipped", "is_clipped"],
} as const;

type Part = keyof typeof ROLLOUT_KEYS;

const PATHS = Object.fromEntries(
  Object.entries(ROLLOUT_KEYS).map(([part, names]) => [part, names.map((name) => name.split("."))]),
) as Record<Part, [outer: string, inner?: string][]>;

/** As OpenAI, vLLM, SGLang, TGI, Anthropic, Gemini, Mistral and Ollama say it. */
const OUT_OF_TOKENS =
  /^(?:FinishReason\.)?(?:(?:model_|max_)?length|max_?(?:new_|output_)?tokens|truncated|model_context_window_exceeded)$/i;

function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The first that is filled, or that `accepts` takes. Trainers stack rows into columns, and pad with "", null or NaN. */
function find(row: Json, part: Part, accepts?: (value: unknown) => boolean): unknown {
  for (const [outer, inner] of PATHS[part]) {
    const value = inner === undefined ? row[outer] : (row[outer] as Json | undefined)?.[inner];
    if (value === undefined || value === null || value === "" || Number.isNaN(value)) continue;
    if (!accepts || accepts(value)) return value;
  }
  return undefined;
}

function missing(name: string): InputError {
  return new InputError(`"${name}" is missing. A rollout has data_source, ground_truth and completion.`);
}

function nameOf(row: Json, part: Part): string | undefined {
  const value = find(row, part);
  if (typeof value !== "object") return value === undefined ? undefined : String(value).trim();
  throw new InputError(`"${ROLLOUT_KEYS[part][0]}" must be a string or a number.`);
}

/** Text as it is, and any other value as JSON, with all the digits of a bigint. */
function jsonText(value: unknown): string {
  if (typeof value !== "object") return String(value);
  const marked = JSON.stringify(value, (_, item: unknown) => (typeof item === "bigint" ? `\0${item}` : item));
  return marked.replace(/"\\u0000(-?\d+)"/g, "$1");
}

function truthOf(row: Json): string {
  const truth = find(row, "groundTruth") ?? row.ground_truth ?? row.gts;
  if (truth === undefined || truth === null || Number.isNaN(truth)) throw missing("ground_truth");
  return jsonText(truth);
}

/** Nothing for a rollout that failed. */
function completionOf(row: Json): string | undefined {
  const key = ROLLOUT_KEYS.completion.find((name) => row[name] !== undefined);
  if (key === undefined) throw missing("completion");
  const value = row[key];
  if (value === null || Number.isNaN(value)) return undefined;
  // Readers of CSV turn a bare answer into a number.
  return typeof value === "object" ? lastMessageText(value, "assistant", "completion") : String(value);
}

function idOf(row: Json, groundTruth: string): string | undefined {
  // verl's uid is the problem's id, then the counters of the sample and of its turn.
  const id = nameOf(row, "id") ?? nameOf(row, "uid")?.replace(/_\d+_\d+$/, "");
  const prompt = id === undefined ? find(row, "prompt") : undefined;
  return prompt === undefined ? id : hashHex(jsonText([prompt, groundTruth]));
}

/** A table writes a flag as text. */
function flagOf(value: unknown): boolean | undefined {
  return value === undefined ? undefined : /^(?:true|1(?:\.0)?|yes)$/i.test(String(value).trim());
}

function modeOf(row: Json): Rollout["mode"] {
  const named = String(find(row, "mode")).trim().toLowerCase();
  if (named === "greedy" || named === "sampled") return named;
  const temperature = Number.parseFloat(String(find(row, "temperature")).replace(",", "."));
  const isGreedy =
    flagOf(find(row, "greedy")) ??
    (flagOf(find(row, "samples")) === false
      ? true
      : Number.isNaN(temperature)
        ? undefined
        : temperature === 0);
  return isGreedy === undefined ? undefined : isGreedy ? "greedy" : "sampled";
}

function saysOutOfTokens(reason: unknown): boolean {
  return OUT_OF_TOKENS.test(String(isObject(reason) ? reason.type : reason).trim());
}

/** Whether a row says that it stopped at the token limit, in any of the usual ways. */
export function isCutOff(row: Json): boolean {
  return (find(row, "finish", saysOutOfTokens) ?? find(row, "cutOff", (flag) => flagOf(flag)!)) !== undefined;
}

/**
 * Checks one parsed row of a rollout file, under any of the `ROLLOUT_KEYS`. So it also takes a line of verl's dumps, and
 * a problem row with a `completion` added. Where there is no id, the prompt stands in for one. `task` serves a row
 * that names none.
 */
export function readRollout(json: unknown, { task }: { task?: string } = {}): Rollout {
  if (!isObject(json)) throw new InputError("Each line must hold one JSON object.");
  const source = nameOf(json, "task") ?? task;
  if (source === undefined)
    throw new InputError('"data_source" is missing. Add it, or name the task with --task.');
  const truth = truthOf(json);
  const completion = completionOf(json);
  const rollout: Rollout = {
    data_source: source,
    ground_truth: truth,
    completion: completion ?? "",
    id: idOf(json, truth),
    level: nameOf(json, "level"),
  };
  const mode = modeOf(json);
  if (mode) rollout.mode = mode;
  if (isCutOff(json)) rollout.cutOff = true;
  if (completion === undefined) rollout.failed = true;
  return rollout;
}
