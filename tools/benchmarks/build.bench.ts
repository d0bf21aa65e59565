/** The first release's default recipe, built by this build and by that release in turns, and then verified. */
import { deepStrictEqual } from "node:assert";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { manifestEntries, readManifest } from "@crosstrain/dataset";
import { measureCommand } from "./measure-command.ts";
import { showFigure } from "./measure.ts";
import { RELEASED_COMMIT, releasedBuild } from "./released-build.ts";

const ROUNDS = 3;

const released = releasedBuild();
const folder = mkdtempSync(join(tmpdir(), "crosstrain-bench-"));
const [ourOut, releasedOut] = [join(folder, "ours"), join(folder, "released")];

function build(name: string, checkout: string, out: string): ReturnType<typeof measureCommand> {
  rmSync(out, { recursive: true, force: true });
  const args = ["build", join(released, "datasets/recipes/paper.yaml"), "--out", out];
  const targets = checkout === "." ? { seconds: "20 s on 2 cores", memory: "under 1,000 MB" } : {};
  return measureCommand(name, args, { build: checkout, targets });
}

async function rowHashes(out: string): Promise<string[]> {
  const entries = manifestEntries(await readManifest(out));
  return entries.map(({ name, split, entry }) => `${name}/${split} ${entry.sha256}`);
}

try {
  const rounds = Array.from({ length: ROUNDS }, () => ({
    ours: build("default build", ".", ourOut),
    theirs: build(RELEASED_COMMIT, released, releasedOut),
  }));
  const medianRatio = (key: "seconds" | "cpuSeconds"): number =>
    rounds.map(({ ours, theirs }) => ours[key] / theirs[key]).sort((a, b) => a - b)[ROUNDS >> 1]!;
  deepStrictEqual(await rowHashes(ourOut), await rowHashes(releasedOut), "The two builds' rows differ.");
  showFigure("wall time for the same rows, median", medianRatio("seconds"), `of ${RELEASED_COMMIT}'s`, "0.6");
  showFigure("CPU time for the same rows, median", medianRatio("cpuSeconds"), `of ${RELEASED_COMMIT}'s`);
  measureCommand("verify, both formats", ["verify", ourOut]);
} finally {
  rmSync(folder, { recursive: true });
}
