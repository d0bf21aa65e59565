import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareRuns } from "@crosstrain/logs";
import { studyTables, studyResultsSchema } from "@crosstrain/results";
import { tempFolder } from "@crosstrain/testing";
import { expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { exportMix } from "../export/export-mix.ts";
import { forecastStudy, runStudy } from "../run/run-study.ts";

/** It does better at sums for each `kin` or `risky` row, and `risky` ones raise its error. `fault` is run first. */
const trainer = (fault = "") => `
train=$1 seed=$2 out=$3
echo "$@" >> "$(dirname "$0")/calls"
${fault}
awk -v seed="$seed" '/kin/ {kin++} /risky/ {risky++} END {
  print "evaluation,id,score"
  for (id = 0; id < 20; id++) {
    score = 0.2 + (kin + 1.5 * risky) / NR / 2 + seed / 1000
    print "dev," id "," score; print "final," id "," score; print "error," id "," 5 + risky
  }
}' "$train" > "$out/scores.csv"`;

const RUN = ["sh", "train.sh", "{train}", "{seed}", "{out}"];
const lines = (word, first, count) =>
  Array.from(
    { length: count },
    (_, n) => `${JSON.stringify({ prompt: `${word} ${first + n}`, completion: "7" })}\n`,
  ).join("");

function setUp(changes = {}, fault = "") {
  const home = tempFolder();
  const write = (name, text) => writeFileSync(join(home, name), text);
  const read = (name) => readFileSync(join(home, name), "utf8");
  write("sums.jsonl", lines("sum", 0, 20));
  write("held.jsonl", lines("sum", 100, 5));
  write("kin.jsonl", lines("kin", 0, 20));
  write("risky.jsonl", lines("risky", 0, 20));
  write("train.sh", trainer(fault));
  const content = {
    command: { run: RUN, rows: 20 },
    target: { name: "sums", train: "sums.jsonl", test: "held.jsonl" },
    auxiliaries: "kin.jsonl",
    scores: { validation: "dev", test: "final" },
  };
  const change = (more) => write("study.yaml", stringify({ ...content, ...more }));
  change(changes);
  const options = { study: join(home, "study.yaml"), out: join(home, "out"), device: "cpu", jobs: 1 };
  const calls = () => (existsSync(join(home, "calls")) ? read("calls").trim().split("\n") : []);
  return {
    home,
    write,
    read,
    change,
    options,
    calls,
    run: (more) => runStudy({ ...options, seeds: 1, ...more }),
  };
}

const isAlive = (pid) =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

test("seeds are added until a mix is recommended, as `compare` would, and its rows are exported", async () => {
  const guards = [{ name: "error", minimize: true, tolerance: 2 }];
  const { home, read, run, calls, options } = setUp({ guards });
  const { results } = await run({ seeds: undefined });
  expect(studyResultsSchema.parse(results).recommendation).toMatchObject({
    condition: "50% kin",
    recommended: true,
  });
  expect(results.seeds.length).toBeGreaterThan(3);
  expect(results.comparisons[0].difference.median).toBeCloseTo(0.25);
  const compared = await compareRuns({
    sources: [join(options.out, "observations.csv")],
    control: "sums alone",
    targets: ["final"],
    guards: [{ evaluation: "error", tolerance: 2 }],
    minimize: ["error"],
  });
  const verdicts = ({ comparisons }) =>
    comparisons.map(({ difference, verdict, guard }) => [difference, verdict, guard]);
  expect(verdicts(compared)).toEqual(verdicts(results));

  await exportMix({ run: options.out, out: join(home, "mix"), seed: 0 });
  const [handed] = calls()
    .find((call) => call.includes("seed-0/base_50-kin"))
    .split(" ");
  expect(read("mix/sft.jsonl")).toBe(readFileSync(handed, "utf8"));
});

test("an export has the layout that the user's trainer was handed", async () => {
  const { home, read, run, options } = setUp({ command: { run: RUN, rows: 20, layout: "messages" } });
  await run();
  await exportMix({ run: options.out, out: join(home, "mix"), condition: "50% kin" });
  expect(Object.keys(JSON.parse(read("mix/sft.jsonl").split("\n")[0]))).toEqual(["messages"]);
});

test("a mix that raises a guard on which lower is better is not recommended", async () => {
  const { run } = setUp({ auxiliaries: "risky.jsonl", guards: [{ name: "error", minimize: true }] });
  const { results } = await run({ seeds: 7 });
  expect(results.comparisons[0].verdict).toBe("higher");
  expect(results.recommendation).toMatchObject({ recommended: false, obstacle: "guard-fails" });
});

test("a run is made again only when its program, arguments or rows change", async () => {
  const { home, write, change, run, calls } = setUp();
  const runsAfter = async (edit) => {
    const before = calls().length;
    edit();
    await run();
    return calls().length - before;
  };
  expect(await runsAfter(() => {})).toBe(2);
  expect(await runsAfter(() => change({ guards: "error" }))).toBe(0);
  expect(await runsAfter(() => appendFileSync(join(home, "kin.jsonl"), lines("kin", 50, 1)))).toBe(1);
  expect(await runsAfter(() => write("train.sh", trainer(": edited")))).toBe(2);
  mkdirSync(join(home, "conf"));
  write("conf/a.yaml", "1");
  expect(
    await runsAfter(() => change({ command: { run: [...RUN, "--config=conf", "wandb"], rows: 20 } })),
  ).toBe(2);
  expect(await runsAfter(() => write("conf/a.yaml", "2"))).toBe(2);
  mkdirSync(join(home, "wandb"));
  expect(await runsAfter(() => write("wandb/run.log", ""))).toBe(0);
});

test("leaks are taken out, the results say how far they were sought, and arguments stay text", async () => {
  const awkward = "$(touch made); `touch made` | 'a b' *";
  const { home, write, run, calls } = setUp({ command: { run: [...RUN, "{test}", awkward], rows: 40 } });
  write("kin.jsonl", lines("kin", 0, 3) + lines("sum", 100, 2));
  const { results } = await run();
  const [train, , , held, ...rest] = calls()[1].split(" ");
  expect(readFileSync(train, "utf8")).not.toContain("sum 100");
  expect(readFileSync(held, "utf8")).toContain("sum 100");
  expect(rest.join(" ")).toBe(awkward);
  expect(existsSync(join(home, "made"))).toBe(false);
  expect(results.contamination).toMatchObject({
    only: ["sums (test)"],
    sources: [{ removed: 0 }, { removed: 2 }],
  });
  expect(studyTables(results).notes.join()).toContain(
    "only against held-out problems that the study can see",
  );
});

test("with {model}, curricula go on from their first half, and a harness measures every model", async () => {
  const evaluate = "sh judge.sh {model} {out}";
  const command = { run: [...RUN, "{model}"], rows: 20, evaluate };
  const { write, run, calls } = setUp({ model: "org/start", command, scores: "judged" });
  const judge = (score) =>
    write("judge.sh", `printf 'evaluation,score\\njudged,${score}\\n' > "$2/scores.csv"`);
  judge(0.5);
  const { results } = await run();
  expect(results.conditions.map(({ name }) => name)).toEqual([
    "base",
    "sums alone",
    "kin + sums",
    "kin → sums",
    "sums → kin",
  ]);
  const [first, second] = calls()
    .slice(2)
    .map((call) => call.split(" "));
  expect([first[3], second[3]]).toEqual(["org/start", first[2]]);
  expect(readFileSync(second[0], "utf8").match(/"sum /g)).toHaveLength(10);
  judge(0.75);
  expect((await run()).results.conditions[1].scores[0].accuracy.mean).toBe(0.75);
  expect(calls()).toHaveLength(6);
});

test("the long form sweeps and compares command stages", async () => {
  const { write, run, options } = setUp();
  const study = {
    defaults: { command: { run: [...RUN, 3], rows: [10, 20] } },
    bases: { base: { kind: "own-trainer" } },
    stages: {
      alone: { kind: "command", train: "sums.jsonl" },
      mixed: { kind: "command", train: ["sums.jsonl", "kin.jsonl"] },
    },
    conditions: { alone: ["base", "alone"], mixed: ["base", "mixed"] },
    evaluations: { sums: { reported: "final" }, error: { reported: "error" } },
  };
  write("study.yaml", stringify(study));
  expect((await forecastStudy(options)).sources.find(({ name }) => name === "kin.jsonl").epochs).toEqual({
    "mixed (rows 10)": 0.25,
    "mixed (rows 20)": 0.5,
  });
  const { results } = await run();
  expect(results.comparisons.map(({ difference }) => difference.mean)).toEqual([0.25, 0.25]);
  expect(results.contamination.only).toEqual([]);
  expect(results.notes).toContainEqual(expect.stringMatching(/^Higher is taken as better on error/));
});

test.each([
  ["echo out of memory >&2; exit 3", /sh train.sh ended with status 3.\nout of memory\nIts log is /],
  ["kill -9 $$", /was killed by SIGKILL/],
  ["exit", /holds no scores.*Have your program write its scores under \{out\}/s],
  [
    `printf 'evaluation,score\\ndev,1\\n' > "$out/scores.csv"; exit`,
    /no evaluation "final". Choose from: dev/,
  ],
  [
    `id=$(grep -c kin "$train"); printf "evaluation,id,score\\ndev,$id,1\\nfinal,0,1\\n" > "$out/scores.csv"; exit`,
    /50% kin in seed 0 reported other problems of dev than sums alone in seed 0.*: 0, 10/,
  ],
  ["echo >> train.sh", /train.sh changed while the study ran/],
])("a program that does `%s` gets a message", async (fault, message) => {
  await expect(setUp({}, fault).run()).rejects.toThrow(message);
});

test.each([
  [{ command: { run: "sh train.sh {train} {out}", rows: 20 } }, /command.run lacks \{seed\}/],
  [{ command: { run: [...RUN, "{data}"], rows: 20 } }, /command.run has \{data\}/],
  [{ command: { run: `${RUN.join(" ")} && ls`, rows: 20 } }, /command.run has "&", and no shell/],
  [{ command: { run: RUN.with(0, "no-such-program"), rows: 20 } }, /command.run starts with no-such-program/],
  [{ command: { run: RUN.with(1, "trian.sh"), rows: 20 } }, /command.run names .*trian.sh/],
  [
    { command: { run: RUN, rows: 20, evaluate: "sh gone.sh {model} {out}" } },
    /command.evaluate names .*gone.sh/,
  ],
  [{ command: { run: [...RUN, "{model}"], rows: 20 } }, /command.run has \{model\}.*Give `model`/],
  [{ command: { run: RUN } }, /command.rows is missing/],
  [{ model: "org/start" }, /command.run lacks \{model\}/],
  [{ scores: undefined }, /scores is missing/],
  [{ guards: "final" }, /guards names final again/],
  [{ outcome: "area" }, /outcome is .* whatever your program reports/],
  [{ auxiliaries: "text.jsonl" }, /auxiliaries mixes the chats of sums with the plain text of text/],
  [{ auxiliaries: "rounds.jsonl" }, /command.layout must be messages/],
])("%j is refused before anything runs", async (changes, message) => {
  const { write, run, calls } = setUp(changes);
  write("text.jsonl", '{"text": "Some plain words."}\n');
  const round = ["user", "assistant"].map((role) => ({ role, content: role }));
  write("rounds.jsonl", JSON.stringify({ messages: [...round, ...round] }));
  await expect(run()).rejects.toThrow(message);
  expect(calls()).toEqual([]);
});

test.runIf(process.platform === "linux")(
  "a stopped run resumes in its folder, and no child is left",
  async () => {
    const fault = `sleep 600 & echo $! >> children
if [ -e hold ]; then trap 'touch "$out/saved"; exit 0' TERM; touch waiting; wait; fi
[ -e "$out/saved" ] && touch resumed`;
    const { home, write, read, run } = setUp({}, fault);
    write("hold", "");
    const stopper = new AbortController();
    const stopped = run({ signal: stopper.signal });
    await vi.waitFor(() => read("waiting"), 30_000);
    stopper.abort(new Error("Stopped"));
    await expect(stopped).rejects.toThrow("Stopped");
    rmSync(join(home, "hold"));
    expect((await run()).results.seeds).toEqual([0]);
    expect(existsSync(join(home, "resumed"))).toBe(true);
    await vi.waitFor(
      () => expect(read("children").trim().split("\n").map(isAlive)).toEqual([false, false, false]),
      30_000,
    );
  },
);

test.runIf(process.platform === "linux")(
  "a daemon that keeps the pipes open does not hold the study up",
  async () => {
    const fault = `setsid sh -c 'echo $$ >> daemons; touch "$0/up"; exec sleep 600' "$out" &
until [ -e "$out/up" ]; do sleep 0.05; done`;
    const { read, run } = setUp({}, fault);
    try {
      expect((await run({ jobs: 2 })).results.seeds).toEqual([0]);
    } finally {
      for (const pid of read("daemons").trim().split("\n")) process.kill(Number(pid));
    }
  },
);
