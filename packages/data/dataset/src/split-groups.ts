/** Which splits one thread writes together, because they hold the same rows: a mix and its members, or two corpora. */
import type { Split } from "@crosstrain/core";
import type { Part } from "./plan.ts";

interface SplitParts {
  split: Split;
  parts: Part[];
}

/** What writing a row costs, beside drawing, checking and writing it. */
const WRITING_SHARE = 0.3;
/** Bounds the files that are open at once. */
const MAX_SPLITS = 16;

export const knownRows = (part: Part): number => part.rows ?? (part.type === "copy" ? part.entry.rows : 0);

/** Equal for parts that draw the same rows in the same order. Other people's rows have none. */
export function streamOf(part: Part, split: Split): string | undefined {
  return "settings" in part
    ? JSON.stringify([part.type, part.id, part.level, part.settings, split])
    : undefined;
}

/** The rows that a split asks of each stream. */
export function streamsOf({ parts, split }: SplitParts): Map<string, number> {
  const streams = new Map<string, number>();
  for (const part of parts) {
    const stream = streamOf(part, split);
    if (stream !== undefined && part.rows) streams.set(stream, part.rows);
  }
  return streams;
}

export const rowsIn = (splits: SplitParts[]): number =>
  splits.flatMap(({ parts }) => parts).reduce((sum, part) => sum + knownRows(part), 0);

/** In rows drawn. */
function costOf(splits: SplitParts[]): number {
  const longest = new Map<string, number>();
  let repeated = 0;
  for (const [stream, rows] of splits.flatMap((split) => [...streamsOf(split)])) {
    const before = longest.get(stream) ?? 0;
    repeated += Math.min(before, rows);
    longest.set(stream, Math.max(before, rows));
  }
  return rowsIn(splits) - (1 - WRITING_SHARE) * repeated;
}

/** No group grows so large that the other threads would wait long for it. */
export function groupSplits<Job extends SplitParts>(jobs: Job[], threads: number): Job[][] {
  const largestFirst = jobs.toSorted((a, b) => rowsIn([b]) - rowsIn([a]));
  const limit = Math.max(costOf(jobs) / threads, 1.25 * rowsIn(largestFirst.slice(0, 1)));
  let groups: { members: Job[]; streams: Set<string> }[] = [];
  for (const job of largestFirst) {
    const joined = { members: [job], streams: new Set(streamsOf(job).keys()) };
    const own = [...joined.streams];
    groups = groups.filter((group) => {
      if (!own.some((stream) => group.streams.has(stream))) return true;
      const members = [...group.members, ...joined.members];
      if (members.length > MAX_SPLITS || costOf(members) > limit) return true;
      joined.members = members;
      for (const stream of group.streams) joined.streams.add(stream);
      return false;
    });
    groups.push(joined);
  }
  return groups.map(({ members }) => members);
}
