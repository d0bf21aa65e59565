import { hashHex, InputError, type RolloutRow } from "@crosstrain/core";

type Json = Readonly<Record<string, unknown>>;

function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function inner(row: Json, outerKey: string, key: string): unknown {
  const outer = row[outerKey];
  return isObject(outer) ? outer[key] : undefined;
}

function required(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw new InputError(
    value === undefined
      ? `"${name}" is missing. A rollout has data_source, ground_truth and completion.`
      : `"${name}" must be a string.`,
  );
}

/** An empty one is absent: trainers stack these into columns, and pad with "" or null. */
function optional(name: string, value: unknown): string | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  if (typeof value === "string" || typeof value === "number") return String(value).trim();
  throw new InputError(`"${name}" must be a string or a number.`);
}

/**
 * Checks one parsed line of a rollout file. It also takes a line of verl's dumps (`task`, `gts`, `output`) and a
 * problem row with a `completion` added. Where there is no id, the prompt stands in for one.
 */
export function readRollout(json: unknown): RolloutRow {
  if (!isObject(json)) throw new InputError("Each line must hold one JSON object.");
  const prompt = json.prompt ?? json.input;
  const groundTruth = json.ground_truth ?? json.gts ?? inner(json, "reward_model", "ground_truth");
  return {
    data_source: required("data_source", json.data_source ?? json.task),
    ground_truth: required("ground_truth", groundTruth),
    completion: required("completion", "completion" in json ? json.completion : json.output),
    id:
      optional("id", json.id ?? inner(json, "extra_info", "id")) ??
      (prompt ? hashHex(JSON.stringify([prompt, groundTruth])) : undefined),
    level: optional("level", json.level ?? inner(json, "extra_info", "level")),
  };
}
