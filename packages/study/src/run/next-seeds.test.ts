import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildDataset } from "@crosstrain/dataset";
import { tempFolder } from "@crosstrain/testing";
import { expect, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { finishSeed, graded } from "../studies.test-support.ts";
import { forecastStudy, runStudy } from "./run-study.ts";

// The checks need Python, and these stages never run.
vi.mock("./check-jobs.ts", () => ({ checkStages: async () => {} }));

const PROBLEMS = 100;
const home = tempFolder("file");

/** `solved` says how many problems a stage's model gets right. */
function sweep(changes: object, solved: (label: string, seed: number) => number) {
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
      smallestEffect: 0.05,
      ...changes,
    }),
  );
  const rounds = [];
  const executor = {
    async run(prepared, jobs) {
      const seeds = [...new Set(jobs.map(({ seed }) => seed))];
      rounds.push(seeds);
      const splits = await Promise.all(
        ["validation", "test"].map((split) => prepared.data.rows("omega/gcd", split)),
      );
      for (const seed of seeds) {
        await finishSeed(prepared, seed, ({ label, kindName }) =>
          kindName === "evaluate"
            ? splits.flatMap((rows) =>
                rows.map((row, place) => graded(row, place < solved(label, seed) ? row.solution : "")),
              )
            : [],
        );
      }
      return [];
    },
  };
  return { rounds, options: { study, out: tempFolder(), executor } };
}

const noisy = (label, seed) => (label.includes("%") ? 50 + [20, -20][seed % 2] : 50);

test("seeds are added until the sweep is settled, and its recommendation builds as a recipe", async () => {
  const { rounds, options } = sweep({}, (label, seed) =>
    label.includes("25%") ? [90, 60, 75][seed % 3] : 20,
  );
  const { results } = await runStudy(options);
  expect(rounds.slice(0, 2)).toEqual([[0, 1, 2], [3]]);
  expect(results.seeds.length).toBeLessThan(10);
  expect(results.comparisons[0]).toMatchObject({
    treatment: "25% omega/comp",
    evaluation: "omega/gcd (test)",
    verdict: "higher",
  });
  const { configs } = await buildDataset({
    recipe: parse(results.sweeps[0].points[0].recipe),
    out: home,
    workers: 1,
  });
  expect(
    configs["recommended-mix"].splits.train.parts.map(({ source, rows }) => [source, rows]).sort(),
  ).toEqual([
    ["omega/comp", 10],
    ["omega/gcd", 30],
  ]);
  const [cut, whole] = results.sweeps[0].points.map(({ recipe }) => recipe);
  expect(cut).toContain("room for 10 of the 30 rows of omega/comp");
  expect(whole).not.toContain("#");
  const count = rounds.length;
  await runStudy(options);
  expect(rounds).toHaveLength(count);
});

test.each([
  [{ seeds: 4 }, 4],
  // Each of a seed's eight stages takes a second.
  [{ hours: 45 / 3600 }, 5],
])("the budget %j ends an unsettled study at %i seeds", async (budget, seeds) => {
  const { results } = await runStudy(sweep({ budget }, noisy).options);
  expect([results.seeds.length, results.comparisons[0].verdict]).toEqual([seeds, "unclear"]);
});

test("named seeds are all that run, and a results file brings its seeds to another folder", async () => {
  const [first, second] = [sweep({}, noisy), sweep({}, noisy)];
  const { resultsFile } = await runStudy({ ...first.options, seeds: [0, 1] });
  const merged = await runStudy({ ...second.options, seeds: 3, merge: [resultsFile] });
  expect(second.rounds).toEqual([[2]]);
  expect(merged.results).toEqual((await runStudy({ ...first.options, seeds: 3 })).results);
});

test("a forecast counts what is left, times it by what has run, and says what more seeds would detect", async () => {
  vi.stubEnv("CROSSTRAIN_CACHE", tempFolder());
  const { options } = sweep({}, noisy);
  expect((await forecastStudy(options)).untimed).toEqual(["model", "evaluate", "grpo"]);
  await runStudy({ ...options, seeds: 1 });
  const { stages, left, untimed, detectable } = await forecastStudy({ ...options, jobs: 1 });
  vi.unstubAllEnvs();
  expect([stages[0].seedsLeft, untimed, left.tokens]).toEqual([[1, 2], [], 16_000]);
  expect(left.seconds).toBeCloseTo(16);
  expect(detectable.map(({ seeds }) => seeds)).toEqual([3, 10]);
  expect(detectable[1].effect).toBeLessThan(detectable[0].effect);
});
