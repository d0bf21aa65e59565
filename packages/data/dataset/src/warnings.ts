import { type Manifest, type ManifestEntry, manifestEntries, type ManifestSplit } from "./manifest.ts";

const MAX_NAMED = 10;

function named(items: (string | number)[], count: number): string {
  return items.slice(0, MAX_NAMED).join(", ") + (count > MAX_NAMED ? ", …" : "");
}

export function describeNote({ file, line, message }: ManifestSplit["skipped"]["first"][number]): string {
  return file ? `${file}:${line}: ${message}` : message;
}

export function describeRepeats({ name, split }: ManifestEntry, repeats: number): string[] {
  return repeats === 0 ? [] : [`${name}/${split}: ${repeats} row(s) repeat the problem of an earlier row.`];
}

export function describeOverlaps(
  { name, split }: ManifestEntry,
  overlaps?: ManifestSplit["overlaps"],
): string[] {
  if (!overlaps?.count) return [];
  const { count, first, samePrompt } = overlaps;
  const others = [...new Set(first.map(({ other }) => other.split))].join(" or ");
  const rows = named(
    first.map(({ row }) => row),
    count,
  );
  return [
    `${name}/${split}: ${count} problem(s) also stand in ${others}, ${samePrompt} with the same prompt (rows ${rows}).`,
  ];
}

/** What a user should know of a dataset's imported rows: corrections, skipped problems, repeats and overlaps. */
export function importWarnings(manifest: Manifest): string[] {
  const places = manifestEntries(manifest);
  // Configs that share a file share its notes, which are worth saying once.
  const corrections = new Set(places.flatMap(({ entry }) => entry.correctedLabels.first.map(describeNote)));
  const summaries = places.flatMap((place) => {
    const { name, split, entry } = place;
    const { held_out: leaks = 0, ...reasons } = entry.skipped.reasons;
    const count = entry.skipped.count - leaks;
    const leak = entry.skipped.first.find(({ reason }) => reason === "held_out");
    const first = entry.skipped.first.find(({ reason }) => reason !== "held_out");
    const counts = Object.entries(reasons).map(([reason, times]) => `${times} ${reason}`);
    const unlisted = entry.correctedLabels.count - entry.correctedLabels.first.length;
    return [
      ...(unlisted > 0 ? [`${name}/${split}: ${unlisted} more label(s) were corrected.`] : []),
      ...(count > 0
        ? [
            `${name}/${split}: ${count} problem(s) yielded no row (${counts.join(", ")}).${first ? ` The first: ${describeNote(first)}` : ""}`,
          ]
        : []),
      ...(leaks > 0
        ? [
            `${name}/${split}: ${leaks} row(s) hold a held-out problem, and were left out. ${leak?.message ?? ""}`,
          ]
        : []),
      ...describeRepeats(place, entry.repeats.count),
      ...describeOverlaps(place, entry.overlaps),
    ];
  });
  return [...corrections, ...summaries];
}
