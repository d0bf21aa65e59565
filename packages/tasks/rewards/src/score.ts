import { Catalog, checkedVerdict } from "@crosstrain/catalog";
import {
  InputError,
  quote,
  reject,
  type RolloutRow,
  type ScoreOptions,
  type Scorer,
  type Verdict,
} from "@crosstrain/core";
import { findTask } from "./tasks.ts";

/** In UTF-16 code units: some half a million tokens. */
export const MAX_COMPLETION_LENGTH = 2 ** 21;

export interface RewardOptions extends ScoreOptions {
  /** Tasks of your own. One that shares an id with ours replaces it. */
  tasks?: readonly Scorer[];
  /** From `loadCatalog`. Default: the families that ship. */
  catalog?: Catalog;
}

const NO_OPTIONS: RewardOptions = Object.freeze({});

function describe(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

function isScorer(task: Partial<Scorer> | null): boolean {
  return typeof task?.id === "string" && typeof task.score === "function";
}

/** What the option should have been, if it is not. */
function wantedFor(key: string, value: unknown): string | undefined {
  switch (key) {
    case "strict":
    case "lenient":
      return typeof value === "boolean" ? undefined : "true or false";
    case "terminationBonus":
      return Number.isFinite(value) && (value as number) >= 0 ? undefined : "a number of 0 or more";
    case "tasks":
      return Array.isArray(value) && value.every(isScorer)
        ? undefined
        : "an array of tasks, each with an id and a score function";
    case "catalog":
      return value instanceof Catalog ? undefined : "a catalog, from loadCatalog";
    default:
      throw new InputError(
        `Unknown option ${quote(key)}. Use terminationBonus, strict, lenient, tasks or catalog.`,
      );
  }
}

/** A misspelt option would otherwise change the rewards of a whole run in silence. */
function checkOptions(options: RewardOptions): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new InputError(`The options must be an object, not ${describe(options)}.`);
  }
  for (const key in options) {
    const value: unknown = options[key as keyof RewardOptions];
    const wanted = value === undefined ? undefined : wantedFor(key, value);
    if (wanted) throw new InputError(`The option ${key} must be ${wanted}, not ${describe(value)}.`);
  }
}

function notAString(name: string, value: unknown): InputError {
  return new InputError(`The ${name} must be a string, not ${describe(value)}.`);
}

/** With nothing checked but the completion's length. */
export function scoreOne(
  task: Scorer,
  groundTruth: string,
  completion: string,
  options: ScoreOptions,
): Verdict {
  if (completion.length <= MAX_COMPLETION_LENGTH) return task.score(groundTruth, completion, options);
  // A bad ground truth must throw whatever the completion.
  task.score(groundTruth, "", options);
  return reject("completion_too_long", MAX_COMPLETION_LENGTH);
}

function scoreRow(
  dataSource: string,
  groundTruth: string,
  completion: string,
  options: RewardOptions,
): Verdict {
  if (typeof dataSource !== "string") throw notAString("data source", dataSource);
  if (typeof groundTruth !== "string") throw notAString("ground truth", groundTruth);
  if (typeof completion !== "string") throw notAString("completion", completion);
  const verdict = scoreOne(
    findTask(dataSource, options.tasks, options.catalog),
    groundTruth,
    completion,
    options,
  );
  return options.tasks ? checkedVerdict(`The task ${quote(dataSource)}`, verdict) : verdict;
}

/** Any string gets a verdict. Throws `InputError` for a bad task id, ground truth, option or argument type. */
export function score(
  dataSource: string,
  groundTruth: string,
  completion: string,
  options: RewardOptions = NO_OPTIONS,
): Verdict {
  if (options !== NO_OPTIONS) checkOptions(options);
  return scoreRow(dataSource, groundTruth, completion, options);
}

/** A verdict for each rollout, in order. The tasks may be mixed. An error names the rollout's index. */
export function scoreBatch(rollouts: Iterable<RolloutRow>, options: RewardOptions = NO_OPTIONS): Verdict[] {
  checkOptions(options);
  if (typeof rollouts !== "object" || typeof rollouts?.[Symbol.iterator] !== "function") {
    throw new InputError(`The rollouts must be an array or other iterable, not ${describe(rollouts)}.`);
  }
  return Array.from(rollouts, (row, index) => {
    try {
      if (typeof row !== "object" || row === null) {
        throw new InputError("It must be an object with data_source, ground_truth and completion.");
      }
      return scoreRow(row.data_source, row.ground_truth, row.completion, options);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`Rollout ${index}: ${error.message}`) : error;
    }
  });
}
