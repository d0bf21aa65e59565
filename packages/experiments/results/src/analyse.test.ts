import { randomStream } from "@crosstrain/core";
import { describe, expect, test } from "vitest";
import { analyse, observationLines, studyResultsSchema, studyTables } from "./index.ts";

const range = (count, first = 0) => Array.from({ length: count }, (_, place) => first + place);

/** `solved` gives how many of 100 problems a run gets right, by condition and then by evaluation. */
function observe(solved, seeds = range(10)) {
  return Object.entries(solved).flatMap(([condition, byEvaluation]) =>
    Object.entries(byEvaluation).flatMap(([evaluation, count]) =>
      (seeds[condition] ?? seeds).flatMap((seed) =>
        range(100).map((place) => ({
          condition,
          seed,
          evaluation,
          problem: `p${place}`,
          value: Number(place < (count[seed] ?? count)),
        })),
      ),
    ),
  );
}

function designOf(solved, changes = {}) {
  const names = Object.keys(solved);
  return {
    name: "made-up",
    conditions: names.map((name) => ({ name })),
    evaluations: Object.keys(solved.old).map((name) => ({ name })),
    comparisons: [],
    ...changes,
    choice: {
      candidates: names
        .filter((name) => name !== "old" && name !== "filler")
        .map((condition) => ({ condition, control: "old", filler: solved.filler && "filler" })),
      targets: [{ test: "test", validation: "validation" in solved.old ? "validation" : undefined }],
      guards: "keep" in solved.old ? [{ evaluation: "keep", tolerance: 0.1 }] : undefined,
      ...changes.choice,
    },
  };
}

const run = (solved, seeds, changes) => analyse(designOf(solved, changes), observe(solved, seeds));
const pair = (ours, theirs, seeds) => run({ old: { test: theirs }, new: { test: ours } }, seeds);

describe("an interval", () => {
  test("of one seed counts only problems, and seeds that agree do not narrow it", () => {
    const [one, ten] = [[0], range(10)].map((seeds) => pair(0, 80, seeds).conditions[0].scores[0].accuracy);
    expect(one).toMatchObject({
      low: expect.closeTo(0.7082, 3),
      high: expect.closeTo(0.8733, 3),
      counts: "problems",
    });
    expect(ten).toMatchObject({ low: one.low, high: one.high, counts: "seeds-and-problems" });
  });

  test("has width where models never disagree, and pairing finds a gain that separate ones hide", () => {
    expect(pair(50, 50).comparisons[0].difference).toMatchObject({ median: 0, low: -0.02764, high: 0.02764 });
    const { conditions, comparisons } = pair(60, 50);
    const [worse, better] = conditions.map(({ scores }) => scores[0].accuracy);
    expect([better.low < worse.high, comparisons[0].verdict]).toEqual([true, "higher"]);
  });

  test("keeps a gain on a few problems unclear, however many seeds repeat it", () => {
    expect(pair(52, 50, range(40)).comparisons[0]).toMatchObject({ verdict: "unclear", lean: "higher" });
  });
});

test("the order of the observations makes no difference, repeats are averaged, and the results fit their format", () => {
  const solved = { old: { test: 40 }, new: { test: [70, 75, 72] } };
  const observations = observe(solved, range(3));
  const halves = observations.flatMap((each) =>
    [-0.5, 0.5].map((off) => ({ ...each, value: each.value + off })),
  );
  const results = analyse(designOf(solved), observations);
  expect(analyse(designOf(solved), randomStream(0, "order")(0).shuffle(halves))).toEqual(results);
  expect(studyResultsSchema.parse(results)).toEqual(results);
});

test("seeds that do not pair get a verdict, and missing runs and problems are named", () => {
  const solved = { old: { test: 40 }, new: { test: 70 } };
  const observations = observe(solved, { old: range(6), new: range(7, 10) }).slice(0, -1);
  const { comparisons, notes } = analyse(designOf(solved), observations);
  expect(comparisons).toMatchObject([
    {
      verdict: "higher",
      runs: { treatment: 7, control: 6 },
      difference: { bySeed: [], median: expect.closeTo(30 / 99) },
    },
  ]);
  expect(notes.join(" ")).toMatch(
    /old has no run of seed 10, 11.*new has no run of seed 0, 1.*1 problem of test: p99/,
  );
});

describe("the recommendation", () => {
  const old = { validation: 30, test: 30, keep: 90 };
  const good = { validation: 80, test: 75, keep: 90 };

  test("is chosen on validation problems, and names those that it cannot be told from", () => {
    const close = { ...good, validation: 79, test: 95 };
    const results = run({ old, far: { ...good, validation: 50 }, close, good });
    expect(results.recommendation).toMatchObject({ condition: "good", recommended: true, tied: ["close"] });
    expect(results.comparisons.slice(0, 2)).toMatchObject([
      { treatment: "good", evaluation: "test" },
      { guard: { verdict: "holds" } },
    ]);
  });

  test("passes over a candidate that breaks a guard", () => {
    const { recommendation } = run({ old, good, harmful: { validation: 99, test: 99, keep: 0 } });
    expect(recommendation).toMatchObject({ condition: "good", recommended: true, tied: [] });
  });

  test.each([
    ["unclear", { good }, range(5)],
    ["unclear", { good: { ...good, test: 31 } }],
    ["no-gain", { good: { ...good, test: 5 } }],
    ["guard-fails", { good: { ...good, keep: 0 } }],
    ["guard-unclear", { good: { ...good, keep: 82 } }],
    ["guard-unclear", { good: { validation: 80, test: 75 } }],
    ["collapses", { good: { ...good, keep: [0, 0, 0, 0, ...Array(26).fill(90)] } }, range(30)],
    ["filler", { good, filler: { ...good, test: 73 } }],
    ["overfitted-control", { good }, undefined, { overfitted: new Map([["old", 0.4]]) }],
  ])("is withheld as %s: %#", (obstacle, others, seeds, changes) => {
    const results = run({ old, ...others }, seeds, changes);
    expect(results.recommendation).toMatchObject({ recommended: false, obstacle });
    expect(studyTables(results).conclusion.at(-1)).toMatch(/^No recommendation/);
  });

  test("says how much of the gain filler gives too", () => {
    const results = run({ old, good, filler: { ...good, test: 45 } });
    expect(studyTables(results).conclusion.at(-1)).toMatch(
      /^Recommended: good.*\+15.0 points, which is 33% of the gain/,
    );
  });

  test("weighs several targets, which must share a unit", () => {
    const solved = { old: { a: 50, b: 50 }, first: { a: 90, b: 30 }, second: { a: 30, b: 90 } };
    const choice = { targets: [{ test: "a" }, { test: "b", weight: 3 }] };
    const { recommendation, comparisons } = run(solved, undefined, { choice });
    expect([recommendation.condition, comparisons[0].difference.median]).toEqual(["second", 0.25]);
    const evaluations = [{ name: "a" }, { name: "b", metric: { kind: "loss" } }];
    expect(() => run(solved, undefined, { choice, evaluations })).toThrow(/differ in their unit/);
  });

  test.each([
    ["junk, which gains a little more than filler", { test: 15 }, { filler: { test: 40 } }, "filler"],
    ["rows that gain far more than filler", { test: 5 }, { filler: { test: 65 } }, undefined],
    ["wrong labels", { test: 5, "test, accuracy": 10 }, {}, "answers"],
    ["right labels", { test: 5, "test, accuracy": 50 }, {}, undefined],
  ])("by loss, of %s", (_, added, others, obstacle) => {
    const control = { test: 80, ...("test, accuracy" in added && { "test, accuracy": 10 }) };
    const evaluations = Object.keys(added).map((name) => ({
      name,
      metric: name === "test" ? { kind: "loss" } : undefined,
    }));
    const { recommendation, comparisons } = run({ old: control, added, ...others }, undefined, {
      evaluations,
    });
    expect([comparisons[0].verdict, recommendation.obstacle]).toEqual(["lower", obstacle]);
  });

  test("does not follow the order of two candidates with one median", () => {
    const [steady, often] = [70, [70, 70, 70, 70, 70, 70, 70, 90, 90, 90]].map((validation) => ({
      validation,
      test: 70,
    }));
    const control = { validation: 30, test: 30 };
    for (const solved of [
      { old: control, steady, often },
      { old: control, often, steady },
    ])
      expect(run(solved).recommendation.condition).toBe("often");
  });

  test("says a warning of many stages once", () => {
    const runs = [0, 1].map((seed) => ({ seed, warnings: ["No compiler."] }));
    const stages = range(5).map((place) => ({ label: `stage ${place}`, runs }));
    const { notes } = studyTables({ ...run({ old, good }), stages });
    expect(notes.filter((note) => note.includes("compiler"))).toEqual(["5 stages, seeds 0, 1: No compiler."]);
  });

  test("takes the lower loss", () => {
    const evaluations = [{ name: "test", metric: { kind: "loss" } }];
    const results = run({ old: { test: 50 }, more: { test: 80 }, less: { test: 20 } }, undefined, {
      evaluations,
    });
    expect(results.recommendation).toMatchObject({ condition: "less", recommended: true });
    expect(studyTables(results).conclusion[0]).toContain(
      "less is lower than old in loss on test (-0.300 bits per byte",
    );
  });
});

test("a name stays text in a spreadsheet", () => {
  const lines = observationLines([{ condition: "=1+1", seed: 0, evaluation: 'a,"b"', value: -1 }]);
  expect([...lines][1]).toBe(`'=1+1,0,"a,""b""",,-1\n`);
});
