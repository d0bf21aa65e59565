import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { COUNTDOWN, MISCALCULATED, SOLVED } from "../fixtures/made-up.ts";
import { textOf } from "../fixtures/read-page.ts";
import { html } from "./markup.ts";
import { verdictView } from "./verdict-view.ts";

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
