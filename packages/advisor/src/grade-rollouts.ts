import { counted, InputError, type RolloutRow } from "@crosstrain/core";
import { displayName } from "@crosstrain/files";
import { problemKeyOfRollout, readRollout, type RewardOptions, score } from "@crosstrain/rewards";
import type { RolloutEvidence } from "./evidence.ts";
import { located } from "./located.ts";
import { readCheckedLines } from "./read-checked-lines.ts";
import type { Selection } from "./selection.ts";
import { listed } from "./wording.ts";

export interface Grading {
  files: readonly string[];
  candidates: readonly Selection[];
  scoring: RewardOptions;
  warn(warning: string): void;
}

/** Pass rates differ most between levels, so a row without one is never shared out between them. */
function candidatesFor({ data_source, level }: RolloutRow, candidates: readonly Selection[]): Selection[] {
  const partsOf = ({ tasks }: Selection): Selection["tasks"] => tasks.filter(({ id }) => id === data_source);
  if (level !== undefined) {
    return candidates.filter((candidate) =>
      partsOf(candidate).some((part) => (part.level ?? level) === level),
    );
  }
  const matches = candidates.filter((candidate) => partsOf(candidate).length > 0);
  const levelsOf = (candidate: Selection): string =>
    partsOf(candidate)
      .map((part) => part.level)
      .sort()
      .join();
  if (new Set(matches.map(levelsOf)).size > 1) {
    const names = listed(matches.map(({ name }) => name));
    throw new InputError(
      `"level" is missing, so this rollout could belong to any of ${names}. Add its level.`,
    );
  }
  return matches;
}

/** Scores rollout rows, and gives each to the candidates that hold its task and level. */
export async function* gradeRollouts({
  files,
  candidates,
  scoring,
  warn,
}: Grading): AsyncGenerator<RolloutEvidence> {
  const unmatched = new Set<string>();
  const counts = { rows: 0, unmatched: 0, ungrouped: 0 };

  // Our trainer writes a greedy try beside its sampled ones. RL samples, so those speak for a candidate if it has any.
  const greedy: RolloutEvidence[] = [];
  const sampledCandidates = new Set<string>();

  const grade = (value: unknown): RolloutEvidence[] => {
    const row = readRollout(value);
    const matches = candidatesFor(row, candidates);
    counts.rows++;
    if (matches.length === 0) {
      counts.unmatched++;
      unmatched.add(row.level === undefined ? row.data_source : `${row.data_source}:${row.level}`);
      return [];
    }
    const { acc, score: reward } = score(row.data_source, row.ground_truth, row.completion, scoring);
    const key = problemKeyOfRollout(row);
    // A candidate may pool tasks and levels, whose ids can coincide.
    const id = key === undefined ? ++counts.ungrouped : [row.data_source, row.level, key].join(":");
    const lines = matches.map(({ name }): RolloutEvidence => ({
      task: name,
      role: "rollout",
      id,
      acc,
      score: reward,
    }));
    if ((value as { mode?: unknown }).mode === "greedy") {
      greedy.push(...lines);
      return [];
    }
    for (const { name } of matches) sampledCandidates.add(name);
    return lines;
  };

  const graded = readCheckedLines(files, (value, place) => located(place, () => grade(value)));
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
  if (counts.ungrouped > 0) {
    warn(
      `Counted ${counted(counts.ungrouped, "rollout")} without an id or a prompt as a problem each. ` +
        "If some are tries of the same problem, the interval is too narrow.",
    );
  }
}
