import { DEFAULT_CATALOG } from "@crosstrain/catalog";
import { sampleRows } from "@crosstrain/dataset";
import { score, TASKS } from "@crosstrain/rewards";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { COUNTDOWN, MISCALCULATED, SOLVED } from "../fixtures/made-up.ts";
import { parse, textOf } from "../fixtures/read-page.ts";
import { html } from "./markup.ts";
import { recordedView, verdictView } from "./verdict-view.ts";

function view(completion, { task = "countdown/trace", groundTruth = COUNTDOWN } = {}) {
  return parseHTML(html`<div>${verdictView({ task, groundTruth, completion, options: {} })}</div>`.source)
    .document;
}

/** Each box as its kind and step, followed by those below it. */
function outline(item) {
  const [box, list] = item.children;
  const name = `${box.classList.value.replace("node ", "")} ${box.querySelector("b, mark")?.textContent ?? ""}`;
  return [name.trim(), ...[...(list?.children ?? [])].map(outline)];
}

const treeOf = (page) => outline(page.querySelector(".tree li"));
const DEAD_BRANCH = ["abandoned 19 - 6", ["abandoned 13 + 13"]];

test("draws the paper's Countdown trace as its tree", () => {
  const page = view(SOLVED);
  expect(treeOf(page)).toEqual(["taken Goal 12", DEAD_BRANCH, ["taken 19 - 13", ["goal 6 + 6"]]]);
  expect(page.querySelector("mark")).toBeNull();
});

test("marks the first fault below the last true state, and in the text", () => {
  const page = view(MISCALCULATED);
  expect(treeOf(page)).toEqual(["taken Goal 12", DEAD_BRANCH, ["taken 19 - 13", ["fault 11"]]]);
  expect(page.querySelector(".marked mark").textContent).toBe("11");
  expect(page.querySelector(".marked").textContent).toBe(MISCALCULATED);
});

test.each([
  [MISCALCULATED, "The evaluation is not what the step gives. The evaluation should be 12."],
  ["19 - 7 [EVAL] 12", "From the state 6 13 19, the step should be 6 + 13, 6 * 13"],
  ["19 - 6 [EVAL] 13 13 [STATE] 13 14", "The state should be 13 13."],
  [
    "19 - 6 [EVAL] 13 13 [STEP] 13 + 13 [EVAL] 26",
    "26 is a dead end, so the trace should go on with [RES] INVALID",
  ],
])("says what should stand at the fault: %#", (completion, sentence) => {
  expect(textOf(view(completion).querySelector(".verdict p"))).toMatch(sentence);
});

test("a trace that only stops has no fault", () => {
  expect(treeOf(view("19 - 6 [EVAL] 13 13"))).toEqual(["taken Goal 12", ["taken 19 - 6", ["abandoned"]]]);
});

test("a long search is cut, but its fault is still drawn", () => {
  const groundTruth = '{"numbers":[6,13,19],"target":12,"budget":1000}';
  const page = view(
    `${"19 - 6 [EVAL] 13 13 [BACKTRACK] [STEP] ".repeat(500)}19 - 13 [EVAL] 6 6 [STEP] 6 + 6 [EVAL] 7`,
    {
      groundTruth,
    },
  );
  expect(treeOf(page).at(-1)).toEqual(["taken 19 - 13", ["fault 7"]]);
  expect(page.querySelector(".aside").textContent).toContain("leaves out 201 states");
});

test("an answer has a verdict and no tree", () => {
  const page = view("<answer>84</answer>", { task: "omega/gcd", groundTruth: "83" });
  expect(page.querySelector("mark").textContent).toBe("84");
  expect(page.querySelector(".tree")).toBeNull();
});

test("a bad ground truth is explained", () => {
  expect(view(SOLVED, { groundTruth: "{" }).querySelector(".verdict").textContent).toMatch(
    /Cannot be scored.*ground truth/is,
  );
});

test.each([
  [
    "sat/answer",
    '{"clauses":[[1,2],[-1,2],[1,-2]]}',
    "v1=F v2=T",
    "the clause (v1 | !v2). One right answer is v1=T v2=T.",
  ],
  ["asynchow/nl", '{"seconds":[4800,4800]}', "2 hours", "The right answer is 1 hour 20 minutes."],
  ["omega/gcd", "83", "84", "The ground truth is 83."],
])("a wrong answer to %s is put right", (task, groundTruth, answer, sentence) => {
  expect(
    textOf(view(`<answer>${answer}</answer>`, { task, groundTruth }).querySelector(".verdict p")),
  ).toContain(sentence);
});

test.each(TASKS.map(({ id }) => id).filter((id) => id.endsWith("/answer")))(
  "the answer that %s offers is right",
  (task) => {
    const [row] = sampleRows({ task, count: 1 });
    const groundTruth = row.reward_model.ground_truth;
    const [, answer] = /One right answer is (.*)\.$/.exec(
      textOf(view("I give up.", { task, groundTruth }).querySelector(".verdict p")),
    );
    expect(score(task, groundTruth, `<answer>${answer}</answer>`).acc).toBe(1);
  },
);

test("a row that a user's function scored shows its answer", () => {
  const example = {
    groundTruth: '{"answer":"12"}',
    completion: "13",
    recorded: { acc: 0, reason: "wrong_answer", at: 0 },
  };
  expect(
    textOf(parse(html`<div>${recordedView(example, DEFAULT_CATALOG)}</div>`.source).querySelector("p")),
  ).toContain("The row's answer is 12.");
});
