import { accept, extractAnswer, reject, type Task } from "@crosstrain/core";
import { expect, test } from "vitest";
import { checkTask } from "./check-task.ts";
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
    return "reason" in answer ? answer : answer.text === truth ? accept(0) : reject("wrong_answer", 0);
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
  expect(faultsOf({ solve: (number) => ({ text: `<answer>${number}</answer>` }) })).toEqual(["solutions"]);
  expect(faultsOf({ parse: () => 10 })).toEqual(["reads_back"]);
  expect(
    faultsOf({ score: (truth, text) => (text.includes(truth) ? accept(0) : reject("wrong_answer", 0)) }),
  ).toEqual(["hedge_marks", "hedge_or"]);
  const isPart = (truth, text) => text.length > 17 && truth.includes(text.slice(8, -9));
  expect(
    faultsOf({ score: (truth, text) => (isPart(truth, text) ? accept(0) : reject("wrong_answer", 0)) }),
  ).toEqual(["fragment"]);
  expect(faultsOf({ score: () => accept(0) })).toEqual(["empty", "nonsense", "fragment"]);
  expect(
    faultsOf({
      score: (truth, text) =>
        BigInt(text.slice(8, -9)) === BigInt(truth) ? accept(0) : reject("wrong_answer", 0),
    }),
  ).toEqual(["any_text"]);
});
