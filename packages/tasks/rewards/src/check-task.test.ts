import { accept, extractAnswer, reject, type Task } from "@crosstrain/core";
import { expect, test } from "vitest";
import { checkTask } from "./check-task.ts";
import { rewardFaultOfRows, rewardFaultOfTask } from "./reward-fault.ts";
import { TASKS } from "./tasks.ts";

const sound: Task<number> = {
  id: "mine/next",
  problemKind: "next",
  ability: "math",
  settings: {},
  levels: { easy: {}, hard: {} },
  generate: (random) => random.int(10, 19),
  canonical: String,
  size: () => 1,
  prompt: (number) => `What follows ${number}?`,
  parse: (prompt) => Number(/\d+/.exec(prompt)![0]),
  groundTruth: (number) => String(number + 1),
  solve: (number) => ({ text: `<answer>${number + 1}</answer>` }),
  score(truth, completion) {
    const answer = extractAnswer(completion);
    return "reason" in answer
      ? answer
      : Number(answer.text) === Number(truth)
        ? accept(0)
        : reject("wrong_answer", 0);
  },
};

function faultsOf(changes: Partial<Task<number>>) {
  const { ok, levels } = checkTask({ ...sound, ...changes } as Task, { levels: ["easy"] });
  const [{ laws, noSkill }] = levels;
  const faults = [
    ...laws.filter(({ holds }) => !holds).map(({ law }) => law),
    ...noSkill.filter(({ isFault }) => isFault).map(({ answer }) => answer),
  ];
  expect(ok).toBe(faults.length === 0);
  return faults;
}

test.each(TASKS)("$id keeps every law", (task) =>
  expect(checkTask(task, { count: 10 })).toMatchObject({ ok: true }),
);

test("counts repeats, and what the commonest answer earns", () => {
  const [{ problems, repeats, noSkill }] = checkTask(sound as Task).levels;
  expect([problems, repeats]).toEqual([100, 90]);
  expect(noSkill.find(({ answer }) => answer === "constant")!.accuracy).toBeGreaterThan(0.1);
  expect(faultsOf({})).toEqual([]);
});

test("finds each kind of fault", () => {
  let calls = 0;
  expect(faultsOf({ generate: () => 10 + (calls++ % 7) })).toEqual(["seed"]);
  expect(faultsOf({ generate: () => undefined })).toEqual(["generates"]);
  expect(faultsOf({ solve: (number) => ({ text: `<answer>${number - 5}</answer>` }) })).toEqual([
    "solutions",
  ]);
  expect(faultsOf({ parse: () => 10 })).toEqual(["reads_back"]);
  expect(
    faultsOf({ score: (truth, text) => (text.includes(truth) ? accept(0) : reject("wrong_answer", 0)) }),
  ).toEqual(["hedge_marks", "hedge_or"]);
  const isPart = (truth, text) => text.length > 17 && truth.includes(text.slice(8, -9));
  expect(
    faultsOf({ score: (truth, text) => (isPart(truth, text) ? accept(0) : sound.score(truth, text, {})) }),
  ).toEqual(["fragment"]);
  expect(faultsOf({ score: () => accept(0) })).toEqual([
    "near_miss",
    "empty",
    "nonsense",
    "prompt",
    "constant",
    "fragment",
  ]);
  expect(
    faultsOf({
      score: (truth, text) =>
        BigInt(text.slice(8, -9)) === BigInt(truth) ? accept(0) : reject("wrong_answer", 0),
    }),
  ).toEqual(["spellings", "any_text"]);
});

const scoring = (mark) => ({
  score(truth, text) {
    const score = mark(/<answer>(.*?)</.exec(text)?.[1] ?? "", truth);
    return { score, acc: Number(score >= 1), reason: score >= 1 ? "correct" : "wrong_answer", at: 0 };
  },
});
const unhedged = (faults) => faults.filter((fault) => fault !== "hedge_marks");

test.each([
  ["near_miss", (answer, truth) => Number(Math.abs(answer - truth) <= 1)],
  ["spellings", (answer, truth) => Number(answer === truth)],
  ["scale", (answer, truth) => (Number(answer) === Number(truth) ? 100 : 0)],
  ["scale", (answer, truth) => (Number(answer) === Number(truth) ? 1 : -1)],
])("finds a reward that breaks the law %s", (law, mark) =>
  expect(unhedged(faultsOf(scoring(mark)))).toEqual([law]),
);

const rowsOf = (answers) =>
  answers.map((answer) => ({
    prompt: [{ role: "user", content: "Well?" }],
    reward_model: { style: "rule", ground_truth: answer },
    solution: `<answer>${answer}</answer>`,
  }));

test("says why RL must not train on a task", () => {
  const faultOf = (changes) => rewardFaultOfTask({ ...sound, ...changes }, "easy")?.message;
  let calls = 0;
  expect(faultOf({})).toBeUndefined();
  expect(faultOf(scoring((answer) => Number(answer > 10)))).toMatch(/no skill.*solves 100%/);
  expect(faultOf(scoring((answer, truth) => (answer === truth ? 1 : 0.9)))).toMatch(/no skill/);
  expect(faultOf(scoring((answer, truth) => Number(answer.includes(truth))))).toMatch(/no skill.* or /);
  expect(faultOf(scoring((answer, truth) => (answer === truth ? 100 : 0)))).toMatch(/not 0 to 1/);
  expect(faultOf(scoring((answer, truth) => (answer === truth ? 1 : (calls++ % 7) / 99)))).toMatch(
    /repeated/,
  );
  expect(faultOf({ generate: () => 10 + (calls++ % 7) })).toMatch(/same seed/);
  expect(faultOf({ solve: () => ({ text: "<answer>12</answer>" }) })).toMatch(/misses full marks/);
  // It reads the first value, and pays a little for the format.
  expect(faultOf(scoring((answer, truth) => (answer.startsWith(truth) ? 1 : 0.1)))).toBeUndefined();
});

test.each(TASKS)("RL may train on $id", (task) => expect(rewardFaultOfTask(task, "easy")).toBeUndefined());

test("a question of yes or no is sound, unless one answer is nearly always right", () => {
  const scorer = { id: "mine/yes", ...scoring((answer, truth) => Number(answer === truth)) };
  const sorted = (yes, no) => rowsOf([...Array(yes).fill("yes"), ...Array(no).fill("no")]);
  for (const rows of [sorted(100, 100), sorted(7, 3), sorted(4, 0), []])
    expect(rewardFaultOfRows(scorer, rows)).toBeUndefined();
  const unsolved = sorted(5, 5).map((row) => ({ ...row, solution: "" }));
  expect(rewardFaultOfRows(scorer, unsolved)).toBeUndefined();
  expect(rewardFaultOfRows({ ...scorer, ...scoring(() => 1) }, unsolved)?.kind).toBe("no-skill");
  expect(rewardFaultOfRows(scorer, sorted(199, 1))?.kind).toBe("no-skill");
  expect(rewardFaultOfRows({ ...scorer, ...scoring(() => 0) }, sorted(5, 5))?.kind).toBe("own-solutions");
});
