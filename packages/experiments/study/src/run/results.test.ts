import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { studyResultsSchema, studyTables } from "@crosstrain/results";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { measure } from "./measure.ts";
import { prepareStudy } from "../plan/prepare-study.ts";
import { readSeedRecords, stageFolder } from "./run-folder.ts";
import { runStudy } from "./run-study.ts";
import { buildSmokeData, finishSeed, graded, validationRows, writeStudy } from "../studies.test-support.ts";

const data = await buildSmokeData();
const rows = await validationRows(data, "countdown-trace-easy");
const CHANGES = {
  evaluations: { countdown: { config: "countdown-trace-easy" } },
  paper: { before: { countdown: 0.783 }, after: { countdown: 0.913 } },
};

/** Before RL a seed solves its first `2 + seed` problems, and after RL all of them. */
async function folderWithSeeds(seeds: number[], changes: object = CHANGES) {
  const options = { study: writeStudy(data, changes), out: tempFolder() };
  const prepared = await prepareStudy(options);
  for (const seed of seeds) {
    await finishSeed(prepared, seed, ({ label }) =>
      rows.map((row, place) => graded(row, label.includes("rl") || place < 2 + seed ? row.solution : "")),
    );
  }
  return { options, prepared };
}

test("sums up accuracy, backtracks, reasons, baselines, compute and the paper's figures", async () => {
  const { options, prepared } = await folderWithSeeds([0, 1, 2]);
  const { results, resultsFile, reportFile } = await runStudy({ ...options, seeds: [] });
  const [before, after] = results.conditions;
  expect(studyResultsSchema.parse(JSON.parse(readFileSync(resultsFile, "utf8")))).toEqual(results);
  expect(readFileSync(reportFile, "utf8")).toContain("after against before");

  expect(before.scores[0].accuracy.bySeed.map(({ value }) => value)).toEqual([2 / 16, 3 / 16, 4 / 16]);
  expect(before.scores[0].reasons).toEqual([
    { reason: "unfinished", rollouts: 39 },
    { reason: "correct", rollouts: 9 },
  ]);
  expect(before.scores[0].examples.map(({ reason }) => reason)).toEqual(["correct", "unfinished"]);
  const backtracking = rows.filter(({ solution }) => solution.includes("[BACKTRACK]")).length;
  expect(backtracking).toBeGreaterThan(0);
  expect(after.scores[0].solvedAfterBacktrack.mean).toBe(backtracking / 16);
  expect([before.compute, after.compute]).toEqual([
    { steps: 0, rollouts: 0, tokens: 0 },
    { steps: 10, rollouts: 80, tokens: 1100 },
  ]);
  expect(results.comparisons).toMatchObject([
    { difference: { mean: 13 / 16 }, verdict: "unclear", moreSeeds: 3, paper: 0.13 },
  ]);

  const { baselines } = results.evaluations[0];
  const inManifest = prepared.data.parts("countdown-trace-easy", "validation")[0].baselines;
  expect(Object.fromEntries(baselines.map(({ name, accuracy }) => [name, accuracy]))).toEqual(inManifest);
  const { failures } = prepared.sets.get("countdown").baselines.find(({ name }) => name === "nearest_value");
  const [hardOnes, ...others] = before.scores[0].whereBaselineFails;
  expect(others.map(({ baseline }) => baseline)).toEqual(["add_or_subtract"]);
  expect(hardOnes).toMatchObject({
    baseline: "nearest_value",
    problems: 16 * (1 - inManifest.nearest_value),
  });
  expect(hardOnes.accuracy.bySeed[2].value).toBeCloseTo(
    failures.filter((place) => place < 4).length / failures.length,
  );

  const { tables, notes } = studyTables(results);
  expect(tables.at(-1).rows[0]).toEqual([
    "after against before",
    "countdown",
    3,
    expect.stringMatching(/^\+81.3 \[.*\] at 75%$/),
    "+13.0",
    "unclear, leans higher",
  ]);
  expect(notes[0]).toContain("count the seeds and the choice of problems");
});

test("seeds from other folders give the results of one run", async () => {
  const together = await runStudy({ ...(await folderWithSeeds([0, 1, 2])).options, seeds: [] });
  const merge = [(await folderWithSeeds([2])).options.out, (await folderWithSeeds([0, 1])).options.out];
  const merged = await runStudy({ ...(await folderWithSeeds([1])).options, seeds: [], merge });
  expect(merged.results).toEqual(together.results);
});

test("an unfinished run is left out, and named", async () => {
  const { options, prepared } = await folderWithSeeds([0, 1]);
  rmSync(stageFolder(options.out, 0, prepared.graph.stages.at(-1)), { recursive: true });
  const { results } = await runStudy({ ...options, seeds: [] });
  expect(results.comparisons[0].difference.bySeed.map(({ seed }) => seed)).toEqual([1]);
  expect(results.notes).toEqual(["after has no run of seed 0."]);
});

test("seeds of other settings are never counted", async () => {
  const { options } = await folderWithSeeds([0]);
  const changed = writeStudy(data, { ...CHANGES, defaults: { reinforce: { steps: 11 } } });
  await expect(runStudy({ study: changed, out: options.out, seeds: [] })).rejects.toThrow(/no finished seed/);
  const merging = { out: tempFolder(), merge: [options.out] };
  await expect(runStudy({ ...merging, study: changed, seeds: [] })).rejects.toThrow(/no finished seed/);
  const unrelated = writeStudy(data, {
    ...CHANGES,
    defaults: { pretrain: { steps: 11 }, reinforce: { steps: 10 } },
  });
  await expect(runStudy({ ...merging, study: unrelated })).rejects.toThrow(/in any condition/);
});

test("a study with a new condition takes the others from an earlier study's results", async () => {
  const earlier = await runStudy({ ...(await folderWithSeeds([0])).options, seeds: [] });
  const conditions = { before: ["base"], after: ["base", "rl"], longer: ["base", "rl", "rl"] };
  const { options, prepared } = await folderWithSeeds([], { ...CHANGES, conditions });
  const notices = [];
  const merging = {
    ...options,
    seeds: [],
    merge: [earlier.resultsFile],
    onNotice: (text) => notices.push(text),
  };
  await expect(runStudy(merging)).rejects.toThrow(/no finished seed/);
  expect(notices).toContain(`Took seed 0 from ${earlier.resultsFile}, for before, after only`);
  const taken = await readSeedRecords(options.out, 0, prepared.graph.stages);
  expect([...taken.keys()].sort()).toEqual(earlier.results.stages.map(({ id }) => id).sort());
});

test("a renamed stage keeps its work, and a seed copied under another number is refused", async () => {
  const { options } = await folderWithSeeds([0]);
  const renamed = writeStudy(data, {
    ...CHANGES,
    stages: { sat: { kind: "reinforce", train: "sat-trace-easy" } },
    conditions: { before: ["base"], after: ["base", "sat"] },
  });
  expect((await runStudy({ study: renamed, out: options.out })).results.seeds).toEqual([0]);
  cpSync(join(options.out, "seed-0"), join(options.out, "seed-1"), { recursive: true });
  await expect(runStudy(options)).rejects.toThrow(/seed-1.* of seed 0/);
});

test("solving without the ending counts for accuracy only, and a problem with no rollout is an error", async () => {
  const { prepared } = await folderWithSeeds([]);
  const sets = [...prepared.sets.values()];
  const rollouts = rows.flatMap((row) => [
    graded(row, row.solution),
    graded(row, row.solution.replace(" [END]", "")),
  ]);
  const [{ solved, terminated }] = await measure(rollouts, sets, 0);
  expect([solved[0], terminated[0]]).toEqual([2, 1]);
  await expect(measure(rollouts.slice(6), sets, 0)).rejects.toThrow("3 problems of countdown got no rollout");
});
