import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { CLI, ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { expect, it } from "vitest";

const gcd = (id: string | undefined, completion: string) => ({
  data_source: "omega/gcd",
  ground_truth: "83",
  completion,
  id,
  level: "easy",
});
const trace = (completion: string) => ({
  data_source: "countdown/trace",
  ground_truth: '{"numbers":[6,13,19],"target":12,"budget":19}',
  completion,
});
const SOLVED = "19 - 13 [EVAL] 6 6 [STEP] 6 + 6 [EVAL] 12";
const RIGHT = "\\boxed{83}";
const ROLLOUTS = [gcd("a", RIGHT), gcd("b", "It is 83"), gcd("a", "\\boxed{41}"), gcd("b", "It is 8")];

const lines = (rows: unknown[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const run = (flags: string[], rows: unknown[]) => runCli(["score", ...flags], { input: lines(rows) });
const parsed = ({ stdout }: { stdout: string }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

it("reads lm-eval's log, which has each reply once for each filter", () => {
  const folder = join(ROOT, "packages/data/logs/fixtures/lm-eval/dummy");
  const log = readdirSync(folder).find((name) => name.startsWith("samples_gcd_2"));
  expect(runCli(["score", join(folder, log), "--task", "omega/gcd"]).stdout).toMatch(/gcd +- +4 +4 +75.0%/);
});

it("sums up by task and level", () => {
  const { status, stdout, stderr } = run(
    [],
    [...ROLLOUTS, trace(SOLVED), trace(`${SOLVED} [RES] VALID [END]`)],
  );
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/pass@1 +95% interval +pass@2 +Signal/);
  expect(stdout).toMatch(/countdown\/trace +- +1 +2 +100.0% +0.0% to 100.0% +100.0% +100.0%/);
  expect(stdout).toMatch(/omega\/gcd +easy +2 +4 +25.0% +\S+ to \S+ +50.0% +50.0%/);
  expect(stdout).toContain("no_answer 50.0%, wrong_answer 25.0%");
});

it("prints a verdict each, under the options given", () => {
  const rows = [gcd("a", "It is 83"), trace(`${SOLVED} [RES] VALID [END]`), trace(SOLVED)];
  const scores = (...flags: string[]) => parsed(run(["--json", ...flags], rows)).map(({ score }) => score);
  expect(scores()).toEqual([0, 1.1, 1]);
  expect(scores("--lenient", "--termination-bonus", "0.5")).toEqual([1, 1.5, 1]);
  expect(scores("--strict")).toEqual([0, 1.1, 0]);
  expect(parsed(run(["--json"], [gcd("a", RIGHT)]))).toEqual([
    { score: 1, acc: 1, reason: "correct", at: 10 },
  ]);
});

it("averages pass@k over the problems that have k samples", () => {
  const [summary] = parsed(run(["--json", "--summary", "-k", "2,3,4"], [...ROLLOUTS, gcd("a", "")]));
  expect(summary.passAtK).toEqual([
    { k: 2, value: expect.closeTo(1 / 3), problems: 2 },
    { k: 3, value: 1, problems: 1 },
  ]);
});

it("does not take a shared answer for a shared problem", () => {
  const result = run(["--json", "--summary"], [gcd(undefined, RIGHT), gcd(undefined, "")]);
  expect(parsed(result)).toMatchObject([{ problems: 2, signalShare: 0 }]);
  expect(result.stderr).toContain("2 rollout(s) have no id");
});

it("reads verl's dumps, and problem rows with a completion", () => {
  const dumped = { input: "q", output: RIGHT, gts: "83", task: "omega/gcd", id: "", level: "hard" };
  const row = {
    data_source: "omega/gcd",
    reward_model: { ground_truth: "83" },
    extra_info: { id: "7", level: "hard" },
    completion: "",
  };
  expect(parsed(run(["--json", "--summary"], [dumped, dumped, row]))).toMatchObject([
    { level: "hard", problems: 2, rollouts: 3, passAt1: { value: 0.5 } },
  ]);
});

it("points at the fault, and keeps a model's text from steering the terminal", () => {
  const rows = [gcd("a", RIGHT), trace("19 - 13 [EVAL] 6 6\n[STEP] 6 + 6 [EVAL] 13 \u001b[2J")];
  expect(run(["--explain"], rows).stdout.split("\n").slice(0, 4)).toEqual([
    "Line 2, countdown/trace: score 0, wrong_eval at 39. The evaluation is not what the step gives.",
    "  19 - 13 [EVAL] 6 6 [STEP] 6 + 6 [EVAL] 13 [2J",
    "                                         ^",
    "  Last true state: 6 6",
  ]);
});

it("reports each bad line by number, scores the rest and exits 2", () => {
  const good = gcd("a", RIGHT);
  const bad = [
    [],
    { ...good, completion: undefined },
    { ...good, data_source: "x" },
    { ...good, ground_truth: "?" },
  ];
  const result = runCli(["score", "--json"], { input: `${lines([good])}\n{"cut\n${lines([...bad, good])}` });
  expect(result.status).toBe(2);
  expect(parsed(result)).toHaveLength(2);
  expect(result.stderr.match(/(?<=standard input, line )\d+/g)).toEqual(["3", "4", "5", "6", "7"]);
  expect(result.stderr).toContain("5 of 7 line(s) could not be scored");
});

it("shows greedy rollouts apart, and the share that was cut off", () => {
  const cut = { ...gcd("a", "First,"), temperature: 1, finish_reason: "length" };
  const { stdout } = run(
    [],
    [{ ...gcd("a", RIGHT), temperature: 0 }, cut, { ...cut, finish_reason: "stop" }],
  );
  expect(stdout).toMatch(/Mode .* 95% interval +Cut off/);
  expect(stdout).toMatch(/greedy +1 +1 +100.0% .*\n.* sampled +1 +2 +0.0% +\S+ to \S+ +50.0%/);
  expect(stdout).toContain("cut_off 50.0%, no_answer 50.0%");
});

it("says a repeated fault once, and takes a task, an encoding and gzip from a pipe", () => {
  const input = gzipSync(Buffer.from(`gts;output\n${"83;Voilà: \\boxed{83}\n".repeat(30)}`, "latin1"));
  const { stderr } = runCli(["score", "--encoding", "windows-1252"], { input });
  expect(stderr.split("\n")).toEqual([
    expect.stringMatching(/line 2: .*--task/),
    expect.stringMatching(/also holds for line 3, .* and 19 more/),
    expect.stringContaining("30 of 30"),
    "",
  ]);
  const scored = runCli(["score", "--json", "--encoding", "windows-1252", "--task", "omega/gcd"], { input });
  expect(parsed(scored).map(({ acc }) => acc)).toEqual(Array(30).fill(1));
});

it("answers each line of a pipe before the next one comes", async () => {
  const child = spawn(process.execPath, [CLI, "score", "--json"]);
  child.stdin.write(lines([gcd("a", RIGHT)]));
  const [answer] = await once(child.stdout, "data");
  child.stdin.end();
  expect(JSON.parse(answer).acc).toBe(1);
  expect(await once(child, "exit")).toEqual([0, null]);
});

it("reads a file saved as UTF-16 with CRLF like a clean one", () => {
  const file = join(tempFolder(), "rollouts.jsonl");
  writeFileSync(file, `\uFEFF${lines(ROLLOUTS).replaceAll("\n", "\r\n")}`, "utf16le");
  expect(runCli(["score", file])).toMatchObject({ status: 0, stdout: run([], ROLLOUTS).stdout });
});

it.each([
  [[], "holds no rollouts"],
  [["absent.jsonl"], "absent.jsonl"],
  [["-k", "0"], "whole number"],
  [["--termination-bonus", "much"], "number of 0 or more"],
])("exits 2 for %j", (flags, message) => {
  expect(run(flags, [])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
