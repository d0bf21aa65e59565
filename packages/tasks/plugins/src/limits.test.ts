import { spawn } from "node:child_process";
import { once } from "node:events";
import { sampleRows } from "@crosstrain/catalog";
import { score } from "@crosstrain/rewards";
import { CLI, runCli } from "@crosstrain/testing";
import { afterEach, expect, test, vi } from "vitest";
import { folderWith, load } from "./plugins.test-support.ts";

afterEach(() => vi.unstubAllEnvs());

const task = (generate: string, scoring = "") => `export default [{
  id: "a", generate(random) { ${generate} }, canonical: String, size: () => 1, prompt: String, parse: Number,
  groundTruth: String, solve: () => ({ text: "fine" }),
  score(truth, text) { ${scoring}; return { score: 1, acc: 1, reason: "correct", at: 0 }; } }];`;
const SOUND = "return random.uint32();";

test("a reply past a limit scores 0, and the next is scored", async () => {
  vi.stubEnv("CROSSTRAIN_SCORER_SECONDS", "0.3");
  vi.stubEnv("CROSSTRAIN_SCORER_MEGABYTES", "30");
  const scoring = `
    if (text === "loop") /(a+)+$/.test("a".repeat(99) + "b");
    for (const held = []; text === "grow"; held.push(Buffer.alloc(1e6, 1)))
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
    if (text === "crash") process.kill(process.pid, "SIGKILL");
    if (text === "exit") process.exit(0);`;
  const catalog = await load({ "a.mjs": task(SOUND, scoring) });
  const reason = (text: string) => score("a", "1", text, { catalog }).reason;
  expect(["loop", "grow", "crash", "fine"].map(reason)).toEqual([
    "scorer_out_of_time",
    "scorer_out_of_memory",
    "scorer_crashed",
    "correct",
  ]);
  expect(() => reason("exit")).toThrow(/"a.mjs" failed in score: It called process.exit/);
});

test("a scorer that fails on its own solution stops the run", async () => {
  const catalog = await load({ "a.mjs": task(SOUND, 'process.kill(process.pid, "SIGKILL")') });
  expect(() => score("a", "1", "", { catalog })).toThrow(/fails on its own solution/);
});

test.each([
  ["a.mjs", task(SOUND, 'console.log("started"); for (;;)')],
  ["a.py", "generate = lambda random: 0\ndef score(*_):\n  print('started', flush=True)\n  while True: pass"],
])("the scorer of %s does not outlive a command that is killed", async (name, code) => {
  const row = { data_source: "a", ground_truth: "1", completion: "<answer>1</answer>" };
  const child = spawn(process.execPath, [CLI, "score", "rows.jsonl", "--plugin", name], {
    cwd: folderWith({ [name]: code, "rows.jsonl": JSON.stringify(row) }),
    env: { ...process.env, CROSSTRAIN_SCORER_SECONDS: "999" },
  });
  expect(String(await once(child.stderr, "data"))).toContain("started");
  child.kill("SIGKILL");
  // The scorer's process holds this pipe too.
  await once(child.stderr.resume(), "close");
});

test("what a plug-in prints stays out of the command's output", () => {
  const cwd = folderWith({ "a.mjs": `console.log("loading"); ${task(`console.log("debug"); ${SOUND}`)}` });
  const { stdout, stderr } = runCli(["sample", "a", "--plugin", "a.mjs", "--json"], { cwd });
  expect([JSON.parse(stdout).solution, stderr]).toEqual(["fine", expect.stringMatching(/^loading\ndebug/)]);
});

test.each([
  ["a.mjs", task("process.exit(0)"), /failed in generate: It called process.exit/],
  ["a.mjs", task("return Math.random()"), /two problems from the same seed/],
  [
    "a.py",
    "import os\ngenerate = lambda random: {'question': os.urandom(8).hex(), 'answer': 1}\nscore = max",
    /two problems from the same seed/,
  ],
])("a generator's misdeed gets a message: %s, %#", async (name, code, message) => {
  const catalog = await load({ [name]: code });
  expect(() => [...sampleRows({ task: "a", catalog })]).toThrow(message);
});
