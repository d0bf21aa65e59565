import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { conclusionOf } from "@crosstrain/results";
import { tempFolder } from "@crosstrain/testing";
import { expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { finishSeed, graded } from "../studies.test-support.ts";
import { prepareStudy } from "../plan/prepare-study.ts";
import { measureLosses } from "./measure.ts";
import { simulateRace } from "./race.test-support.ts";
import { stageFolder } from "./run-folder.ts";
import { writeRecord } from "./stage-record.ts";
import { forecastStudy, runStudy } from "./run-study.ts";

// The checks need Python, and these stages never run.
vi.spyOn(await import("./check-jobs.ts"), "checkStages").mockResolvedValue();
vi.spyOn(await import("../open-models-stored.ts"), "setAsideMiswordedStages").mockResolvedValue();
vi.spyOn(await import("./preview.ts"), "previewSources").mockResolvedValue([]);

const PROBLEMS = 100;

/** `solved` says how many problems a stage's model gets right. */
function sweep(changes: object, solved: (label: string, seed: number, task: string) => number, curvesOf?) {
  const study = join(tempFolder(), "sweep.yaml");
  const target = { task: "omega/gcd", rows: { train: 30, validation: PROBLEMS, test: PROBLEMS } };
  const auxiliaries = [{ task: "omega/comp", rows: { train: 30 } }];
  const defaults = { evaluate: { temperature: 0 } };
  writeFileSync(
    study,
    stringify({
      model: "o/m",
      target,
      auxiliaries,
      shares: [0.25, 0.5],
      defaults,
      ...changes,
    }),
  );
  const rounds = [];
  const executor = {
    async run(prepared, jobs) {
      const seeds = [...new Set(jobs.map(({ seed }) => seed))];
      rounds.push(seeds);
      const sets = await Promise.all(
        prepared.study.evaluations.map(({ selection }) =>
          prepared.data.rows(selection.config, selection.split),
        ),
      );
      for (const seed of seeds) {
        const rolloutsOf = ({ label, kindName }) =>
          (kindName === "evaluate" ? sets : []).flatMap((rows) =>
            rows.map((row, place) =>
              graded(row, place < solved(label, seed, row.data_source) ? row.solution : ""),
            ),
          );
        const stages = jobs.filter((job) => job.seed === seed).map(({ stage }) => stage);
        await finishSeed(prepared, seed, rolloutsOf, stages, curvesOf);
      }
      return [];
    },
  };
  return { rounds, options: { study, out: tempFolder(), executor } };
}

const noisy = (label, seed) => (label.includes("%") ? 50 + [20, -20][seed % 2] : 50);
const steady = (label, seed) => (label.includes("25%") ? [90, 60, 75][seed % 3] : 20);
const seedsByCondition = ({ conditions }) => conditions.map(({ scores }) => scores[0].accuracy.bySeed.length);

test("the leader and its control get seeds until it is settled, and the others are dropped", async () => {
  const { rounds, options } = sweep({}, steady);
  const { results } = await runStudy(options);
  expect(rounds).toEqual([[0], [1], [2], [3], [4], [5], [6], [7]]);
  expect(seedsByCondition(results)).toEqual([1, 8, 8, 2]);
  expect(results.comparisons[0]).toMatchObject({ evaluation: "omega/gcd (test)", verdict: "higher" });
  expect(results).toMatchObject({
    unfinished: undefined,
    recommendation: {
      condition: "25% omega/comp",
      recommended: true,
      mix: { "omega/comp": 0.25, "omega/gcd": 0.75 },
    },
  });
  const table = readFileSync(join(options.out, "observations.csv"), "utf8");
  expect(table.trim().split("\n")).toHaveLength(1 + 19 * 2 * PROBLEMS);
  await runStudy(options);
  expect(rounds).toHaveLength(8);
});

test.each([
  [{ budget: { seeds: 4 } }, steady, 4],
  // Each stage takes a second: eight for the first seed, seven while there is a runner-up, and then five.
  [{ budget: { hours: 35 / 3600 } }, steady, 6],
  [{ seeds: 2 }, steady, 2],
  // Two seeds have gone each way, and the budget allows only one against.
  [{}, noisy, 4],
])("%j ends an unsettled study, which is then finished: %#", async (changes, solved, seeds) => {
  const { results } = await runStudy(sweep(changes, solved).options);
  expect([results.seeds.length, results.recommendation.obstacle, results.unfinished]).toEqual([
    seeds,
    "unclear",
    undefined,
  ]);
});

test.each([
  [{ budget: { seeds: 4 } }, steady, "Set budget: { seeds: 8 } or more"],
  [{ budget: { seeds: 8 } }, noisy, "short of its 8 seeds, since too many seeds went against it"],
  [{ budget: { hours: 35 / 3600 } }, steady, "since its hours ran out"],
])("%j is never told to set the budget that it has", async (changes, solved, advice) => {
  const { results } = await runStudy(sweep(changes, solved).options);
  expect(conclusionOf(results).join(" ")).toContain(advice);
});

test("a mix that breaks a guard is not recommended", async () => {
  const guards = [{ task: "omega/comp", name: "keep", rows: { validation: 20 }, tolerance: 0.1 }];
  const solved = (label, seed, task) =>
    task === "omega/gcd" ? steady(label, seed) : label.includes("%") ? 0 : 20;
  const { results } = await runStudy(sweep({ guards, shares: [0.25], seeds: 8 }, solved).options);
  expect(results.comparisons).toMatchObject([
    { verdict: "higher" },
    { guard: { tolerance: 0.1, verdict: "fails" } },
  ]);
  expect(results.recommendation).toMatchObject({ recommended: false, obstacle: "guard-fails" });
});

test("loss is all the bits over all the bytes, and less is better", async () => {
  const { options } = sweep({ outcome: "loss", shares: [0.5], seeds: 7 }, steady);
  const prepared = await prepareStudy(options);
  for (const seed of Array(7).keys()) {
    const answering = prepared.graph.stages.filter(({ settings }) => settings?.samples === 1);
    const rows = await prepared.data.rows("omega/gcd", "test");
    const rolloutsOf = ({ label }) => rows.map((row) => graded(row, label.includes("%") ? row.solution : ""));
    await finishSeed(prepared, seed, rolloutsOf, answering);
    for (const stage of prepared.graph.stages.filter((each) => !answering.includes(each))) {
      const sets = (stage.evaluations ?? []).map(({ name }) => prepared.sets.get(name));
      const losses = sets.flatMap(({ task, problems }) =>
        problems.map(({ id }, place) => ({
          data_source: task,
          id,
          bits: (stage.label.includes("%") ? 0.5 : 1) * (place % 2 ? 10 : 30),
          bytes: place % 2 ? 10 : 30,
        })),
      );
      const record = {
        formatVersion: 1,
        id: stage.id,
        seed,
        device: "cpu",
        wallSeconds: 1,
        settings: {},
        curves: [],
        warnings: [],
      };
      const compute = { steps: 1, rollouts: 0, tokens: 1 };
      await writeRecord(stageFolder(options.out, seed, stage), {
        ...record,
        keptStep: 1,
        compute,
        measurements: await measureLosses(losses, sets),
      });
    }
  }
  const { results } = await runStudy({ ...options, seeds: [] });
  expect(results.conditions.map(({ scores }) => scores[0].loss.mean)).toEqual([1, 1, 0.5]);
  expect(results.comparisons[0].difference).toMatchObject({ low: -0.5, high: -0.5 });
  expect([results.comparisons[0].verdict, results.recommendation.recommended]).toEqual(["lower", true]);
});

test("a folder that an earlier release began keeps its last checkpoints, and owes no recommendation to an overfitted control", async () => {
  const curvesOf = ({ label }) => {
    const values = label.includes("alone") ? [0, 0.7, 0.4, 0.2] : [0, 0.2, 0.4, 0.75];
    return [{ metric: "validation/accuracy/omega/gcd", steps: [0, 3, 6, 10], values }];
  };
  const earlier = sweep({ shares: [0.25], seeds: 7, checkpoint: "last" }, steady, curvesOf);
  const { results } = await runStudy(earlier.options);
  expect(results.recommendation.obstacle).toBe("overfitted-control");
  expect(results.notes).toEqual([expect.stringContaining("of 25% omega/comp was still improving")]);

  const { rounds, options } = sweep({ shares: [0.25] }, steady);
  rmSync(join(earlier.options.out, ".crosstrain-best-checkpoints"));
  const again = await runStudy({ ...options, out: earlier.options.out });
  expect([rounds, again.results.recommendation]).toEqual([[], results.recommendation]);
});

test("named seeds are all that run, and a results file brings its seeds to another folder", async () => {
  const firstSeeds = { seeds: 3, budget: {} };
  const [first, second] = [sweep(firstSeeds, noisy), sweep(firstSeeds, noisy)];
  const { results, resultsFile } = await runStudy({ ...first.options, seeds: [0, 1] });
  expect(results.unfinished).toContain("2 of the first 3 seeds");
  const merged = await runStudy({ ...second.options, seeds: 3, merge: [resultsFile] });
  expect(second.rounds).toEqual([[2]]);
  expect(merged.results).toEqual((await runStudy({ ...first.options, seeds: 3 })).results);
});

test("a forecast counts what is left, times it by what has run, and says what more seeds would detect", async () => {
  vi.stubEnv("CROSSTRAIN_CACHE", tempFolder());
  const { options } = sweep({ seeds: 3, budget: {} }, noisy);
  expect((await forecastStudy(options)).untimed).toEqual(["model", "evaluate", "grpo"]);
  await runStudy({ ...options, seeds: 1 });
  const { stages, left, untimed, detectable } = await forecastStudy({ ...options, jobs: 1 });
  vi.unstubAllEnvs();
  expect([stages[0].seedsLeft, untimed, left.tokens]).toEqual([[1, 2], [], 16_000]);
  expect(left.seconds).toBeCloseTo(16);
  expect(detectable.map(({ seeds }) => seeds)).toEqual([3, 12]);
  expect(detectable[1].effect).toBeLessThan(detectable[0].effect);
});

test("a race of nine finds the one that helps, with about a third of the runs", () => {
  const { race, exhaustive, samePick } = simulateRace([0, 0, 0, 0, 0.15, 0, 0, 0, 0], 2);
  expect([samePick, race.recommended, race.regret]).toEqual([1, 1, 0]);
  expect(race.runs).toBeLessThan(0.37 * exhaustive.runs);
});
