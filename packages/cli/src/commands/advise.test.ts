import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildDataset, readRows } from "@crosstrain/dataset";
import { runCli, tempFolder } from "@crosstrain/testing";
import { beforeAll, describe, expect, test } from "vitest";

const cwd = tempFolder("file");
const run = (flags, options = {}) => runCli(["advise", ...flags.split(" ")], { cwd, ...options });

function advise(flags) {
  const { status, stdout, stderr } = run(`${flags} --json`);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

const verdicts = ({ candidates }) => candidates.map(({ task, verdict }) => `${task} ${verdict}`);
const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Four tries of each problem: the solver's own solution as often as `rightOfFour` says, else a wrong answer. */
async function rolloutsOf(config, rightOfFour) {
  const rows = [];
  for await (const row of readRows(join(cwd, "data"), { config, split: "train" })) {
    const { id, level, index } = row.extra_info;
    for (let i = 0; i < 4; i++) {
      const completion = i < rightOfFour[index % rightOfFour.length] ? row.solution : "<answer>0</answer>";
      rows.push({
        data_source: row.data_source,
        ground_truth: row.reward_model.ground_truth,
        completion,
        id,
        level,
      });
    }
  }
  return rows;
}

beforeAll(async () => {
  const rows = { train: 200 };
  const corpus = (...sources) => ({ corpus: sources.map((source) => ({ source, level: "easy", rows })) });
  const configs = {
    sat: { task: "sat/trace", level: "easy", rows },
    countdown: { task: "countdown/trace", level: "easy", rows },
    "gcd-easy": { task: "omega/gcd", level: "easy", rows },
    "gcd-hard": { task: "omega/gcd", level: "hard", rows },
    comp: { task: "omega/comp", level: "easy", rows },
    plans: { task: "asynchow/nl", level: "easy", rows: { test: 50 } },
    "no-dfs": corpus("countdown/snippet", "sat/snippet"),
    "with-dfs": corpus("countdown/trace", "countdown/snippet", "sat/snippet"),
  };
  await buildDataset({
    recipe: { seed: 0, formats: ["arrow"], configs },
    out: join(cwd, "data"),
    workers: 1,
  });
  const rollouts = [
    ...(await rolloutsOf("gcd-easy", [4, 4, 3, 2, 0])),
    ...(await rolloutsOf("gcd-hard", [0, 0, 1, 2, 4])),
  ];
  writeFileSync(join(cwd, "rollouts.jsonl"), jsonLines(rollouts));
  writeFileSync(
    join(cwd, "no-levels.jsonl"),
    jsonLines(rollouts.map((row) => ({ ...row, level: undefined }))),
  );
});

describe.each([
  {
    from: "generated problems",
    base: "-n 200",
    names: {
      sat: "sat/trace",
      comp: "omega/comp",
      plans: "asynchow/nl",
      traces: "countdown/trace",
      easy: "omega/gcd:easy",
      hard: "omega/gcd:hard",
    },
    noDfs: "sat/snippet countdown/snippet",
    withDfs: "sat/snippet countdown/snippet countdown/trace",
  },
  {
    from: "a dataset folder",
    base: "--data data",
    names: {
      sat: "sat",
      comp: "comp",
      plans: "plans",
      traces: "with-dfs:countdown/trace",
      easy: "gcd-easy",
      hard: "omega/gcd:hard",
    },
    noDfs: "no-dfs",
    withDfs: "with-dfs",
  },
])(
  "the paper's cases, from $from",
  ({ base, names: { sat, comp, plans, traces, easy, hard }, noDfs, withDfs }) => {
    test("Countdown traces fill the gap that snippets leave in 3-SAT", () => {
      const [candidate] = advise(
        `${base} --target ${sat} --trained-on ${noDfs} --candidate ${traces}`,
      ).candidates;
      expect(candidate).toMatchObject({ verdict: "meets-criteria", solvability: { status: "unmeasured" } });
      const filled = candidate.coverage.candidateOnly.transitions.map(({ from, to }) => `${from} ${to}`);
      expect(filled).toEqual(expect.arrayContaining(["res:valid end", "res:invalid backtrack"]));
      expect(candidate.coverage.regime).toBe("joint-dominance");
    });

    test("they are redundant once they are in the corpus", () => {
      const advice = advise(`${base} --target ${sat} --trained-on ${withDfs} --candidate ${traces}`);
      expect(verdicts(advice)).toEqual([`${traces} redundant`]);
    });

    test("GCD helps Comp at a high pass rate, and is out of reach at a low one", () => {
      const advice = advise(`${base} --target ${comp} --candidate ${hard} ${easy} --rollouts rollouts.jsonl`);
      expect(verdicts(advice)).toEqual([`${easy} meets-criteria`, `${hard} out-of-reach`]);
      expect(advice.candidates.map(({ solvability }) => solvability)).toMatchObject([
        { passAt1: 0.65, problems: 200, rollouts: 800, gradientShare: 0.4 },
        { passAt1: 0.35, problems: 200, rollouts: 800, gradientShare: 0.4 },
      ]);
    });

    test("GCD is unrelated to AsyncHow", () => {
      expect(verdicts(advise(`${base} --target ${plans} --candidate ${easy}`))).toEqual([
        `${easy} unrelated`,
      ]);
    });
  },
);

test("ranks every other task's configs when none is named", () => {
  const advice = advise("--data data --target sat/trace --trained-on no-dfs -n 100");
  expect(verdicts(advice).slice(0, 2).sort()).toEqual([
    "countdown meets-criteria",
    "with-dfs meets-criteria",
  ]);
  expect(verdicts(advice).slice(2)).toEqual(
    ["comp", "gcd-easy", "gcd-hard", "plans"].map((name) => `${name} unrelated`),
  );
  expect(advice.target).toMatchObject({ references: 100, trainingExamples: 200 });
});

test("saved evidence gives the same advice, and `report` reads that advice", () => {
  const advice = advise(
    "--data data --target comp --rollouts rollouts.jsonl -n 20 --save-evidence saved.jsonl",
  );
  expect(advise("--target comp --evidence saved.jsonl --out written.html")).toEqual(advice);
  writeFileSync(join(cwd, "advice.json"), JSON.stringify(advice));
  expect(runCli(["report", "advice.json", "--out", "read.html"], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, "written.html"), "utf8")).toContain("gcd-hard");
});

test("prints the ranking, the evidence and the threshold's thin basis", () => {
  const { stdout, stderr } = run("--data data --target comp --candidate gcd-easy --rollouts rollouts.jsonl");
  expect(stdout).toMatch(/gcd-easy +meets-criteria +\d+ of \d+ +\d+ of \d+ +65\.0% \(/);
  expect(stdout).toContain("40.0% of rollout groups carry a gradient.");
  expect(stdout).toMatch(/thin basis.*65\.0%.*36\.8%/);
  expect(stderr).toContain('Left out 800 rollouts of no candidate\'s problems: "omega/gcd:hard".');
});

test("reads standard input, and prints labels as text", () => {
  const steps = ["__proto__", "\u001b[2J", "two\nlines"];
  const input = jsonLines([
    { task: "B", role: "reference", steps },
    { task: "A", role: "training", steps },
  ]);
  expect(run("--target B --evidence -", { input }).stdout).toContain('\\u001b[2J → "two\\nlines"');
});

test.each([
  ["--data data --target nothing", 'has no config or task "nothing". Use one of: sat, countdown'],
  ["--data data --target sat --candidate no-dfs:countdown/trace", 'no-dfs has no "countdown/trace"'],
  ["--data data --target omega/comp:hard", "has no hard problems of omega/comp"],
  [
    "--data data --target comp --rollouts no-levels.jsonl --save-evidence partial.jsonl",
    'line 1: "level" is missing',
  ],
  ["--target B --evidence rollouts.jsonl", "rollouts.jsonl, line 1: task is missing"],
  ["--target B --evidence a.jsonl --data data", "cannot be used with"],
  ["--target omega/comp --rollouts rollouts.jsonl --save-evidence ./rollouts.jsonl", "would be overwritten"],
])("refuses %s", (flags, message) => {
  expect(run(flags)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect(existsSync(join(cwd, "partial.jsonl"))).toBe(false);
});
