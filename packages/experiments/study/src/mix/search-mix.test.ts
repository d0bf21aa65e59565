import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { studyResultsSchema, studyTables } from "@crosstrain/results";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { exportMix } from "../export/export-mix.ts";
import { stageFolder } from "../run/run-folder.ts";
import { runStudy, runStudyStage } from "../run/run-study.ts";
import { MixStudy } from "./mix-study.ts";
import { forecastMix, searchMix } from "./search-mix.ts";
import { secondsSpent } from "./time-budget.ts";

/**
 * Its score is best with about a third each of sums, kin and risky. Junk adds nothing, and risky rows raise its error.
 * The test problems of a search's seeds favour junk, so a search that read them would pick it.
 */
const TRAINER = `
echo "$2 $4 $(grep -c junk "$1") $3" >> "$(dirname "$0")/calls"
sleep "\${5:-0}"
awk -v seed="$2" '/sum/ {sums++} /kin/ {kin++} /risky/ {risky++} /junk/ {junk++} END {
  print "evaluation,id,score"
  score = (sqrt(sums / NR) + sqrt(kin / NR) + sqrt(risky / NR)) * 10 + (seed % 3) / 1000
  for (id = 0; id < 5; id++) {
    print "dev," id "," score; print "final," id "," (seed < 1000 ? score : junk / NR); print "error," id "," 5 + 10 * risky / NR
  }
}' "$1" > "$3/scores.csv"`;

const RUN = ["sh", "train.sh", "{train}", "{seed}", "{out}", "{model}"];

function setUp(changes = {}) {
  const home = tempFolder();
  const write = (name, text) => writeFileSync(join(home, name), text);
  for (const word of ["sum", "kin", "risky", "junk", "held"]) {
    const rows = Array.from({ length: 20 }, (_, n) =>
      JSON.stringify({ prompt: `${word} ${n}`, completion: "7" }),
    );
    write(`${word}.jsonl`, rows.join("\n"));
  }
  write("train.sh", TRAINER);
  const content = {
    model: "large",
    command: { run: RUN, rows: 200 },
    target: { name: "sums", train: "sum.jsonl", test: "held.jsonl" },
    candidates: ["kin.jsonl", "risky.jsonl", "junk.jsonl"],
    scores: { validation: "dev", test: "final" },
    budget: { searchRuns: 6, seeds: 1 },
  };
  const change = (more) => write("study.yaml", stringify({ ...content, ...changes, ...more }));
  change();
  const options = { study: join(home, "study.yaml"), out: join(home, "out"), device: "cpu", jobs: 2 };
  const calls = () =>
    (existsSync(join(home, "calls")) ? readFileSync(join(home, "calls"), "utf8").trim().split("\n") : []).map(
      (line) => {
        const [seed, model, junk, folder] = line.split(" ");
        return { isSearch: Number(seed) >= 1000, model, junk: Number(junk), folder };
      },
    );
  return { home, change, options, calls };
}

test("it finds a mix without the useless source, confirms it on fresh seeds, and exports it", async () => {
  const { home, options, calls } = setUp({ budget: { searchRuns: 10 } });
  const results = studyResultsSchema.parse((await searchMix(options)).results);
  const { search, recommendation, comparisons, seeds } = results;
  expect(Object.keys(search.mix).sort()).toEqual(["kin", "risky", "sums"]);
  for (const share of Object.values(search.mix)) expect(share).toBeGreaterThan(0.2);
  expect(recommendation).toMatchObject({ condition: "picked mix", recommended: true });
  expect(
    comparisons
      .filter(({ treatment }) => treatment === "picked mix")
      .map(({ control, verdict }) => [control, verdict]),
  ).toEqual([
    ["sums alone", "higher"],
    [expect.stringMatching(/^only (kin|risky) added$/), "higher"],
    ["equal shares", "higher"],
  ]);
  expect(seeds).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  const gainOf = (name) => search.sources.find(({ source }) => source === name).gain;
  expect(gainOf("kin").low).toBeGreaterThan(0);
  expect(gainOf("junk").mean).toBeLessThan(0);
  expect(calls().filter(({ isSearch }) => isSearch)).toHaveLength(10);
  expect(studyTables(results).conclusion[0]).toMatch(/^From 10 runs, the search picked /);

  const { sources } = await exportMix({ run: options.out, out: join(home, "mix") });
  for (const { source, rows } of sources) expect(rows / 200).toBeCloseTo(search.mix[source], 1.9);
  await expect(runStudy({ ...options, study: "smoke" })).rejects.toThrow(/holds the runs of crosstrain mix/);
});

test("it resumes, and a new candidate costs none of the finished runs", async () => {
  const { options, change, calls } = setUp({
    candidates: ["kin.jsonl", "junk.jsonl"],
    budget: { searchRuns: 4, seeds: 1 },
  });
  const stopper = new AbortController();
  const onNotice = (message) => message.startsWith("Search run 3") && stopper.abort(new Error("stopped"));
  await expect(searchMix({ ...options, onNotice, signal: stopper.signal })).rejects.toThrow("stopped");
  const first = (await searchMix(options)).results;
  const made = calls();
  expect((await searchMix(options)).results).toEqual(first);
  expect(calls()).toEqual(made);

  const candidates = ["risky.jsonl", "kin.jsonl", "junk.jsonl"];
  change({ candidates });
  await expect(searchMix(options)).rejects.toThrow(/searchRuns is 4.*1 run.*at least 5/);
  change({ candidates, budget: { searchRuns: 6, seeds: 1 } });
  const { search } = (await searchMix(options)).results;
  expect(search.runs.slice(0, 4).map(({ mix }) => mix)).toEqual(first.search.runs.map(({ mix }) => mix));
  expect(search.runs[4].mix).toEqual({ risky: 0.5, sums: 0.5 });
  expect(calls().filter(({ isSearch }) => isSearch)).toHaveLength(6);
  expect(new Set(calls().map(({ folder }) => folder)).size).toBe(calls().length);
});

test("jobs that start elsewhere keep a guard and a cap on epochs, and search with the proxy", async () => {
  const guards = [{ name: "error", minimize: true, tolerance: 1 }];
  const { options, calls } = setUp({
    guards,
    maxEpochs: 5,
    proxy: "small",
    budget: { searchRuns: 8, seeds: 1 },
  });
  // As a cluster's job does, each knows only the study file, the folder, its stage and its seed.
  const executor = {
    async run(_, jobs) {
      for (const { stage, seed } of jobs) await runStudyStage({ ...options, stage: stage.id, seed });
      return [];
    },
  };
  const { results } = await searchMix({ ...options, executor });
  const { mix, runs, guards: kept } = results.search;
  expect(mix.risky ?? 0).toBeLessThanOrEqual(0.1);
  expect(kept).toMatchObject([{ evaluation: "error", isKept: true }]);
  expect(
    Math.max(...[mix, ...runs.slice(1).map((run) => run.mix)].flatMap(Object.values)),
  ).toBeLessThanOrEqual(0.5);
  expect(calls().map(({ model }) => model)).toEqual(
    calls().map(({ isSearch }) => (isSearch ? "small" : "large")),
  );
  expect(studyTables(results).conclusion.join()).toMatch(
    /proxy, small, so only the confirmation .* rank correlation was -?\d.* On SmolLM2-135M/,
  );
});

test("a run that would pass the hours is stopped", async () => {
  const { options } = setUp({ command: { run: [...RUN, "600"], rows: 200 }, budget: { hours: 0.0001 } });
  await expect(searchMix(options)).rejects.toThrow(/budget of 0.0001 hours is spent/);
  expect(await secondsSpent(options.out)).toBe(0);
});

test("hours pay for the confirmation first, and too few are refused after one run", async () => {
  const { options, change, calls } = setUp({ budget: { hours: 9.5, seeds: 2 } });
  // Each run is recorded as taking an hour.
  const executor = {
    async run(prepared, jobs) {
      for (const { stage, seed } of jobs) {
        await runStudyStage({ ...options, stage: stage.id, seed });
        const file = join(stageFolder(prepared.out, seed, stage), "record.json");
        const record = JSON.parse(readFileSync(file, "utf8"));
        writeFileSync(
          file,
          JSON.stringify({ ...record, wallSeconds: stage.kindName === "command" ? 3600 : 0 }),
        );
      }
      return [];
    },
  };
  await expect(searchMix({ ...options, executor })).rejects.toThrow(/budget.hours is 9.5.*takes about 12/);
  expect(calls()).toHaveLength(1);
  change({ budget: { hours: 13.5, seeds: 2 } });
  const { results } = await searchMix({ ...options, executor });
  expect([results.search.runs.length, results.seeds.length]).toEqual([5, 2]);
  expect(await secondsSpent(options.out)).toBeLessThanOrEqual(13.5 * 3600);
});

test.each([
  [{ budget: { searchRuns: 3 } }, /study.yaml:\d+: budget.searchRuns is 3, and the search needs 4 runs/],
  [{ maxEpochs: 1 }, /maxEpochs is too low.*fill only 40/],
  [{ auxiliaries: ["kin.jsonl"] }, /candidates means the same as auxiliaries/],
  [{ candidates: ["kin.jsonl", "kin.jsonl"] }, /candidates repeats a task/],
  [{ shares: [0.5] }, /shares is for crosstrain study/],
  [{ scores: "final" }, /scores needs a `validation`/],
  [{ proxy: { command: { rows: 0 } } }, /proxy.command.rows/],
])("%j is refused before any training", async (changes, message) => {
  const { options, calls } = setUp(changes);
  await expect(forecastMix(options)).rejects.toThrow(message);
  expect(calls()).toEqual([]);
});

test("another program's search.json is left alone", async () => {
  const { options } = setUp();
  mkdirSync(options.out);
  writeFileSync(join(options.out, "search.json"), "{}");
  await expect(searchMix(options)).rejects.toThrow(/is not the log of a search/);
});

test.each(["sft", "reinforce"])(
  "a small GPT's %s run keeps its id when a candidate is added, and sees no test problem",
  async (method) => {
    const home = tempFolder();
    const task = (name) => ({
      name,
      task: "omega/gcd",
      level: "easy",
      rows: { train: 4, validation: 2, test: 2 },
    });
    const runIn = async (names) => {
      const study = join(home, "study.yaml");
      writeFileSync(
        study,
        stringify({
          model: "small-gpt",
          method,
          targets: [task("aim")],
          candidates: names.map(task),
          guards: ["a"],
        }),
      );
      const opened = await MixStudy.open({ study, out: join(home, "out") });
      return opened.search([{ name: "run", mix: { aim: 0.5, a: 0.5 }, sources: ["aim", "a"] }]);
    };
    const [before, after] = [await runIn(["a"]), await runIn(["b", "a"])];
    const idOf = ({ graph }) => graph.conditions[1].measuring[0].id;
    expect(idOf(after)).toBe(idOf(before));
    expect(after.study.evaluations.map(({ name, selection }) => [name, selection.split])).toEqual([
      ["aim", "validation"],
      ["a", "validation"],
      ...(method === "sft" ? [["aim (loss)", "validation"]] : []),
    ]);
  },
);
