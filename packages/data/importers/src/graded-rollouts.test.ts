import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { RolloutSummarizer } from "@crosstrain/rewards";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { gradeRolloutFile } from "./index.ts";

const RIGHT = "\\boxed{46}";
const row = (more) => ({ data_source: "omega/gcd", ground_truth: "46", completion: RIGHT, id: "p", ...more });

async function grade(rows, options = {}) {
  const file = join(tempFolder(), "rollouts");
  writeFileSync(file, typeof rows === "string" ? rows : rows.map((each) => JSON.stringify(each)).join("\n"));
  const summarizer = new RolloutSummarizer();
  const [reasons, warnings] = [[], []];
  for await (const entry of gradeRolloutFile(file, {
    ...options,
    onWarning: (text) => warnings.push(text),
  })) {
    reasons.push(entry.fault ?? entry.verdict.reason);
    if (!entry.fault) summarizer.add(entry.rollout, entry.verdict);
  }
  return { reasons, warnings, summaries: summarizer.summarize() };
}

test.each([
  { ground_truth: 46 },
  {
    completion: [
      { role: "assistant", content: RIGHT },
      { role: "tool", content: "\\boxed{1}" },
    ],
  },
  {
    completion: {
      role: "assistant",
      content: [
        { type: "thinking", text: "\\boxed{1}" },
        { type: "text", text: RIGHT },
      ],
    },
  },
  {
    data_source: "countdown/answer",
    ground_truth: { numbers: [2, 23], target: 46 },
    completion: "\\boxed{2*23}",
  },
  { ground_truth: undefined, completion: undefined, Answer: 46, Response: RIGHT },
])("a row with %j is scored", async (more) => {
  expect((await grade([row(more)])).reasons).toEqual(["correct"]);
});

test("a ground truth past 2^53 keeps its digits", async () => {
  const line =
    '{"task": "omega/gcd", "gts": 9007199254740993, "output": "\\\\boxed{9007199254740993}", "kl": NaN}';
  expect((await grade(line)).reasons).toEqual(["correct"]);
});

test("a null completion is a failed rollout", async () => {
  const { summaries, reasons } = await grade([
    row(),
    row({ completion: null }),
    row({ completion: [] }),
    row({ completion: [{ role: "assistant", content: null }] }),
  ]);
  expect(reasons).toEqual(["correct", ...Array(3).fill("no_completion")]);
  expect(summaries).toMatchObject([{ problems: 1, rollouts: 4, passAt1: { value: 0.25 } }]);
});

test("one id with two truths is two problems", async () => {
  const other = row({ ground_truth: "23" });
  const { summaries } = await grade([row(), other, row({ ground_truth: 46 }), other]);
  expect(summaries).toMatchObject([{ problems: 2, signalShare: 0, reusedIds: 1 }]);
});

test.each([{ mode: "greedy" }, { temperature: 0 }, { greedy: true }, { do_sample: false, temperature: 1 }])(
  "a rollout with %j is not pooled with sampled ones",
  async (mark) => {
    const sampled = row({ completion: "", temperature: 0.7 });
    expect((await grade([sampled, row(mark), sampled])).summaries).toMatchObject([
      { mode: "greedy", rollouts: 1, passAt1: { value: 1 } },
      { mode: "sampled", rollouts: 2, passAt1: { value: 0 }, signalShare: 0 },
    ]);
  },
);

test.each([
  { finish_reason: "length" },
  { finishReason: "MAX_TOKENS" },
  { finish_reason: "stop", stop_reason: "max_tokens" },
  { meta_info: { finish_reason: { type: "length" } } },
  { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } },
  { truncated: true },
])("a rollout with %j is cut off, and not wrong", async (mark) => {
  const ended = { finish_reason: "stop", truncated: false, completion: "\\boxed{4}" };
  const { reasons, summaries } = await grade([
    row({ ...mark, completion: "\\boxed{4}" }),
    row(mark),
    row(ended),
  ]);
  expect(reasons).toEqual(["cut_off", "correct", "wrong_answer"]);
  expect(summaries).toMatchObject([{ cutOff: 2, rollouts: 3 }]);
});

test("a row may hold all of a problem's samples", async () => {
  const samples = {
    completion: undefined,
    id: undefined,
    responses: [RIGHT, "So", null],
    finish_reasons: ["stop", "length", null],
  };
  expect(await grade([row(samples)])).toMatchObject({
    reasons: ["correct", "cut_off", "no_completion"],
    summaries: [{ problems: 1, ungrouped: 0 }],
  });
});

test("verl's default dump takes its task from the caller, and its problems from the uids", async () => {
  const dump = ["a-1_0_0", "a-1_1_0", "b-2_0_0"].map((uid) => ({
    input: "Same.",
    output: RIGHT,
    gts: "46",
    uid,
  }));
  expect((await grade(dump, { task: "omega/gcd" })).summaries).toMatchObject([{ problems: 2, rollouts: 3 }]);
  expect((await grade(dump)).reasons[0]).toContain("--task");
  await expect(grade(dump, { task: "omega/lcm" })).rejects.toThrow("Unknown task");
});

test("a row's own task overrules the caller's, unless it is unknown", async () => {
  const { summaries, warnings } = await grade([row({ data_source: "gcd" }), row(), row()], {
    task: "omega/comp",
  });
  expect(summaries.map(({ task, rollouts }) => [task, rollouts])).toEqual([
    ["omega/comp", 1],
    ["omega/gcd", 2],
  ]);
  expect(warnings).toEqual([
    expect.stringContaining('"gcd" are scored as omega/comp'),
    expect.stringContaining("and not as omega/comp"),
  ]);
});

test("a study's own task keeps its stored verdicts, and no other task does", async () => {
  const own = { data_source: "mine", ground_truth: '{"question": "Two?", "answer": 2}' };
  const stored = { score: 0.5, acc: 0 };
  const { reasons, summaries, warnings } = await grade([
    row({ ...own, score: 1, acc: 1 }),
    row({ ...own, ...stored }),
    row(stored),
    row({ data_source: "omega/lcm", ...stored }),
  ]);
  expect(reasons).toEqual(["correct", "wrong_answer", "correct", expect.stringContaining("Unknown task")]);
  expect(summaries[0]).toMatchObject({ task: "mine", problems: 1, meanScore: 0.75 });
  expect(warnings).toEqual([expect.stringContaining("stored verdicts")]);
});

test("a level or a role is the same however it was typed", async () => {
  const completion = [{ role: "Assistant", content: RIGHT }];
  const { summaries } = await grade(["easy", "EASY", " Easy."].map((level) => row({ level, completion })));
  expect(summaries).toMatchObject([{ level: "easy", rollouts: 3, meanScore: 1 }]);
});

test("a ground truth may group its digits, unless that is ambiguous", async () => {
  const truths = ["1,000", "1\u00a0000", "1000.0", "1.000"];
  const { reasons } = await grade(
    truths.map((truth) => row({ ground_truth: truth, completion: "\\boxed{1000}" })),
  );
  expect(reasons).toEqual(["correct", "correct", "correct", expect.stringContaining("1.000")]);
});
