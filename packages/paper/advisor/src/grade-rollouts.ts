import { counted, InputError, type RolloutRow } from "@crosstrain/core";
import { isFileSource } from "@crosstrain/dataset";
import { displayName } from "@crosstrain/files";
import { type GradedRollout, gradeRolloutFile, type GradingOptions } from "@crosstrain/importers";
import { ProblemKeys } from "@crosstrain/rewards";
import type { RolloutEvidence } from "./evidence.ts";
import { located } from "./located.ts";
import { readCheckedLines } from "./read-checked-lines.ts";
import type { Selection } from "./selection.ts";
import { listed } from "./wording.ts";

export interface Grading {
  files: readonly string[];
  candidates: readonly Selection[];
  reading: GradingOptions;
  warn(warning: string): void;
}

/** Pass rates differ most between levels, so a row without one is never shared out between them. */
function candidatesFor({ data_source, level }: RolloutRow, candidates: readonly Selection[]): Selection[] {
  const partsOf = ({ tasks }: Selection): Selection["tasks"] => tasks.filter(({ id }) => id === data_source);
  const holders = candidates.filter((candidate) => partsOf(candidate).length > 0);
  if (isFileSource(data_source) && holders.length > 1) {
    const names = listed(holders.map(({ name }) => name));
    throw new InputError(
      `${data_source} scores each of ${names}, so this rollout could belong to any. Name one candidate at a time.`,
    );
  }
  if (level !== undefined) {
    return candidates.filter((candidate) =>
      partsOf(candidate).some((part) => (part.level ?? level) === level),
    );
  }
  const levelsOf = (candidate: Selection): string =>
    partsOf(candidate)
      .map((part) => part.level)
      .sort()
      .join();
  if (new Set(holders.map(levelsOf)).size > 1) {
    const names = listed(holders.map(({ name }) => name));
    throw new InputError(
      `"level" is missing, so this rollout could belong to any of ${names}. Add its level.`,
    );
  }
  return holders;
}

/** Scores rollout rows, and gives each to the candidates that hold its task and level. */
export async function* gradeRollouts({
  files,
  candidates,
  reading,
  warn,
}: Grading): AsyncGenerator<RolloutEvidence> {
  const unmatched = new Set<string>();
  const counts = { rows: 0, unmatched: 0, ungrouped: 0 };

  // Our trainer writes a greedy try beside its sampled ones. RL samples, so those speak for a candidate if it has any.
  const greedy: RolloutEvidence[] = [];
  const sampledCandidates = new Set<string>();

  const keys = new ProblemKeys(reading.scoring?.catalog);
  const grade = ({ rollout: row, verdict }: GradedRollout): RolloutEvidence[] => {
    const matches = candidatesFor(row, candidates);
    counts.rows++;
    if (matches.length === 0) {
      counts.unmatched++;
      unmatched.add(row.level === undefined ? row.data_source : `${row.data_source}:${row.level}`);
      return [];
    }
    // A candidate may pool tasks and levels, whose ids can coincide.
    const scope = `${row.data_source}:${row.level ?? ""}`;
    const key = keys.keyOf({ ...row, id: row.id && `${scope}:${row.id}` });
    const id = key === undefined ? ++counts.ungrouped : `${scope}:${key}`;
    const lines = matches.map(({ name }): RolloutEvidence => ({
      task: name,
      role: "rollout",
      id,
      acc: verdict.acc,
      score: verdict.score,
      ...(row.cutOff && { finish_reason: "length" }),
    }));
    if (row.mode === "greedy") {
      greedy.push(...lines);
      return [];
    }
    for (const { name } of matches) sampledCandidates.add(name);
    return lines;
  };

  const isWanted = (task: string): boolean =>
    candidates.some(({ tasks }) => tasks.some(({ id }) => id === task));
  const graded = readCheckedLines(
    files,
    (file) => gradeRolloutFile(file, { ...reading, isWanted, onWarning: warn }),
    (entry, place) => located(place, () => grade(entry)),
  );
  for await (const lines of graded) yield* lines;
  yield* greedy.filter(({ task }) => !sampledCandidates.has(task));

  if (files.length > 0 && counts.rows === 0) {
    throw new InputError(`${files.map(displayName).join(", ")}: no rollouts.`);
  }
  if (counts.unmatched > 0) {
    warn(
      `Left out ${counted(counts.unmatched, "rollout")} of no candidate's problems: ${listed([...unmatched])}.`,
    );
  }
  if (keys.reusedIds > 0)
    warn(
      `${counted(keys.reusedIds, "id")} came with more than one ground truth. Each truth counts as a problem.`,
    );
  if (counts.ungrouped > 0) {
    warn(
      `Counted ${counted(counts.ungrouped, "rollout")} without an id or a prompt as a problem each. ` +
        "If some are tries of the same problem, the interval is too narrow.",
    );
  }
}
